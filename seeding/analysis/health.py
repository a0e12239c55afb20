"""What a tag log's history and long tail show (Kumar et al., section 4)."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.analysis.monthly import TOLERANCE, monthly_series
from seeding.folksonomy import NO_MEMBER, Folksonomy

# The paper watched 24 months. The rest are our conventions, and docs/method.md states them.
WINDOW = 24
MIN_MONTHS, MIN_RECENT_MONTHS, MIN_RECENT_APPLICATIONS = 6, 3, 100
FLAT_BITS = 0.02
STEP_SHARE = 2 / 3
SEED = 0


def long_tail(folksonomy: Folksonomy) -> dict[str, Any]:
    """The share of applications that the most used tags hold; the top is 1%, or one tag."""
    counts = np.sort(folksonomy.tag_applications)[::-1]
    held = counts.cumsum() / counts.sum()
    top = max(1, round(len(counts) / 100))
    ranks = np.union1d(np.geomspace(1, len(counts), 120).round().astype(int), [top])
    return {
        "top_tags": top,
        "top_tag_share": top / len(counts),
        "top_application_share": float(held[top - 1]),
        "once_share": float((counts == 1).mean()),
        "tag_shares": (ranks / len(counts)).tolist(),
        "application_shares": held[ranks - 1].tolist(),
    }


def shuffled_efficiency(folksonomy: Folksonomy) -> NDArray[np.float64]:
    """Each month's mean efficiency when the applications are dealt to the dates at random.

    Efficiency counted from a log depends on its size. This is the curve of a log that grew as
    this one did, while what people tagged, and with what, never changed.
    """
    rng, dated = np.random.default_rng(SEED), np.flatnonzero(~np.isnat(folksonomy.time))
    curves = []
    # A large log's shuffles hardly differ.
    for _ in range(np.clip(3_000_000 // len(folksonomy), 2, 30)):
        time = np.array(folksonomy.time)
        time[dated] = rng.permutation(time[dated])
        curves.append(monthly_series(replace(folksonomy, time=time))["efficiency"])
    return np.mean(curves, axis=0)


def recent_trend(
    folksonomy: Folksonomy, series: pd.DataFrame, shuffled: NDArray[np.float64]
) -> dict[str, Any]:
    """How efficiency moved lately: a `kind`, and the figures behind it.

    Lately is the last 24 months or, to leave a young site's first growth out, the later half.
    """
    active = series["applications"] > 0
    if active.sum() < MIN_MONTHS:
        return {"kind": "short" if len(series) else "timeless", "active_months": int(active.sum())}
    window = min(WINDOW, len(series) // 2)
    recent, earlier = series.iloc[-window:], series.iloc[-2 * window : -window]
    start, end = earlier.iloc[-1], recent.iloc[-1]
    trend: dict[str, Any] = {
        "months": window,
        "since": str(earlier.index[-1]),
        "until": str(recent.index[-1]),
        "active_months": int(active.iloc[-window:].sum()),
        "applications": int(recent["applications"].sum()),
    }
    if trend["active_months"] < MIN_RECENT_MONTHS or (
        trend["applications"] < MIN_RECENT_APPLICATIONS
    ):
        return trend | {"kind": "quiet"}

    efficiency = series["efficiency"]
    moves = efficiency.diff().iloc[-window:]
    change = float(end["efficiency"] - start["efficiency"])
    largest = (moves * np.sign(change)).idxmax()
    if abs(change) < FLAT_BITS:
        kind = "flat"
    elif moves[largest] / change >= STEP_SHARE:
        kind = "jumped" if change > 0 else "dropped"
    else:
        kind = "rising" if change > 0 else "declining"
    return trend | {
        "kind": kind,
        "change": change,
        "shuffled_change": float(shuffled[-1] - shuffled[-1 - window]),
        "item_entropy_change": float(end["item_entropy"] - start["item_entropy"]),
        "item_given_tag_change": float(end["item_given_tag"] - start["item_given_tag"]),
        "falls": int((moves < -TOLERANCE).sum()),
        "rises": int((moves > TOLERANCE).sum()),
        "last_months": (last := min(6, window // 2)),
        "last_change": float(moves.iloc[-last:].sum()),
        "largest_month": str(largest),
        "largest_change": float(moves[largest]),
        "largest_member_share": _busiest_member_share(folksonomy, str(largest)),
        # Over the paper's span, whatever the window, so that the choice hides nothing.
        "two_year_change": _change(efficiency, WINDOW),
        "peak_month": str(efficiency.idxmax()),
        "below_peak": float(efficiency.max() - end["efficiency"]),
        "new_tags": int(recent["new_tags"].sum()),
        "earlier_new_tags": int(earlier["new_tags"].sum()),
        "earlier_applications": int(earlier["applications"].sum()),
    }


def _change(efficiency: pd.Series, months: int) -> float | None:
    reaches = len(efficiency) > months
    return float(efficiency.iloc[-1] - efficiency.iloc[-1 - months]) if reaches else None


def _busiest_member_share(folksonomy: Folksonomy, month: str) -> float:
    members = folksonomy.member[folksonomy.time.astype("datetime64[M]") == np.datetime64(month)]
    known = members[members != NO_MEMBER]
    return float(np.bincount(known).max() / len(members)) if len(known) else 0.0
