"""Sparse tables as bare arrays. One suggestion takes a hundred small steps, and SciPy's checks
at each would cost more than the arithmetic."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import count_pairs, row_of_each, spans

Indices = NDArray[np.integer]
Values = NDArray[np.floating]


class Cells(NamedTuple):
    """A cell that is listed more than once holds the sum of its values."""

    row: Indices
    column: Indices
    value: Values

    def only(self, which: NDArray[np.bool_] | Indices) -> "Cells":
        return Cells(self.row[which], self.column[which], self.value[which])

    def holding(self, value: Values) -> "Cells":
        return Cells(self.row, self.column, value)

    def merged(self) -> "Cells":
        """Each cell once, in order."""
        keys, cell = np.unique((self.row.astype(np.int64) << 32) + self.column, return_inverse=True)
        return Cells(keys >> 32, keys & 0xFFFFFFFF, sums(cell, self.value))

    def matrix(self, shape: tuple[int, int]) -> sparse.csr_array:
        return count_pairs(self.row, self.column, shape, self.value)

    def dense(self, shape: tuple[int, int]) -> Values:
        table = np.zeros(shape, np.float32)
        np.add.at(table, (self.row, self.column), self.value.astype(np.float32))
        return table

    def totals(self, rows: int) -> Values:
        return sums(self.row, self.value, rows)

    def shares(self) -> "Cells":
        return self.holding(self.value / (sums(self.row, self.value)[self.row] + 1e-12))

    def unit(self) -> "Cells":
        """Rows of length 1."""
        return self.holding(self.value / np.sqrt(sums(self.row, self.value**2)[self.row] + 1e-12))

    def strongest(self, count: int) -> "Cells":
        """The highest of each row, whose values must not be negative. Ties go to the earlier."""
        # Such floats order as their bits do, so one sort of integers serves for both keys.
        bits = self.value.astype(np.float32).view(np.int32)
        order = np.argsort((self.row.astype(np.int64) << 32) - bits, kind="stable")
        return self.only(order[places(self.row[order]) < count])

    def times(self, matrix: sparse.csr_array) -> "Cells":
        """The matrix product, with its terms not yet added up."""
        picked = rows_of(matrix, self.column)
        return Cells(self.row[picked.row], picked.column, self.value[picked.row] * picked.value)


def cells_of(matrix: sparse.csr_array) -> Cells:
    return Cells(row_of_each(matrix), matrix.indices, matrix.data)


def rows_of(matrix: sparse.csr_array, rows: Indices) -> Cells:
    """These rows, numbered from 0. A negative one, which stands for the unknown, is empty."""
    sizes = (matrix.indptr[rows + 1] - matrix.indptr[rows]) * (rows >= 0)
    at = spans(matrix.indptr[rows], sizes)
    return Cells(np.repeat(np.arange(len(rows)), sizes), matrix.indices[at], matrix.data[at])


def sums(groups: Indices, values: NDArray[Any], count: int = 0) -> Values:
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def places(groups: Indices) -> Indices:
    """The place of each entry in its group, from 0. The groups must be in order."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def among(keys: Indices, ordered: Indices) -> NDArray[np.bool_]:
    """`np.isin`, without sorting again what is in order."""
    return np.searchsorted(ordered, keys, "right") > np.searchsorted(ordered, keys)
