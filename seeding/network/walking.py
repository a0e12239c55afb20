"""Each tag's neighbours in turn, without ever holding the pairs of an item."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.compiling import compiled

Places = NDArray[np.int32]


class Walk:
    """Tags are taken together with the others on their largest item, which is read once for them
    all. So an item with n tags costs n steps, not n squared, unless a larger one shares them."""

    def __init__(self, tag_items: sparse.csr_array) -> None:
        self.tag_items = tag_items
        self.sizes = np.bincount(tag_items.indices, minlength=tag_items.shape[1])
        # Items are numbered from the largest, which then comes first in each tag's row.
        order = np.argsort(-self.sizes, kind="stable")
        by_item, sizes = tag_items.T.tocsr()[order], self.sizes[order]
        by_tag = by_item.T.tocsr().sorted_indices()
        self.by_tag, self._by_item = _arrays(by_tag), _arrays(by_item)
        self.items = np.diff(by_tag.indptr)
        tags = np.flatnonzero(self.items)
        largest = by_tag.indices[by_tag.indptr[tags]]
        self.largest = np.full(len(self.items), -1)  # by tag, the position of its largest item
        self.largest[tags] = order[largest]
        turns = np.argsort(largest, kind="stable")
        self._turns = [column[turns].tolist() for column in (tags, largest, self.items[tags] > 1)]
        self.steps = int(np.square(sizes).sum() - sizes[largest].sum())

    def __iter__(self) -> Iterator[tuple[int, Places, int]]:
        """A tag; its neighbours and itself, valid until the next turn; and how many at the start
        of those are on its largest item."""
        found, seen = np.empty(len(self.items), np.int32), np.zeros(len(self.items), np.uint8)
        (starts, tags), held, size = self._by_item, -1, 0
        arrays = *self.by_tag, starts, tags
        for tag, largest, on_others in zip(*self._turns, strict=True):
            if largest != held:
                seen[found[:size]] = 0
                own = tags[starts[largest] : starts[largest + 1]]
                held, size = largest, len(own)
                found[:size], seen[own] = own, 1
            count = _gather(tag, size, found, seen, *arrays) if on_others else size
            yield tag, found[:count], size


def _arrays(matrix: sparse.csr_array) -> tuple[Places, Places]:
    """Of one type, so that each loop is compiled once."""
    return matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)


@compiled()
def _gather(
    tag: int,
    size: int,
    found: Places,
    seen: NDArray[np.uint8],
    tag_starts: Places,
    items: Places,
    item_starts: Places,
    tags: Places,
) -> int:
    """Add to the first `size` of `found` the tags on this tag's other items."""
    count = size
    for place in range(tag_starts[tag] + 1, tag_starts[tag + 1]):
        item = items[place]
        for other in tags[item_starts[item] : item_starts[item + 1]]:
            if not seen[other]:
                seen[other] = 1
                found[count] = other
                count += 1
    for place in range(size, count):
        seen[found[place]] = 0
    return count
