"""Figures with a row for each arm."""

from collections.abc import Sequence

from analytics.reporting.figures import COLOURS, Figure, Trace, error_bars, figure, rows
from analytics.reporting.tables import Arm, Result


def by_arm(
    result: Result, arms: Sequence[Arm], traces: list[Trace], x: Trace, needs: str, absent: str
) -> Figure:
    """A row for each arm. One that lacks `needs` says so, and is not drawn at zero."""
    words = [
        {"y": row, "x": 0.5, "xref": "paper", "text": absent, "showarrow": False}
        for row, arm in enumerate(arms)
        if arm[needs] in (None, [])
    ]
    return figure(result, traces, x, rows([arm["label"] for arm in arms]), annotations=words)


def bars(result: Result, arms: list[Arm], interval: str, title: str, absent: str) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(arms))),
        "x": [arm["gain"] for arm in arms],
        "width": 0.6,
        "marker": {"color": [COLOURS[arm["strategy"]] for arm in arms]},
        "error_x": error_bars((arm["gain"], arm[interval]) for arm in arms),
        "hovertemplate": "%{x:+.5f} bits<extra></extra>",
    }
    return by_arm(result, arms, [bars], {"title": title}, "gain", absent)
