"""What is known of each item, as sparse traits and as a short dense vector."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import sparse

from seeding.matrices import column_counts
from seeding.relevance.wording import Wording
from seeding.vectors import (
    Floats,
    incidence,
    rarity,
    scale_columns,
    scale_rows,
    unit_rows,
    unit_vectors,
)

DIMENSIONS = 192
# How much each facet counts towards two items being alike.
FACETS = {"tags": 1.0, "tag words": 0.7, "genres": 0.6, "people": 0.3, "era": 0.3, "text": 0.2}


def item_facets(
    strengths: sparse.csr_array, items: pd.DataFrame, wording: Wording
) -> dict[str, sparse.csr_array]:
    """Items by traits, for each of FACETS. A facet that the data lacks has no columns."""
    tags = strengths.T.tocsr()
    return {
        "tags": tags,
        "tag words": sparse.csr_array(tags @ wording.tag_words),
        # Pairs too: a horror comedy is more than a horror film and a comedy.
        "genres": incidence(combinations_with_replacement(sorted(g), 2) for g in items["genres"]),
        "people": incidence(items["directors"] + items["actors"]),
        "era": incidence(map(_decades, items["year"])),
        "text": wording.text_words.T.tocsr(),
    }


def item_vectors(facets: dict[str, sparse.csr_array], strengths: sparse.csr_array) -> Floats:
    """Vectors whose dot product says how alike two items are (latent semantic analysis)."""
    exposure = np.asarray(strengths.sum(axis=0), np.float32)
    traits = sparse.csr_array(
        sparse.hstack([FACETS[name] * _shared(facet) for name, facet in facets.items()], "csr")
    )
    # Well-tagged items have most to say about which traits go together.
    axes = _main_axes(scale_rows(traits, np.sqrt(np.log1p(exposure) + 0.2)))
    vectors = unit_vectors(traits @ axes)
    known = vectors.any(axis=1, keepdims=True)
    vectors = unit_vectors(known * (vectors - exposure @ vectors / max(exposure.sum(), 1)), 1e-4)
    # A tag stands for the items that carry it, so an item also resembles those of its tags.
    # The centre of a tag that is scattered over unlike items is near zero, and adds little.
    centres = (strengths @ vectors) / (np.asarray(strengths.sum(axis=1)) + 3)[:, None]
    return unit_vectors(unit_vectors(strengths.T @ centres, 0.5) + 0.7 * vectors, 0.5)


def _decades(year: str) -> list[tuple[int, int]]:
    """Three overlapping decades, so that 1979 is close to 1980."""
    return [(shift, (int(year) + shift) // 10) for shift in (0, 3, 6)] if year.isdecimal() else []


def _shared(facet: sparse.csr_array) -> sparse.csr_array:
    """Tf-idf over the traits that link at least two items."""
    linking = sparse.csr_array(facet[:, np.flatnonzero(column_counts(facet) > 1)])
    return unit_rows(scale_columns(linking, rarity(linking)), 0.05)


def _main_axes(matrix: sparse.csr_array) -> Floats:
    """Leading right singular vectors by subspace iteration (Halko, Martinsson, Tropp 2011).

    Unlike ARPACK, this takes a matrix of any size and rank, and always the same time.
    """
    width = min(DIMENSIONS + 16, *matrix.shape)
    # The start is arbitrary, and fixed so that the same data always gets the same scores.
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(4):
        basis = _orthonormal(matrix @ (matrix.T @ basis))
    projected = (matrix.T @ basis).astype(np.float64)
    variances, rotation = np.linalg.eigh(projected.T @ projected)
    kept = np.flatnonzero(variances > 1e-6)[-DIMENSIONS:]
    # Dividing by the root of the variance gives unit axes; a little more evens out their weights.
    return (projected @ rotation[:, kept] / variances[kept] ** 0.625).astype(np.float32)


def _orthonormal(columns: Floats) -> Floats:
    """A basis by Cholesky QR. It makes few BLAS calls, each of which can stall on busy cores."""
    precise = columns.astype(np.float64)
    gram = precise.T @ precise
    # The ridge lets columns that depend on the others fade, instead of failing.
    gram += (1e-12 * np.trace(gram) + 1e-30) * np.eye(len(gram))
    return (precise @ np.linalg.inv(np.linalg.cholesky(gram)).T).astype(np.float32)
