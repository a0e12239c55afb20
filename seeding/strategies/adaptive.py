"""Adaptive: where an arm starts. `dealing.adaptive` then chooses each page."""

from math import log, log2

import numpy as np

from seeding.candidates import Candidates
from seeding.dealing.adaptive import SHORTLIST, Prospect, outlook
from seeding.information import entropies
from seeding.strategies import Pick
from seeding.strategies.ordering import best_first


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    return by_promise(candidates, prospects(candidates, SHORTLIST))


def prospects(
    candidates: Candidates, length: int | None, keeps_order: bool = False
) -> dict[int, Prospect]:
    """For each tag that has items to offer: the least tagged first, unless it `keeps_order`."""
    folksonomy, protocol = candidates.folksonomy, candidates.protocol
    rate = log2(len(folksonomy)) + 1 / log(2) - entropies(folksonomy).efficiency
    counts, popularity = folksonomy.item_applications, candidates.corpus.items["popularity"]
    cut = np.quantile(popularity[counts > 0], 1 - protocol.adaptive_popular_share)
    usable = keeps_order | ((popularity.to_numpy() >= cut) & (counts > 0))
    ids = np.array(folksonomy.items, dtype=object)

    found = {}
    for tag in candidates.tags.tolist():
        items, relevance = candidates.offer_positions(tag)
        kept = np.flatnonzero(usable[items])
        if not keeps_order:
            kept = kept[np.argsort(counts[items[kept]], kind="stable")]
        kept = kept[:length]
        columns = ids[items[kept]], counts[items[kept]], relevance[kept].astype(float).round(3)
        if offers := list(zip(*(column.tolist() for column in columns), strict=True)):
            found[tag] = Prospect(int(folksonomy.tag_applications[tag]), offers, keeps_order, rate)
    return found


def by_promise(candidates: Candidates, starts: dict[int, Prospect]) -> list[Pick]:
    """The score is a first page's expected gain, in bits."""
    scores = np.full(len(candidates.folksonomy.tags), np.nan)
    for tag, prospect in starts.items():
        scores[tag] = outlook(prospect, {}, {}, candidates.protocol).promise
    return best_first(candidates.tags, scores / len(candidates.folksonomy))
