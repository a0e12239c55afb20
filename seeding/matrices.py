"""Building, reading, ranking and storing sparse arrays, where SciPy has no call for it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Row = tuple[NDArray[np.integer], NDArray[np.floating]]  # columns, and their values

_BLOCK_CELLS = 4_000_000
_PARTS = ("data", "indices", "indptr")
# Much lower and a score would round to zero, which a sum of sparse arrays drops from the list.
_LOWEST_EXPONENT = -690


def starts_of(sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def spans(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    """The ranges of these starts and sizes, end to end."""
    offsets = starts_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


def count_pairs(
    rows: NDArray[np.integer],
    columns: NDArray[np.integer],
    shape: tuple[int, int],
    weights: NDArray[np.floating] | None = None,
) -> sparse.csr_array:
    values = np.ones(len(rows)) if weights is None else weights
    return sparse.coo_array((values, (rows, columns)), shape=shape).tocsr()


def from_rows(rows: Iterable[Row], width: int) -> sparse.csr_array:
    # The empty row in front gives the 0 that the first real one starts at.
    columns, values = zip((np.empty(0, np.int32), np.empty(0)), *rows, strict=True)
    starts = np.cumsum([len(row) for row in columns])
    return sparse.csr_array(
        (np.concatenate(values), np.concatenate(columns), starts), shape=(len(starts) - 1, width)
    )


def greatest_of_pairs(
    rows: NDArray[np.integer],
    columns: NDArray[np.integer],
    shape: tuple[int, int],
    values: NDArray[np.floating],
) -> sparse.csr_array:
    cells, cell = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
    greatest = np.full(len(cells), -np.inf)
    np.maximum.at(greatest, cell, values)
    return sparse.coo_array((greatest, np.divmod(cells, shape[1])), shape=shape).tocsr()


def row_of(matrix: sparse.csr_array, row: int) -> Row:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]


def row_of_each(matrix: sparse.csr_array) -> NDArray[np.intp]:
    """The row of every stored value, to go with `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def column_counts(matrix: sparse.csr_array) -> NDArray[np.intp]:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def rows_at(matrix: sparse.csr_array, rows: NDArray[np.integer]) -> sparse.csr_array:
    """A negative row, as of an unknown member or item, comes out empty."""
    first = matrix.indptr[rows]
    sizes = np.where(rows >= 0, matrix.indptr[rows + 1] - first, 0)
    entries = spans(first, sizes)
    return sparse.csr_array(
        (matrix.data[entries], matrix.indices[entries], starts_of(sizes)),
        shape=(len(rows), matrix.shape[1]),
    )


def with_values(scores: sparse.csr_array, values: NDArray[np.floating]) -> sparse.csr_array:
    return sparse.csr_array((values, scores.indices, scores.indptr), shape=scores.shape)


def shares(scores: sparse.csr_array) -> sparse.csr_array:
    """Each row divided by its sum."""
    totals = np.repeat(scores.sum(axis=1), np.diff(scores.indptr))
    return with_values(scores, scores.data / np.where(totals > 0, totals, 1))


def softmax(scores: sparse.csr_array) -> sparse.csr_array:
    sizes = np.diff(scores.indptr)
    highest = np.maximum.reduceat(scores.data, scores.indptr[:-1][sizes > 0])
    below = scores.data - np.repeat(highest, sizes[sizes > 0])
    return shares(with_values(scores, np.exp(np.maximum(below, _LOWEST_EXPONENT))))


def blocks(rows: int, width: int) -> Iterator[slice]:
    """As many rows at a time as fit in memory even if they are full."""
    step = max(1, _BLOCK_CELLS // max(width, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def leading(values: NDArray[Any], labels: NDArray[np.integer], count: int) -> NDArray[np.intp]:
    """The places of the highest values, best first. The lower label wins a tie."""
    if len(values) <= count:
        return np.lexsort((labels, -values))
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[np.lexsort((labels[contenders], -values[contenders]))[:count]]


def strongest(scores: sparse.csr_array, length: int) -> sparse.csr_array:
    """Each row's highest positive entries, stored highest first. Ties go to the first column."""
    kept = [np.empty(0, np.intp)]
    for start, end in zip(scores.indptr[:-1], scores.indptr[1:], strict=True):
        values = scores.data[start:end]
        least = np.partition(values, -length)[-length] if len(values) > length else 0
        high = start + np.flatnonzero((values >= least) & (values > 0))
        kept.append(high[np.lexsort((scores.indices[high], -scores.data[high]))[:length]])
    chosen, ends = np.concatenate(kept), np.cumsum([len(row) for row in kept])
    return sparse.csr_array((scores.data[chosen], scores.indices[chosen], ends), shape=scores.shape)


def packed(name: str, matrix: sparse.csr_array) -> dict[str, NDArray[Any]]:
    """As plain arrays, for `Recommender.learn` to return."""
    matrix.sum_duplicates()  # or SciPy may try it later, on read-only memory
    parts = {f"{name}_{part}": getattr(matrix, part) for part in _PARTS}
    return parts | {f"{name}_shape": np.array(matrix.shape)}


def unpacked(name: str, fitted: Mapping[str, NDArray[Any]]) -> sparse.csr_array:
    parts = tuple(fitted[f"{name}_{part}"] for part in _PARTS)
    return sparse.csr_array(parts, shape=tuple(fitted[f"{name}_shape"]))
