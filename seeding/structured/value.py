"""The value of a tag, as seven scores from 0 (worst) to 1 (best), NaN where undefined.

The paper on four-field tagging names the criteria (section 6); the formulas are ours.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.cooccurrence import Cooccurrence, jaccard
from seeding.folksonomy import Folksonomy, tag_key
from seeding.matrices import blocks
from seeding.progress import Progress, silent
from seeding.structured.criteria import CRITERIA, LONGEST_WORD, WIDELY_ITEMS, WIDELY_MEMBERS
from seeding.structured.lexicon import Lexicon, word_key

Scores = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class TagValues:
    keys: list[str]
    scores: Scores  # by tag, and by criterion in the order of CRITERIA

    def __getitem__(self, criterion: str) -> Scores:
        return self.scores[:, list(CRITERIA).index(criterion)]

    @cached_property
    def overall(self) -> Scores:
        """The mean score. An undefined one counts as the other tags' mean: skipping it would
        favour words that WordNet lacks. A criterion that no tag has is left out."""
        table = pd.DataFrame(self.scores)
        return table.fillna(table.mean()).mean(axis=1).to_numpy(float)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.keys)}

    def of(self, tags: Iterable[str], criterion: str = "", unknown: float = np.nan) -> Scores:
        """One score, or else the overall value, of tags in any spelling."""
        scores = self[criterion] if criterion else self.overall
        places = (self._places.get(tag_key(tag)) for tag in tags)
        return np.array([unknown if place is None else scores[place] for place in places], float)


def tag_values(data: Folksonomy, lexicon: Lexicon | None, progress: Progress = silent) -> TagValues:
    progress(0, "Looking the tags up")
    words = _look_up(data.keys, lexicon)
    progress(0.6, "Comparing the tags")
    applications = data.tag_applications
    by_category = pd.Series(applications).groupby(words["category"]).transform("sum")
    scores = {
        "popularity": np.log1p(applications) / np.log1p(applications.max(initial=1)),
        "topicality": by_category / by_category.max(),
        "uniqueness": 1 / words["senses"].where(words["senses"] > 0),
        "redundancy": _redundancy(data),
        "simplicity": 1 / words["length"].clip(lower=1),
        "spelling": _spelling(data, words, checked=lexicon is not None),
        "recency": _recency(data),
    }
    return TagValues(data.keys, np.column_stack([scores[name] for name in CRITERIA]).astype(float))


def _look_up(keys: Sequence[str], lexicon: Lexicon | None) -> pd.DataFrame:
    def row(tag: str) -> tuple[str | None, int, bool, bool, float]:
        plain = word_key(tag)
        senses = len(lexicon.common_senses(tag)) if lexicon else 0
        # Counting letters too catches words that were run together.
        length = 1 if senses else max(len(plain.split()), len(plain) / LONGEST_WORD)
        latin = plain.isascii() and any(map(str.isalpha, plain))
        category = lexicon.category(tag) if lexicon else None
        return category, senses, bool(lexicon and lexicon.knows(tag)), latin, length

    return pd.DataFrame(map(row, keys), columns=["category", "senses", "known", "latin", "length"])


def _redundancy(data: Folksonomy) -> Scores:
    """One minus the highest Jaccard overlap with a tag on more items, or an earlier equal."""
    together = Cooccurrence(data.pair_counts.T.tocsr())
    rank = np.argsort(np.argsort(-together.tag_items, kind="stable"))
    # One item is no evidence: all its rare tags would seem to be the same.
    tags, scores = np.flatnonzero(together.tag_items > 1), np.full(len(data.tags), np.nan)
    for block in blocks(len(tags), len(data.tags)):
        overlaps = together.strengths(tags[block], jaccard)
        own = np.repeat(rank[tags[block]], np.diff(overlaps.indptr))
        # No row is empty, as each tag meets itself.
        greater = overlaps.data * (rank[overlaps.indices] < own)
        scores[tags[block]] = 1 - np.maximum.reduceat(greater, overlaps.indptr[:-1])
    return scores


def _spelling(data: Folksonomy, words: pd.DataFrame, checked: bool) -> Scores:
    """A word that WordNet lacks earns its score by being used."""
    named = data.tag_members > 0
    use = np.where(
        named, data.tag_members / WIDELY_MEMBERS, np.diff(data.pair_counts.indptr) / WIDELY_ITEMS
    )
    doubted = np.where(words["latin"] & checked, use, np.nan)
    return np.where(words["known"] | (use >= 1), 1, doubted)


def _recency(data: Folksonomy) -> Scores:
    """By the order of applications, so that a quiet year does not age every tag."""
    timed = ~np.isnat(data.time)
    times, last = data.time[timed].astype(np.int64), np.full(len(data.tags), -1)
    np.maximum.at(last, data.tag[timed], times)
    earlier = np.searchsorted(np.sort(times), last, side="right")
    return np.where(last >= 0, earlier / max(len(times), 1), np.nan)
