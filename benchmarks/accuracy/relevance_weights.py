"""Deriving the weights in `seeding.relevance.model` from a real Tag Genome."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

IDEAL = 0.65
BANDS = 5


def fit_weights(
    signals: Mapping[str, NDArray[np.floating]],
    relevance: NDArray[np.float64],
    importance: NDArray[np.float64],
) -> dict[str, float]:
    """Log-odds weights for pairs' signals, one of which is `constant`, given their relevance.

    Nearly all pairs are irrelevant, so a plain fit would call almost none ideal. The fit gives
    each band of relevance the same weight. That inflates the low scores, so the curve is then
    steepened around IDEAL until the mean score is the genome's.
    """
    table = np.column_stack(list(signals.values())).astype(np.float64)
    band = np.minimum((relevance * BANDS).astype(int), BANDS - 1)
    balanced = importance / np.bincount(band, importance)[band]
    weights = _logistic_regression(table, relevance, balanced / balanced.mean())

    pivot = special.logit(IDEAL)
    distance = table @ weights - pivot

    def excess(slope: float) -> float:
        return float(importance @ (special.expit(pivot + slope * distance) - relevance))

    slope = optimize.brentq(excess, 0, 20)
    fitted = dict(zip(signals, (slope * weights).tolist(), strict=True))
    fitted["constant"] += float((1 - slope) * pivot)
    return fitted


def _logistic_regression(
    table: NDArray[np.float64], targets: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Newton's method on the cross-entropy, with a unit ridge penalty."""
    fitted = np.zeros(table.shape[1])
    for _ in range(12):
        chance = special.expit(table @ fitted)
        curvature = (table.T * (weights * chance * (1 - chance))) @ table + np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, table.T @ (weights * (targets - chance)) - fitted)
    return fitted
