"""Tags that go together on items (Sigurbjörnsson and van Zwol 2008).

There are two steps, which combine freely: a measure lists each tag's neighbours, and a merging
turns the lists of several tags into one. The table of all pairs is never held, since a single
item with thousands of tags would put millions in it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import Row, blocks, from_rows, row_of, row_of_each, strongest, with_values

_SPARE = 100  # neighbours fetched, at most, to replace those that were given already
_KEPT = 25 + _SPARE  # of each tag's neighbours, which serves all the paper's mergings
PAPERS_ITEMS = 52_000_000

# Of the items that two tags share, the items with the given tag, and those with the candidate.
Measure = Callable[[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]], NDArray[np.float64]]


def conditional(
    shared: NDArray[np.float64], given: NDArray[np.intp], candidate: NDArray[np.intp]
) -> NDArray[np.float64]:
    """P(candidate | given tag), which favours broader tags."""
    return shared / given


def jaccard(
    shared: NDArray[np.float64], given: NDArray[np.intp], candidate: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Symmetric, and so favours equivalent tags."""
    return shared / (given + candidate - shared)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Lists end to end, each with its strongest candidate first."""

    row: NDArray[np.intp]  # the set of given tags that the list serves
    given: NDArray[np.intp]
    candidate: NDArray[np.intp]
    strength: NDArray[np.float64]
    rank: NDArray[np.intp]  # from 1


@dataclass(frozen=True)
class Promotion:
    """The paper's k_s, k_d and k_r. The first two are the natural logarithms of the numbers of
    items at which a given tag and a candidate weigh most; 0 turns either off."""

    stability: float
    descriptiveness: float
    rank: float

    def scaled_to(self, items: int) -> "Promotion":
        """Each peak stays at the share of the items that it had among the paper's photos, though
        not below 1. Of the rules in benchmarks/accuracy/promotion.py, this did best."""
        shift = float(np.log(max(items, 1) / PAPERS_ITEMS))
        peaks = (peak and max(peak + shift, 1) for peak in (self.stability, self.descriptiveness))
        return Promotion(next(peaks), next(peaks), self.rank)

    def weights(self, lists: Neighbours, tag_items: NDArray[np.intp]) -> NDArray[np.float64]:
        return (
            _peaked(self.stability, tag_items[lists.given])
            * _peaked(self.descriptiveness, tag_items[lists.candidate])
            * (self.rank / (self.rank + lists.rank - 1))
        )


@dataclass(frozen=True)
class Merging:
    by_strength: bool  # the paper's sum; otherwise each list has one vote
    length: int  # of each given tag's list
    promotion: Promotion | None = None

    def scaled_to(self, items: int) -> "Merging":
        return replace(self, promotion=self.promotion and self.promotion.scaled_to(items))

    def scores(self, lists: Neighbours, tag_items: NDArray[np.intp]) -> NDArray[np.float64]:
        """What each entry of the lists adds to its candidate."""
        scores = lists.strength if self.by_strength else np.ones(len(lists.row))
        return scores * self.promotion.weights(lists, tag_items) if self.promotion else scores


VOTE = Merging(by_strength=False, length=10)
SUM = Merging(by_strength=True, length=10)
VOTE_PLUS = Merging(by_strength=False, length=25, promotion=Promotion(9, 11, 4))
SUM_PLUS = Merging(by_strength=True, length=25, promotion=Promotion(0, 12, 3))


class Cooccurrence:
    def __init__(self, item_tags: sparse.csr_array) -> None:
        """From counts by item (rows) and tag. How often a tag was applied plays no part."""
        self._by_item = (item_tags > 0).astype(np.float64)
        self._by_tag = self._by_item.T.tocsr()
        self.tag_items = np.diff(self._by_tag.indptr).astype(np.intp)
        self.tagged_items = int(np.count_nonzero(np.diff(self._by_item.indptr)))
        self._nearest: dict[tuple[Measure, int], dict[int, Row]] = {}

    def shared(self, tags: NDArray[np.integer]) -> sparse.csr_array:
        """A row for each of `tags`, with the number of items that it shares with each tag, itself
        too. Ask in `blocks`."""
        return self._by_tag[tags] @ self._by_item

    def measured(
        self, tags: NDArray[np.integer], shared: sparse.csr_array, measure: Measure
    ) -> sparse.csr_array:
        """The counts that `shared` gave for these tags, as strengths."""
        given = np.repeat(self.tag_items[tags], np.diff(shared.indptr))
        return with_values(shared, measure(shared.data, given, self.tag_items.take(shared.indices)))

    def strengths(self, tags: NDArray[np.integer], measure: Measure) -> sparse.csr_array:
        return self.measured(tags, self.shared(tags), measure)

    def nearest(self, tags: NDArray[np.integer], measure: Measure, length: int) -> sparse.csr_array:
        """A row for each of `tags` with its strongest neighbours, stored strongest first.

        Rows are kept, since the tags that are asked about most also take longest.
        """
        width, depth = len(self.tag_items), max(length, _KEPT)
        known = self._nearest.setdefault((measure, depth), {})
        new = np.array([tag for tag in tags.tolist() if tag not in known], np.intp)
        for block in blocks(len(new), width):
            rows = self.strengths(new[block], measure)
            rows.data[rows.indices == np.repeat(new[block], np.diff(rows.indptr))] = 0
            best = strongest(rows, depth)
            known |= {tag: row_of(best, row) for row, tag in enumerate(new[block].tolist())}
        lists = (known[tag] for tag in tags.tolist())
        return from_rows(((near[:length], values[:length]) for near, values in lists), width)

    def neighbours(self, given: sparse.csr_array, measure: Measure, length: int) -> Neighbours:
        """For each tag in each row of `given`, its strongest neighbours outside that row."""
        row, tag = (axis.astype(np.intp) for axis in given.tocoo().coords)
        distinct, which = np.unique(tag, return_inverse=True)
        spare = min(int(np.diff(given.indptr).max(initial=0)), _SPARE)
        lists = self.nearest(distinct, measure, length + spare)[which]
        owner = row_of_each(lists)
        width = given.shape[1]
        new = np.flatnonzero(~np.isin(row[owner] * width + lists.indices, row * width + tag))
        rank = np.arange(len(new)) - np.searchsorted(owner[new], owner[new]) + 1
        kept, rank = new[rank <= length], rank[rank <= length]
        owner, candidate = owner[kept], lists.indices[kept].astype(np.intp)
        return Neighbours(row[owner], tag[owner], candidate, lists.data[kept], rank)

    def merged(
        self, given: sparse.csr_array, measure: Measure, merging: Merging
    ) -> sparse.csr_array:
        """Scores of the candidates for each row of `given`, in the same shape."""
        lists = self.neighbours(given, measure, merging.length)
        scores = merging.scores(lists, self.tag_items)
        return sparse.coo_array((scores, (lists.row, lists.candidate)), shape=given.shape).tocsr()


def _peaked(peak: float, items: NDArray[np.intp]) -> NDArray[np.float64]:
    return peak / (peak + np.abs(peak - np.log(items))) if peak > 0 else np.ones(len(items))
