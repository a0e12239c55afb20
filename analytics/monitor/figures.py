"""The monitor's figures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from analytics.reporting.figures import (
    ACCENT,
    AXIS,
    COLOURS,
    RULE,
    Figure,
    count_ticks,
    error_bars,
    frame,
)
from seeding.strategies import STRATEGY_LABELS


def responses(times: Sequence[datetime], totals: Mapping[str, list[int]], note: str) -> Figure:
    # Plotly knows no time zones, so it is given the wall clock.
    clock = [f"{time:%Y-%m-%d %H:%M}" for time in times]
    lines = [
        {"x": clock, "y": counts, "name": label, "mode": "lines", "line": {"color": colour}}
        for (label, counts), colour in zip(totals.items(), (RULE, ACCENT), strict=True)
    ]
    return _live(lines, {"nticks": 6}, _people_axis(max(map(max, totals.values()))), note)


def dropout(stopped: Mapping[str, Counter[int]], pages: int, note: str) -> Figure:
    bars = [
        {
            "type": "bar",
            "x": sorted(counts),
            "y": [counts[page] for page in sorted(counts)],
            "width": 0.7,
            "name": STRATEGY_LABELS[strategy],
            "marker": {"color": COLOURS[strategy]},
        }
        for strategy, counts in stopped.items()
    ]
    most = max(sum(stopped.values(), Counter[int]()).values())
    return _live(bars, _page_axis(pages), _people_axis(most), note)


def page_times(quartiles: Mapping[int, list[float]], pages: int, note: str) -> Figure:
    spreads = [(middle, (low, high)) for low, middle, high in quartiles.values()]
    medians = {
        "x": list(quartiles),
        "y": [middle for _, middle, _ in quartiles.values()],
        "error_y": error_bars(spreads, color=RULE, width=0),
        "mode": "markers",
        "marker": {"color": ACCENT, "size": 8},
        "showlegend": False,
        "hovertemplate": "%{y:.1f} s<extra></extra>",
    }
    return _live([medians], _page_axis(pages), {"title": {"text": "Seconds"}}, note)


def _page_axis(pages: int) -> dict[str, Any]:
    ticks = {"range": [0.5, pages + 0.5], "dtick": 1 + pages // 12, "showgrid": False}
    return ticks | {"title": {"text": "Page", "standoff": 6}}


def _people_axis(most: int) -> dict[str, Any]:
    return {"title": {"text": "People"}} | count_ticks(most)


def _live(traces: list[Any], x: dict[str, Any], y: dict[str, Any], note: str) -> Figure:
    layout = {
        "height": 300,
        "barmode": "stack",
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": "#fff", "font": {"color": "#18201c"}},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "traceorder": "normal"},
        "xaxis": AXIS | x,
        "yaxis": AXIS | y | {"rangemode": "tozero", "ticklabelstandoff": 6},
    }
    return {"data": traces, "layout": frame(note) | layout}
