"""The lasting effect of seeding some tags: the paper's Table 5, with matched tags beside it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding import tag_scores
from seeding.analysis.before_after import (
    MEASURES,
    Windows,
    contrast,
    count_in,
    days_of,
    match,
    totals,
)
from seeding.analysis.inference import holm
from seeding.candidates import Candidates
from seeding.event_log import KINDS
from seeding.folksonomy import NO_MEMBER, positions
from seeding.usage import Usage

LENGTHS = (7, 14, 28, 68)  # days; the last is the paper's
LONGEST_SILENCE = 14  # days without any event, beyond which a log is taken to have stopped
# The paper's Table 5: the change for seeded tags, and for unseeded.
PAPER = {
    "click": (0.1561, 0.1485),
    "search": (0.1461, 0.1269),
    "application": (0.3621, 0.3182),
    "view": (0.7342, 0.3546),
}
Days = NDArray[np.datetime64]
Finding = dict[str, Any]

# What a contrast loses when something besides seeding differed between its windows.
UNTESTED = dict.fromkeys(("effect", "interval", "p", "chi_squared_p"))


def logged_days(events: pd.DataFrame, today: date) -> dict[str, Days]:
    """For each measure, the finished days on which its log was being kept."""
    applied = events["kind"] == "application"
    usage, applications = (_unbroken(events["day"][rows], today) for rows in (~applied, applied))
    return {kind: applications if kind == "application" else usage for kind in MEASURES}


def _unbroken(times: pd.Series, today: date) -> Days:
    days = np.unique(times.unique().to_numpy("M8[D]"))
    runs = np.split(days, np.flatnonzero(np.diff(days).astype(int) > LONGEST_SILENCE + 1) + 1)
    filled = np.concatenate([np.arange(run[0], run[-1] + 1) if len(run) else run for run in runs])
    return filled[filled < np.datetime64(today)]


def days_missing(logged: Days, windows: Windows) -> list[int]:
    """From the earlier window, and from the later."""
    wanted = (np.datetime64(start) + np.arange(windows.days) for start in windows[:2])
    return [int((~np.isin(days, logged)).sum()) for days in wanted]


def lasting_effect(
    events: pd.DataFrame,
    seeded: Sequence[str],
    unseeded: Sequence[str],
    all_windows: Sequence[Windows],
    logged: dict[str, Days],
    rng: np.random.Generator,
    confounded: Collection[Windows] = (),
) -> list[Finding]:
    """A finding for each measure and pair of windows. Prompted events do not count.

    Each measure's longest complete windows are its `main` ones, and have `p_holm`, corrected for
    the number of measures. `confounded` windows give counts alone, and are main only for lack of
    others.
    """
    tags, size = [*seeded, *unseeded], len(seeded)
    findings, main, sound = [], {}, set()
    opened = all_windows[0].before + timedelta(all_windows[0].days)
    events = events[~events["prompted"]]
    all_use = totals(events, tags, None, opened)
    for kind in MEASURES:
        own = events[events["kind"] == kind]
        for windows in sorted(all_windows, key=lambda windows: windows.days):
            missing = days_missing(logged[kind], windows)
            finding: Finding = {"measure": kind, "days": windows.days, "days_missing": missing}
            finding |= {"main": False, "unseeded": None, "matched": None, "p_holm": None}
            findings.append(finding)
            if any(missing):
                continue
            counts = count_in(own, tags, windows)
            # A strategy sees all earlier usage. Tags alike only in the window would drift apart.
            older = totals(own, tags, None, windows.before)
            earlier = np.column_stack([counts[:, 0], older, all_use])
            matches = match(earlier[:size], earlier[size:], rng)
            finding["unseeded"] = asdict(contrast(counts[:size], counts[size:], rng))
            finding["matched"] = asdict(contrast(counts[:size], counts[size:][matches], rng))
            finding["matches"] = [unseeded[place] for place in matches.ravel().tolist()]
            if windows in confounded:
                finding["unseeded"] |= UNTESTED
                finding["matched"] |= UNTESTED
            else:
                sound.add(kind)
            if windows not in confounded or kind not in sound:
                main[kind] = finding
    corrected = holm([finding["matched"]["p"] for finding in main.values()])
    for finding, p in zip(main.values(), corrected, strict=True):
        finding |= {"main": True, "p_holm": p}
    return findings


def daily_series(
    events: pd.DataFrame, groups: Mapping[str, Sequence[str]], days: Days, logged: Days
) -> dict[str, list[float | None]]:
    """Events a day for the average tag of each group; None while there was no log."""
    known, series = np.isin(days, logged), {}
    for name, tags in groups.items():
        own = events[events["key"].isin(tags)]
        sums = own.groupby("day")["count"].sum().reindex(pd.DatetimeIndex(days), fill_value=0)
        series[name] = [
            round(total / len(tags), 5) if kept and tags else None
            for total, kept in zip(sums.tolist(), known, strict=True)
        ]
    return series


def scores_in(
    candidates: Candidates, events: pd.DataFrame, applications: pd.DataFrame, start: date, days: int
) -> dict[str, NDArray[np.float64]]:
    """Each tag's Opportunity Gap, from a window's usage, and its Potential at the window's end.

    Every application made by then counts, since members saw them all.
    """
    end, folksonomy = start + timedelta(days), candidates.folksonomy
    made = applications[~(days_of(applications["time"]) >= np.datetime64(end))]
    (spelling, spellings), (place, ids) = pd.factorize(made["tag"]), pd.factorize(made["item"])
    tag = folksonomy.tag_positions(spellings)[spelling].astype(np.int32)
    item = positions(ids, folksonomy.items)[place].astype(np.int32)
    known = (tag >= 0) & (item >= 0)
    then = replace(
        folksonomy,
        tag=tag[known],
        item=item[known],
        member=np.full(known.sum(), NO_MEMBER, np.int32),
        time=np.full(known.sum(), "NaT", "M8[s]"),
    )
    views, clicks, searches, ups, downs = (
        totals(events[events["kind"] == kind], folksonomy.keys, start, end) for kind in KINDS
    )
    usage = Usage(views, clicks, searches, ups, downs)
    corpus = replace(candidates.corpus, folksonomy=then, usage=usage)
    # As among candidates: the formula inflates a once-applied tag about a millionfold.
    enough = then.tag_applications >= max(candidates.protocol.min_applications, 2)
    gap = np.where(enough, tag_scores.opportunity_gap(usage, then.tag_applications), np.nan)
    scored = Candidates(corpus, candidates.genome, candidates.protocol)
    return {"opportunity_gap": gap, "potential": scored.potential}


def score_change(before: NDArray[np.float64], after: NDArray[np.float64]) -> dict[str, Any]:
    """Among the tags whose score is defined both times."""
    defined = ~np.isnan(before + after)
    before, after = before[defined], after[defined]
    return {
        "tags": len(before),
        "before": float(np.median(before)) if len(before) else None,
        "after": float(np.median(after)) if len(before) else None,
        "fell": int((after < before).sum()),
        "rose": int((after > before).sum()),
    }
