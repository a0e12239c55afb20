"""How sure a study's gains are."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import ndtr

from seeding.information import Additions

RESAMPLES = 2000
_BATCH = 100


def gain_interval(additions: Additions, rng: np.random.Generator) -> tuple[float, float] | None:
    """A 95% bootstrap interval over the groups; None with fewer than two.

    A resample repeats people, which piles votes on their pairs and raises every resampled gain.
    So the resamples give the spread, and the observed gain gives the centre.
    """
    groups = len(additions.sizes)
    if groups < 2:
        return None
    evenly = np.full(groups, 1 / groups)
    gains = np.concatenate(
        [
            additions.gains(sparse.csr_array(rng.multinomial(groups, evenly, size=_BATCH)))
            for _ in range(RESAMPLES // _BATCH)
        ]
    )
    low, high = np.quantile(gains - gains.mean(), [0.025, 0.975]) + additions.gain()
    return float(low), float(high)


@dataclass(frozen=True)
class PairTest:
    first: str
    second: str
    p: float
    p_holm: float


def pairwise_tests(gains_by_arm: Mapping[str, ArrayLike]) -> list[PairTest]:
    """Wilcoxon's rank-sum test of every two arms' gains per person, given in order of arrival.

    An arm of fewer than two people is in no test.
    """
    arms = {arm: np.asarray(gains, dtype=float) for arm, gains in gains_by_arm.items()}
    pairs = list(combinations([arm for arm in arms if len(arms[arm]) > 1], 2))
    p = np.array([_rank_sum(arms[first], arms[second]) for first, second in pairs])
    return [
        PairTest(*pair, *values)
        for pair, *values in zip(pairs, p.tolist(), holm(p).tolist(), strict=True)
    ]


def holm(p: NDArray[np.float64]) -> NDArray[np.float64]:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def _rank_sum(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    _, value, ties = np.unique(np.append(first, second), return_inverse=True, return_counts=True)
    total = len(value)
    ranks = (np.cumsum(ties) - (ties + total) / 2)[value]
    variance = len(first) * len(second) * ranks.var(ddof=1) / total
    excess = max(abs(ranks[: len(first)].sum()) - 0.5, 0)
    return float(2 * ndtr(-excess / np.sqrt(variance))) if variance else 1.0
