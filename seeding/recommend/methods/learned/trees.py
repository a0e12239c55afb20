"""Boosted trees: grown by scikit-learn, kept as plain arrays and scored with NumPy.

Scoring follows QuickScorer (Lucchese et al. 2015). A tree's leaves are the bits of a word, left to
right. Each test that sends a row right clears the leaves on its left, and the row ends in the first
leaf that remains. So a feature's value picks one mask for each tree, and no tree is walked.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from seeding.recommend.base import Fitted

if TYPE_CHECKING:
    from sklearn.ensemble import HistGradientBoostingClassifier

TREES, RATE, BINS = 120, 0.08, 64
LEAVES = 32  # the bits of a mask
_ALL_LEAVES = np.uint32(2**LEAVES - 1)
_BLOCK = 1024  # rows whose masks stay in the processor's cache

Table = NDArray[np.float32]  # by row and feature


def grow_trees(
    table: Table, wanted: NDArray[np.bool_], weights: NDArray[np.floating], seed: int
) -> Fitted:
    from sklearn.ensemble import HistGradientBoostingClassifier

    # Its own binning takes longer than the boosting once rows have weights.
    edges = np.quantile(table, np.arange(1, BINS) / BINS, axis=0, method="lower").T
    bins = [ends.searchsorted(column) for ends, column in zip(edges, table.T, strict=True)]
    booster = HistGradientBoostingClassifier(
        learning_rate=RATE,
        max_iter=TREES,
        max_leaf_nodes=LEAVES,
        min_samples_leaf=40,
        l2_regularization=10,
        max_features=0.15,
        early_stopping=False,
        random_state=seed,
    )
    # Its threads spin while they wait, which on a busy server is far slower than having one.
    with threadpool_limits(limits=1):
        booster.fit(np.transpose(bins), wanted, weights)
    fitted = arrays_of(booster)
    return {**fitted, "threshold": edges[fitted["feature"], fitted["threshold"].astype(np.intp)]}


def arrays_of(booster: "HistGradientBoostingClassifier") -> Fitted:
    """scikit-learn has no public view of these trees; a test holds our scores to its own."""
    trees = [predictor.nodes for (predictor,) in booster._predictors]
    values = np.zeros((len(trees), LEAVES), np.float32)
    tests: list[tuple[int, int, float, int]] = []

    def visit(tree: int, at: int, first: int) -> int:
        """Number the leaves below a node from `first`, and return the next free number."""
        node = trees[tree][at]
        if node["is_leaf"]:
            values[tree, first] = node["value"]
            return first + 1
        middle = visit(tree, node["left"], first)
        tests.append((tree, node["feature_idx"], node["num_threshold"], 2**middle - 2**first))
        return visit(tree, node["right"], middle)

    for tree in range(len(trees)):
        visit(tree, 0, 0)
    tree_of, feature, threshold, left = np.reshape(tests, (-1, 4)).T
    return {
        "leaf_values": values,
        "tree": tree_of.astype(np.int32),
        "feature": feature.astype(np.int32),
        "threshold": threshold,
        "left_leaves": left.astype(np.uint32),
    }


class Trees:
    def __init__(self, fitted: Fitted) -> None:
        self._values = fitted["leaf_values"]
        self._masks = []
        for feature in np.unique(fitted["feature"]):
            tests = fitted["feature"] == feature
            thresholds, step = np.unique(fitted["threshold"][tests], return_inverse=True)
            masks = np.full((len(thresholds) + 1, len(self._values)), _ALL_LEAVES)
            np.bitwise_and.at(
                masks, (step + 1, fitted["tree"][tests]), ~fitted["left_leaves"][tests]
            )
            self._masks.append((feature, thresholds, np.bitwise_and.accumulate(masks)))

    def log_odds(self, table: Table) -> NDArray[np.float64]:
        """Up to a constant, which no ranking needs."""
        odds = np.empty(len(table))
        firsts = np.arange(len(self._values)) * LEAVES
        for start in range(0, len(table), _BLOCK):
            rows = table[start : start + _BLOCK]
            remaining = np.full((len(rows), len(self._values)), _ALL_LEAVES)
            for feature, thresholds, masks in self._masks:
                remaining &= masks.take(thresholds.searchsorted(rows[:, feature]), axis=0)
            leaf = np.bitwise_count(~remaining & (remaining - np.uint32(1)))
            odds[start : start + _BLOCK] = self._values.take(firsts + leaf).sum(axis=1)
        return odds
