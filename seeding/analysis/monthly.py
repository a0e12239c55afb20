"""Entropies month by month (Kumar et al., Figures 1 to 4), and a gain expressed in months."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.folksonomy import Folksonomy
from seeding.information import xlogx

# Bits that are rounding error: two ways to sum the same counts differ by far less.
TOLERANCE = 1e-9
_STRAY_GAP, _STRAY_SHARE, _IMPOSSIBLE_GAP = 12, 0.01, 30 * 12
_UNDEFINED = {
    "no times": "The data has no times, so a gain cannot be expressed in months.",
    "no gain": "Efficiency did not rise, so no months were recovered.",
    "no decline": "Efficiency had not declined, so there were no months to recover.",
    "above the peak": "The new efficiency is above that of every earlier month.",
}


def monthly_series(folksonomy: Folksonomy) -> pd.DataFrame:
    """The log as it stood at the end of each calendar month (UTC), quiet ones included.

    The index is a PeriodIndex. Entropies are cumulative, in bits; `new_tags`, `new_items` and
    `applications` are that month's. Applications with no time, or a stray one, are taken to be
    there before the first month, so the last row has the whole data set's entropies. Without
    any times there are no rows.
    """
    months, step = _steps(folksonomy.time)
    steps = len(months) + 1
    tag, item = folksonomy.tag.astype(np.int64), folksonomy.item.astype(np.int64)
    applications = np.bincount(step, minlength=steps)
    total = applications.cumsum()[1:]

    def entropy_and_new(cell: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        # H = log2 N - sum f(n) / N, and a month changes f(n) only for the cells that it touches.
        touched, added = np.unique(cell * steps + step, return_counts=True)
        cells, when = np.divmod(touched, steps)
        first = np.diff(cells, prepend=-1) > 0
        running = added.cumsum() - added
        before = running - np.maximum.accumulate(running * first)
        change = np.bincount(when, xlogx(before + added) - xlogx(before), minlength=steps)
        entropy = np.log2(total) - change.cumsum()[1:] / total
        return entropy, np.bincount(when[first], minlength=steps)[1:]

    (tags, new_tags), (items, new_items) = entropy_and_new(tag), entropy_and_new(item)
    joint, _ = entropy_and_new(tag * len(folksonomy.items) + item)
    bits = {
        "tag_entropy": tags,
        "item_entropy": items,
        "item_given_tag": joint - tags,
        "tag_given_item": joint - items,
        "efficiency": tags + items - joint,
    }
    counts = {"new_tags": new_tags, "new_items": new_items, "applications": applications[1:]}
    index = pd.PeriodIndex.from_ordinals(months, freq="M", name="month")
    return pd.DataFrame(bits, index=index).clip(lower=0).assign(**counts)


def _steps(time: NDArray[np.datetime64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The months since 1970 to cover, and each application's place in them from 1, or 0."""
    month = time.astype("datetime64[M]").astype(np.int64)
    dated = month[~np.isnat(time)]
    if not len(dated):
        return dated, np.zeros(len(time), np.int64)
    first, last = _span(dated)
    step = np.where((month >= first) & (month <= last), month.clip(first) - first + 1, 0)
    return np.arange(first, last + 1), step


def _span(dated: NDArray[np.int64]) -> tuple[int, int]:
    """The first and last month, without strays.

    Strays are what lies beyond a silence of over a year if that is one application or at most 1%
    of them, and whatever lies beyond a silence of over 30 years.
    """
    months, counts = np.unique(dated, return_counts=True)
    gap, earlier = np.diff(months) - 1, counts.cumsum()[:-1]
    fewer = np.minimum(earlier, len(dated) - earlier)
    few = fewer <= max(1, _STRAY_SHARE * len(dated))
    cut = (gap > _IMPOSSIBLE_GAP) | ((gap > _STRAY_GAP) & few)
    leading = earlier < len(dated) - earlier
    first = months[1:][cut & leading].max(initial=months[0])
    return int(first), int(months[:-1][cut & ~leading].min(initial=months[-1]))


@dataclass(frozen=True)
class Recovery:
    """Either `months` and `month`, or the `reason` why there are none."""

    months: float | None = None
    month: str | None = None  # the last to end at or above the level, as "2010-03"
    reason: Literal["no times", "no gain", "no decline", "above the peak"] | None = None

    @property
    def sentence(self) -> str:
        if self.reason:
            return _UNDEFINED[self.reason]
        ago = "under a month" if (self.months or 0) < 1 else f"{self.months:.1f} months"
        return f"Efficiency last stood at this level {ago} before the end of the data."


def months_recovered(series: pd.DataFrame, level: float) -> Recovery:
    """How long before its end the series last stood at an efficiency of `level`.

    The curve is straight between month ends, or the slightest gain would count as a whole month.
    """
    if series.empty:
        return Recovery(reason="no times")
    efficiency = series["efficiency"].to_numpy()
    if not level > efficiency[-1] + TOLERANCE:
        return Recovery(reason="no gain")
    if efficiency.max() <= efficiency[-1] + TOLERANCE:
        return Recovery(reason="no decline")
    reached = np.flatnonzero(efficiency >= level - TOLERANCE)
    if not len(reached):
        return Recovery(reason="above the peak")
    at = reached[-1]
    part = max(efficiency[at] - level, 0) / (efficiency[at] - efficiency[at + 1])
    return Recovery(float(len(efficiency) - 1 - at - part), str(series.index[at]))
