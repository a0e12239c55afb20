"""Suggestions for four fields: Jaccard co-occurrence for the first, P(candidate | tag) for the
others, each merged with promotion.

Unlike the plain merging, a tag's neighbours are chosen among those that suit the field. Hardly
any colour is among a tag's 25 nearest neighbours of all.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding import cooccurrence
from seeding.cooccurrence import Merging, Neighbours
from seeding.matrices import row_of_each, strongest
from seeding.recommend.base import Fitted
from seeding.recommend.live import LAST_TYPED, Moment, Suggester, Suggestion
from seeding.structured.steering import STARTERS, USUAL_KINDS, meaning_code, suitability

MERGINGS = {"vote": cooccurrence.VOTE_PLUS, "sum": cooccurrence.SUM_PLUS}
MEASURES = (cooccurrence.jaccard, *[cooccurrence.conditional] * 3)
FROM_ITEM = 3  # places that the item's own tags may take ahead of their neighbours


@dataclass(frozen=True)
class Form:
    """The fields, and what has happened in them that no fit knows. Tags are named by key."""

    kinds: Sequence[str] = USUAL_KINDS
    starters: Sequence[Sequence[str]] = ((),) * 4  # the researcher's
    merging: str = "vote"
    title: Sequence[str] = ()  # the item's, as words
    placed: Mapping[str, Sequence[int]] = field(default_factory=dict)  # members, by field
    recent: Sequence[str] = ()  # those of `placed` that this member may be shown


class FieldSuggester:
    def __init__(self, suggester: Suggester, guide: Fitted) -> None:
        """`guide` has, by tag, its `meaning`, whether it is `worthy`, and where it was `placed`."""
        self.suggester, self.guide = suggester, guide
        self._together = suggester.posts.together
        self._tables: dict[tuple[str, ...], tuple[NDArray[np.float64], NDArray[np.intp]]] = {}

    def suits(self, keys: Sequence[str], form: Form) -> NDArray[np.float64]:
        meanings, placed = _unfitted(keys, form)
        for row, key in enumerate(keys):
            if (tag := self.suggester.tags.get(key)) is not None:
                meanings[row] = self.guide["meaning"][tag]
                placed[row] += self.guide["placed"][tag]
        return suitability(meanings, placed, form.kinds)

    def worthy(self, key: str) -> bool:
        tag = self.suggester.tags.get(key)
        return tag is None or bool(self.guide["worthy"][tag])

    def candidates(self, moment: Moment, form: Form) -> list[tuple[Iterable[str], Iterable[str]]]:
        """For each field, the neighbours of what is known of the item, and the commonest tags."""
        places, keys = self.suggester.tags, self.suggester.keys
        fitted, commonest = self._table(tuple(form.kinds))
        weights = fitted.copy()
        changed = [key for key in form.placed if key in places]
        weights[[places[key] for key in changed]] = self.suits(changed, form)
        weights[~(self.suggester.allowed(moment) & self.guide["worthy"])] = 0

        sources = moment.typed[::-1], moment.item_tags, form.title
        known = ([places[key] for key in source if key in places] for source in sources)
        given = np.array(next(filter(None, known), [])[:LAST_TYPED], np.intp)
        shared = self._together.shared(given)
        shared.data[np.isin(shared.indices, given)] = 0
        merging = MERGINGS[form.merging].scaled_to(self._together.tagged_items)
        return [
            (
                map(keys.__getitem__, self._merged(given, shared, measure, merging, weight)),
                map(keys.__getitem__, order[weight[order] > 0]),
            )
            for measure, weight, order in zip(MEASURES, weights.T, commonest.T, strict=True)
        ]

    def _merged(
        self,
        given: NDArray[np.intp],
        shared: sparse.csr_array,
        measure: cooccurrence.Measure,
        merging: Merging,
        weight: NDArray[np.float64],
    ) -> list[int]:
        items = self._together.tag_items
        strengths = self._together.measured(given, shared, measure)
        strengths.data *= weight[shared.indices]
        best = strongest(strengths, merging.length)
        row = row_of_each(best)
        rank = np.arange(best.nnz) - best.indptr[row] + 1
        lists = Neighbours(row, given[row], best.indices.astype(np.intp), best.data, rank)
        tags, which = np.unique(lists.candidate, return_inverse=True)
        scores = np.bincount(which, merging.scores(lists, items))
        return list(tags[np.argsort(-scores, kind="stable")])

    def _table(self, kinds: tuple[str, ...]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Suitability as fitted, and each field's tags with the most placed and used first."""
        if kinds not in self._tables:
            placed = self.guide["placed"]
            suits = suitability(self.guide["meaning"], placed, kinds)
            used = suits * np.log1p(self._together.tag_items)[:, None]
            self._tables[kinds] = suits, np.lexsort((-used, -placed), axis=0)
        return self._tables[kinds]


def _unfitted(keys: Sequence[str], form: Form) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    placed = np.array([form.placed.get(key, (0,) * 4) for key in keys], float).reshape(-1, 4)
    return np.array([meaning_code(key) for key in keys], np.intp), placed


def ranked(fit: FieldSuggester | None, moment: Moment, form: Form) -> list[Iterator[Suggestion]]:
    """For each field, best first, and with repeats. Without a fit there are no neighbours."""
    # A title's word counts only if it is known to be a tag.
    words = [
        word
        for word in form.title
        if word in chain(form.recent, *STARTERS.values()) or (fit and fit.suggester.is_shared(word))
    ]
    here = [key for key in dict.fromkeys([*moment.item_tags, *words]) if not fit or fit.worthy(key)]
    keys = [*here, *(key for key in form.recent if not fit or fit.worthy(key))]
    suits = fit.suits(keys, form) if fit else suitability(*_unfitted(keys, form), form.kinds)
    learned = fit.candidates(moment, form) if fit else [((), ())] * 4

    def of_field(place: int) -> Iterator[Suggestion]:
        order = np.argsort(-suits[:, place], kind="stable")
        suited = [row for row in order if suits[row, place] and keys[row] not in moment.typed]
        on_item = (keys[row] for row in suited if row < len(here))
        neighbours, commonest = learned[place]
        for basis, found in (
            ("item", islice(on_item, FROM_ITEM)),
            ("method", neighbours),
            ("item", on_item),
            ("starter", form.starters[place]),
            ("filler", (keys[row] for row in suited if row >= len(here))),
            ("filler", commonest),
            ("starter", () if form.starters[place] else STARTERS[form.kinds[place]]),
        ):
            yield from (Suggestion(key, basis) for key in found if key not in moment.typed)

    return [of_field(place) for place in range(len(form.kinds))]
