"""Rows of weights in single precision: weighting by rarity, and scaling for cosines."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import column_counts, row_of_each

Floats = NDArray[np.float32]


def incidence(rows: Iterable[Iterable[Hashable]]) -> sparse.csr_array:
    """1 where a row has a label. Columns are the labels in order of first appearance."""
    vocabulary: dict[Hashable, int] = {}
    columns: list[int] = []
    ends = [0]
    for labels in rows:
        columns.extend(sorted({vocabulary.setdefault(label, len(vocabulary)) for label in labels}))
        ends.append(len(columns))
    return sparse.csr_array(
        (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(ends, np.int32)),
        shape=(len(ends) - 1, len(vocabulary)),
    )


def with_weights(matrix: sparse.csr_array, values: NDArray[np.floating]) -> sparse.csr_array:
    """A new matrix with other values in the same cells; zeros are not stored."""
    result = sparse.csr_array(
        (values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape
    )
    result.eliminate_zeros()
    return result


def row_sums(matrix: sparse.csr_array, values: NDArray[np.floating]) -> Floats:
    """Add up, row by row, values given for the stored cells."""
    return np.bincount(row_of_each(matrix), values, matrix.shape[0]).astype(np.float32)


def scale_rows(matrix: sparse.csr_array, factors: NDArray[np.floating]) -> sparse.csr_array:
    return with_weights(matrix, matrix.data * factors[row_of_each(matrix)])


def scale_columns(matrix: sparse.csr_array, factors: NDArray[np.floating]) -> sparse.csr_array:
    return with_weights(matrix, matrix.data * factors[matrix.indices])


def rarity(matrix: sparse.csr_array) -> Floats:
    """Inverse document frequency of each column, from near 0 (in every row) to 1 (in one)."""
    rows = matrix.shape[0] + 2
    return (np.log(rows / np.maximum(column_counts(matrix), 1)) / np.log(rows)).astype(np.float32)


def unit_rows(matrix: sparse.csr_array, doubt: float = 1e-9) -> sparse.csr_array:
    """Rows of length 1. `doubt` is added to the squared length, so that thin rows stay short."""
    return scale_rows(matrix, (row_sums(matrix, matrix.data**2) + doubt) ** -0.5)


def unit_vectors(vectors: Floats, doubt: float = 1e-9) -> Floats:
    """`unit_rows` for a dense matrix."""
    return vectors / np.sqrt(np.square(vectors).sum(axis=1, keepdims=True) + np.float32(doubt))


def on_grid(vectors: Floats) -> Floats:
    """Vectors of length at most 1, rounded so that their dot products are exact in float32.

    BLAS adds in an order that depends on the shape of the matrices, and a score must not depend
    on which other tags are in its block.
    """
    return (np.rint(vectors * 2048) / 2048).astype(np.float32)
