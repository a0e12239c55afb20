"""Personalized: for each person, the tags most like their own, in order of Hybrid."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding import tag_scores
from seeding.candidates import Candidates
from seeding.folksonomy import positions
from seeding.matrices import row_of
from seeding.strategies import Pick
from seeding.strategies.ordering import best_first

_OWN_TAGS_AT_ONCE = 1000
# There is a ranking for each person, so it keeps only this many reserves.
_PERSONAL_RESERVES = 60

_Presence = tuple[sparse.csr_array, sparse.csr_array, int]
# Kept as long as the candidates are, for callers who ask about one person at a time.
_presences: WeakKeyDictionary[Candidates, _Presence] = WeakKeyDictionary()


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    """For someone with no tags of their own."""
    return best_first(candidates.tags, candidates.hybrid)


def rank_for_each(
    candidates: Candidates, histories: Sequence[NDArray[np.integer]], length: int | None = None
) -> Iterator[list[Pick]]:
    """For each person's own tags, the candidates most like them, in order of Hybrid."""
    length = length or candidates.protocol.tags_per_participant + _PERSONAL_RESERVES
    hybrid = best_first(candidates.tags, candidates.hybrid)
    for own, similarity in zip(histories, _best_similarities(candidates, histories), strict=True):
        similarity[np.isin(candidates.tags, own)] = 0
        nearest = np.argsort(-similarity, kind="stable")[: candidates.protocol.similar_tags]
        picks = best_first(candidates.tags[nearest[similarity[nearest] > 0]], candidates.hybrid)
        taken = {*own.tolist(), *(pick.tag for pick in picks)}
        fill = (pick._replace(filled=True) for pick in hybrid if pick.tag not in taken)
        yield list(islice(chain(picks, fill), length))


def member_histories(candidates: Candidates, members: Sequence[str]) -> list[NDArray[np.integer]]:
    """The tags that each member has applied; none for someone whom the data does not know."""
    counts = candidates.folksonomy.member_counts
    return [
        row_of(counts, row)[0] if row >= 0 else np.arange(0)
        for row in positions(members, candidates.folksonomy.members)
    ]


def _presence(candidates: Candidates) -> _Presence:
    """Where tags are ideal or applied: tags by items, items by candidates, and how many items."""
    if candidates not in _presences:
        present = (candidates.ideal.astype(bool) + candidates.current).astype(np.int32)
        # An item with neither a score nor a tag says nothing about any pair of tags.
        known_items = int((candidates.scored_items | (present.sum(axis=0) > 0)).sum())
        _presences[candidates] = present, present[candidates.tags].T.tocsr(), known_items
    return _presences[candidates]


def _best_similarities(
    candidates: Candidates, histories: Sequence[NDArray[np.integer]]
) -> NDArray[np.float64]:
    """People by candidates: the similarity to the nearest of the person's own tags."""
    present, on_items, known_items = _presence(candidates)
    spread = np.diff(present.indptr)
    own_tags = np.unique(np.concatenate([np.arange(0), *histories]))
    rows_of = [np.searchsorted(own_tags, own) for own in histories]

    # Nobody is offered a tag of their own, and someone who tags a great deal has most of them.
    asked = np.flatnonzero(~np.all([np.isin(candidates.tags, own) for own in histories], axis=0))
    on_items, theirs = on_items[:, asked], spread[candidates.tags[asked]]

    best = np.zeros((len(histories), len(candidates.tags)))
    for start in range(0, len(own_tags), _OWN_TAGS_AT_ONCE):
        block = own_tags[start : start + _OWN_TAGS_AT_ONCE]
        both = (present[block] @ on_items).tocoo()
        similarity = np.zeros((len(block), len(candidates.tags)))
        similarity[both.row, asked[both.col]] = tag_scores.similarity(
            spread[block][both.row], theirs[both.col], both.data, known_items
        )
        for person, rows in zip(best, rows_of, strict=True):
            inside = rows[(rows >= start) & (rows < start + len(block))] - start
            np.maximum(person, similarity[inside].max(axis=0, initial=0), out=person)
    # Rounding error must not decide what tag text should.
    return best.round(12)
