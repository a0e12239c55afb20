"""How sure a study's gains are. docs/method/statistics.md checks each method against simulation.

Recycling ties the people of an arm together: what one retires, the next is not shown. So every
function here takes people in order of arrival.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import chdtrc, ndtr, stdtr, stdtrit

from seeding.information import Additions

BLOCK = 10  # consecutive arrivals of each arm who are ranked together
_LATEST_PARTS = (2, 4, 8, 16)  # the last half to arrive, the last quarter and so on
_MOST_LEFT_OUT = 200  # in turn, by the jackknife; a larger arm is sampled
_ROWS_AT_ONCE = 16
_DECIMALS = 14  # gains that differ only beyond these are ties


@dataclass(frozen=True)
class Estimate:
    """A total gain. Without two people whose answers differ, it has no standard error."""

    gain: float
    error: float | None = None
    freedom: int = 0

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.error is None:
            return None
        reach = float(stdtrit(self.freedom, 0.975)) * self.error
        return self.gain - reach, self.gain + reach


def estimate_gain(
    additions: Additions, rng: np.random.Generator, people: NDArray[np.intp] | None = None
) -> Estimate:
    """The gain of some or all of the groups, with the larger of two standard errors.

    One is the jackknife's. It misses that a vote on a pair that retires anyway only moves the arm
    on to its next items, so the other values each application as the latest ones were valued.
    """
    people = np.arange(len(additions.sizes)) if people is None else people
    count = len(people)
    gain = float(gains_of(additions, [people])[0])
    if count < 2:
        return Estimate(gain)

    sampled = np.arange(count) if count <= _MOST_LEFT_OUT else rng.permutation(count)
    without = additions.gains_without_each(people, people[sampled[:_MOST_LEFT_OUT]])

    # Pairs retire in waves, so the worth swings: take the steepest of several stretches.
    sizes, latest = additions.sizes[people], [max(count // part, 2) for part in _LATEST_PARTS]
    rises = gain - gains_of(additions, [people[:-last] for last in latest])
    worth = np.abs(rises / [max(sizes[-last:].sum(), 1) for last in latest]).max()
    # Half the mean squared step between neighbours is a variance that drift does not inflate.
    passed_on = worth**2 * np.mean(np.diff(sizes) ** 2) / 2

    error = sqrt(count * max(without.var(ddof=1), passed_on))
    return Estimate(gain, error if round(error, _DECIMALS) else None, len(without) - 1)


def gain_interval(additions: Additions, rng: np.random.Generator) -> tuple[float, float] | None:
    """A 95% interval for the gain expected of this many people, grouped in order of arrival."""
    return estimate_gain(additions, rng).interval


def gains_of(additions: Additions, crowds: Sequence[NDArray[np.intp]]) -> NDArray[np.float64]:
    """The gain of each set of groups."""
    gains = []
    for start in range(0, len(crowds), _ROWS_AT_ONCE):
        batch = crowds[start : start + _ROWS_AT_ONCE]
        weights = np.zeros((len(batch), len(additions.sizes)))
        for row, crowd in zip(weights, batch, strict=True):
            row[crowd] = 1
        gains.append(additions.gains(sparse.csr_array(weights)))
    return np.concatenate(gains)


def difference(first: Estimate, second: Estimate) -> tuple[Estimate, float] | None:
    """How far one arm's gain exceeds another's, and the p of Welch's test."""
    if first.error is None or second.error is None:
        return None
    variance = first.error**2 + second.error**2
    freedom = int(variance**2 / (first.error**4 / first.freedom + second.error**4 / second.freedom))
    gap = Estimate(first.gain - second.gain, sqrt(variance), max(freedom, 1))
    return gap, float(2 * stdtr(gap.freedom, -abs(gap.gain) / sqrt(variance)))


def rank_sum(first: ArrayLike, second: ArrayLike) -> tuple[float, float]:
    """Wilcoxon's test within blocks of arrivals: its p, and the rank-biserial correlation.

    Blocks beyond the end of the smaller arm have nothing to be compared with.
    """
    arms = [np.asarray(gains, dtype=float).round(_DECIMALS) for gains in (first, second)]
    blocks = -(-min(map(len, arms)) // BLOCK)
    padded = np.full((2, blocks * BLOCK), np.nan)
    for row, gains in zip(padded, arms, strict=True):
        row[: len(gains)] = gains[: len(row)]
    values = np.hstack(list(padded.reshape(2, blocks, BLOCK)))
    # Ranks less their block's mean, ties sharing theirs. Padding gets 0 and counts for nothing.
    above = values[:, :, None] > values[:, None, :]
    ranks = (above.sum(axis=2) - above.sum(axis=1)) / 2
    m, n = (~np.isnan(padded)).reshape(2, blocks, BLOCK).sum(axis=2)
    variance = (m * n / ((m + n) * (m + n - 1)) * (ranks**2).sum(axis=1)).sum()
    excess = ranks[:, :BLOCK].sum()
    p = 2 * ndtr(-max(abs(excess) - 0.5, 0) / sqrt(variance)) if variance else 1
    return float(p), float(2 * excess / (m * n).sum())


@dataclass(frozen=True)
class PairTest:
    first: str
    second: str
    p: float
    effect: float  # from -1 to 1; positive where the first arm's people gain more
    p_holm: float


def pairwise_tests(gains_by_arm: Mapping[str, ArrayLike]) -> list[PairTest]:
    """`rank_sum` of every two arms' gains per person. An arm of under two people is in no test."""
    pairs = list(combinations([arm for arm, own in gains_by_arm.items() if np.size(own) > 1], 2))
    tests = [rank_sum(gains_by_arm[first], gains_by_arm[second]) for first, second in pairs]
    return [
        PairTest(*pair, *test, p_holm or 0)
        for pair, test, p_holm in zip(pairs, tests, holm([p for p, _ in tests]), strict=True)
    ]


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's correction. A test that could not be made stays None, and is not counted."""
    made = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for smaller, (p, place) in enumerate(made):
        adjusted[place] = floor = min(max(floor, p * (len(made) - smaller)), 1.0)
    return adjusted


def kruskal_wallis(counts: ArrayLike) -> tuple[float, int, float] | None:
    """H, its degrees of freedom and p, from each arm's count of each answer on an ordered scale.

    None without two arms that answered, or if all the answers are the same.
    """
    table = np.asarray(counts, dtype=float)
    table = table[table.sum(axis=1) > 0]
    ties = table.sum(axis=0)
    if len(table) < 2 or np.count_nonzero(ties) < 2:
        return None
    ranks = ties.cumsum() - (ties + ties.sum()) / 2
    between = ((table @ ranks) ** 2 / table.sum(axis=1)).sum()
    h = float((ties.sum() - 1) * between / (ties @ ranks**2))
    return h, len(table) - 1, float(chdtrc(len(table) - 1, h))
