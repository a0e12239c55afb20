"""The ways of choosing seed tags (Kumar et al., section 5.2).

A strategy ranks more tags than a study needs. The first are the seed set, and the rest replace
those that run out of items.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice
from math import log, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seeding import metrics
from seeding.adaptive import Prospect, outlook
from seeding.candidates import Candidates
from seeding.folksonomy import positions
from seeding.information import entropies

_OWN_TAGS_AT_ONCE = 1000
# There is a ranking for each person, so it keeps only this many reserves.
_PERSONAL_RESERVES = 60


class Pick(NamedTuple):
    tag: int  # a position in `folksonomy.tags`
    score: float
    filled: bool = False  # taken from outside the strategy's rule, which gave too few


def baseline(candidates: Candidates, rng: np.random.Generator) -> list[Pick]:
    """A random draw of moderately used tags, widened downward. The score is the applications."""
    folksonomy, protocol, tags = candidates.folksonomy, candidates.protocol, candidates.tags
    applications = folksonomy.tag_applications
    measures = [applications, folksonomy.tag_members] if folksonomy.members else [applications]
    shares = np.array([_cumulative_share(counts)[tags] for counts in measures])
    above_floor = shares.min(axis=0) > protocol.baseline_from
    depth = shares.max(axis=0)
    in_band = tags[above_floor & (depth <= protocol.baseline_to)]
    below = above_floor & (depth > protocol.baseline_to)
    widened = tags[below][np.argsort(depth[below], kind="stable")]
    return [
        *(Pick(tag, float(applications[tag])) for tag in rng.permutation(in_band).tolist()),
        *(Pick(tag, float(applications[tag]), filled=True) for tag in widened.tolist()),
    ]


def _cumulative_share(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    order = np.argsort(-counts, kind="stable")
    share = np.empty(len(counts))
    share[order] = np.cumsum(counts[order]) / counts.sum()
    return share


def _best_first(tags: NDArray[np.intp], scores: NDArray[np.float64]) -> list[Pick]:
    """Positions follow tag text, so sorting them first breaks ties by text."""
    tags = np.sort(tags[~np.isnan(scores[tags])])
    tags = tags[np.argsort(-scores[tags], kind="stable")]
    return [Pick(*pick) for pick in zip(tags.tolist(), scores[tags].tolist(), strict=True)]


def prospects(candidates: Candidates, strategy: str) -> dict[int, Prospect]:
    """What an adaptive strategy starts from, for each tag that it has items for."""
    folksonomy, protocol = candidates.folksonomy, candidates.protocol
    keeps_order = strategy == "adaptive-tags"
    rate = log2(len(folksonomy)) + 1 / log(2) - entropies(folksonomy).efficiency
    counts, popularity = folksonomy.item_applications, candidates.corpus.items["popularity"]
    cut = np.quantile(popularity[counts > 0], 1 - protocol.adaptive_popular_share)
    usable = keeps_order | ((popularity.to_numpy() >= cut) & (counts > 0))
    applications = dict(compress(zip(folksonomy.items, counts.tolist(), strict=True), usable))

    found = {}
    for tag in candidates.tags.tolist():
        offers = candidates.offers(tag).items()
        items = [(i, applications[i], round(fit, 3)) for i, fit in offers if i in applications]
        if not keeps_order:
            items.sort(key=lambda entry: entry[1])
        if items:
            found[tag] = Prospect(int(folksonomy.tag_applications[tag]), items, keeps_order, rate)
    return found


def _opening_promise(candidates: Candidates, strategy: str) -> list[Pick]:
    """Where an adaptive arm starts. The score is a page's expected gain, in bits."""
    scores = np.full(len(candidates.folksonomy.tags), np.nan)
    for tag, prospect in prospects(candidates, strategy).items():
        scores[tag] = outlook(prospect, {}, {}, candidates.protocol).promise
    return _best_first(candidates.tags, scores / len(candidates.folksonomy))


_RANKINGS: dict[str, Callable[[Candidates, np.random.Generator], list[Pick]]] = {
    "baseline": baseline,
    "opportunity-gap": lambda found, _: _best_first(found.tags, found.opportunity_gap),
    "potential": lambda found, _: _best_first(found.tags, found.potential),
    "hybrid": lambda found, _: _best_first(found.tags, found.hybrid),
    # What Personalized gives someone with no tags of their own.
    "personalized": lambda found, _: _best_first(found.tags, found.hybrid),
    "adaptive": lambda found, _: _opening_promise(found, "adaptive"),
    "adaptive-tags": lambda found, _: _opening_promise(found, "adaptive-tags"),
}


def rank_for_all(candidates: Candidates, strategy: str, seed: int) -> list[Pick]:
    """The ranking that everyone in a condition shares."""
    return _RANKINGS[strategy](candidates, np.random.default_rng(seed))


def personalized(
    candidates: Candidates, histories: Sequence[NDArray[np.integer]], length: int | None = None
) -> Iterator[list[Pick]]:
    """For each person's own tags, the candidates most like them, in order of Hybrid."""
    length = length or candidates.protocol.tags_per_participant + _PERSONAL_RESERVES
    hybrid = _best_first(candidates.tags, candidates.hybrid)
    for own, similarity in zip(histories, _best_similarities(candidates, histories), strict=True):
        similarity[np.isin(candidates.tags, own)] = 0
        nearest = np.argsort(-similarity, kind="stable")[: candidates.protocol.similar_tags]
        picks = _best_first(candidates.tags[nearest[similarity[nearest] > 0]], candidates.hybrid)
        taken = {*own.tolist(), *(pick.tag for pick in picks)}
        fill = (pick._replace(filled=True) for pick in hybrid if pick.tag not in taken)
        yield list(islice(chain(picks, fill), length))


def member_histories(candidates: Candidates, members: Sequence[str]) -> list[NDArray[np.integer]]:
    """The tags that each member has applied; none for someone whom the data does not know."""
    counts = candidates.folksonomy.member_counts
    return [
        counts.indices[counts.indptr[row] : counts.indptr[row + 1]] if row >= 0 else np.arange(0)
        for row in positions(members, candidates.folksonomy.members)
    ]


def _best_similarities(
    candidates: Candidates, histories: Sequence[NDArray[np.integer]]
) -> NDArray[np.float64]:
    """People by candidates: the similarity to the nearest of the person's own tags."""
    present = (candidates.ideal.astype(bool) + candidates.current).astype(np.int32)
    spread = np.diff(present.indptr)
    # An item with neither a score nor a tag says nothing about any pair of tags.
    known_items = int((candidates.scored_items | (present.sum(axis=0) > 0)).sum())
    on_items = present[candidates.tags].T.tocsr()
    own_tags = np.unique(np.concatenate([np.arange(0), *histories]))
    rows_of = [np.searchsorted(own_tags, own) for own in histories]

    best = np.zeros((len(histories), len(candidates.tags)))
    for start in range(0, len(own_tags), _OWN_TAGS_AT_ONCE):
        block = own_tags[start : start + _OWN_TAGS_AT_ONCE]
        both = (present[block] @ on_items).tocoo()
        similarity = np.zeros(both.shape)
        similarity[both.row, both.col] = metrics.similarity(
            spread[block][both.row], spread[candidates.tags][both.col], both.data, known_items
        )
        for person, rows in zip(best, rows_of, strict=True):
            inside = rows[(rows >= start) & (rows < start + len(block))] - start
            np.maximum(person, similarity[inside].max(axis=0, initial=0), out=person)
    # Rounding error must not decide what tag text should.
    return best.round(12)
