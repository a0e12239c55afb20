"""Whether two tags are put on the same sort of item, judging by those items' other tags."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.folksonomy import Folksonomy
from seeding.matrices import blocks
from seeding.vectors import rarity, scale_columns, unit_rows, with_weights

MOST_ITEMS = 200  # that speak for one tag


class Company:
    def __init__(self, folksonomy: Folksonomy) -> None:
        carriers = folksonomy.pair_counts.astype(bool).astype(np.float32)
        by_item = carriers.T.tocsr()
        # A tag on one item makes no two items alike.
        weights = rarity(by_item) * (np.diff(carriers.indptr) > 1)
        self._profiles = unit_rows(scale_columns(by_item, weights))
        self._squares = with_weights(self._profiles, self._profiles.data**2)
        sizes = np.diff(carriers.indptr)
        place = np.arange(carriers.nnz) - np.repeat(carriers.indptr[:-1], sizes)
        stride = np.repeat(-(-sizes // MOST_ITEMS), sizes)
        self._carriers = with_weights(carriers, (place % stride == 0).astype(np.float32))

    def likeness(self, pairs: Sequence[tuple[int, int]]) -> NDArray[np.float64]:
        """How alike an item of each tag is, over how alike two items of one tag are.

        About 1 for tags that are used alike, however rare, and near 0 for unrelated ones. NaN if
        either tag's items have nothing in common. The two tags themselves are left out, and no
        item is compared with itself.
        """
        tags = np.array(pairs, np.intp).reshape(-1, 2)
        found = [self._likeness(tags[part]) for part in blocks(len(tags), self._profiles.shape[1])]
        return np.concatenate([np.empty(0), *found])

    def _likeness(self, pairs: NDArray[np.intp]) -> NDArray[np.float64]:
        shape = len(pairs), self._profiles.shape[1]
        cells = np.repeat(np.arange(len(pairs)), 2), pairs.ravel()
        own = sparse.csr_array((np.ones(pairs.size, np.float32), cells), shape=shape)

        def total(items: sparse.csr_array, profiles: sparse.csr_array) -> sparse.csr_array:
            summed = items @ profiles
            return summed - summed.multiply(own)

        items = [self._carriers[tags] for tags in pairs.T]
        sums = [total(side, self._profiles) for side in items]

        def mean_cosine(one: int, other: int) -> NDArray[np.float64]:
            both = sparse.csr_array(items[one].multiply(items[other]))
            cosines = sums[one].multiply(sums[other]).sum(axis=1)
            cosines -= total(both, self._squares).sum(axis=1)
            count = items[one].sum(axis=1) * items[other].sum(axis=1) - both.sum(axis=1)
            # Below this is what rounding leaves of nothing.
            return np.where(cosines > 1e-4, cosines, 0) / np.maximum(count, 1)

        within = np.sqrt(mean_cosine(0, 0) * mean_cosine(1, 1))
        return mean_cosine(0, 1) / np.where(within > 0, within, np.nan)
