"""How often suggestions are accepted, given that one member's choices are not independent."""

from dataclasses import dataclass
from math import hypot

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

FEWEST_MEMBERS = 5  # for an interval


@dataclass(frozen=True)
class Rate:
    value: float
    interval: tuple[float, float] | None = None  # 95%


def clustered_rate(accepted: ArrayLike, shown: ArrayLike) -> Rate:
    """From each member's counts: Korn and Graubard's interval, which is Clopper and Pearson's at
    the effective sample size. The variance is the jackknife's over members."""
    hits, sizes = np.asarray(accepted, float), np.asarray(shown, float)
    members, total = len(sizes), sizes.sum()
    rate = float(hits.sum() / total)
    if members < FEWEST_MEMBERS:
        return Rate(rate)
    variance = (members - 1) * np.var((hits.sum() - hits) / (total - sizes))
    # Where nobody differs, nothing says how alike one member's choices are: assume the worst.
    size = min(rate * (1 - rate) / variance, total) if variance > 1e-18 else members
    size *= (stdtrit(total - 1, 0.975) / stdtrit(members - 1, 0.975)) ** 2
    yes, no = size * rate, size * (1 - rate)
    low = float(betaincinv(yes, no + 1, 0.025)) if yes else 0.0
    return Rate(rate, (low, float(betaincinv(yes + 1, no, 0.975)) if no else 1.0))


def rate_difference(first: Rate, second: Rate) -> Rate:
    """Between separate members, by Newcombe's way of combining the two intervals."""
    gap = first.value - second.value
    if not (first.interval and second.interval):
        return Rate(gap)
    below = hypot(first.value - first.interval[0], second.interval[1] - second.value)
    above = hypot(first.interval[1] - first.value, second.value - second.interval[0])
    return Rate(gap, (gap - below, gap + above))
