"""The frames that a study's figures are drawn in."""

from collections.abc import Sequence
from typing import Any

from analytics.chart_style import AXIS, Figure, caption, frame
from analytics.tables import Arm, Result

Trace = dict[str, Any]
LEGEND = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0}


def figure(result: Result, traces: list[Trace], x: Trace, y: Trace, **layout: Any) -> Figure:
    def axis(options: Trace) -> Trace:
        title = {"text": options.get("title", ""), "standoff": 10}
        return AXIS | {"exponentformat": "none", "nticks": 6} | options | {"title": title}

    defaults = {"height": 340, "showlegend": False, "legend": LEGEND, "hovermode": "closest"}
    axes = {"xaxis": axis(x), "yaxis": axis(y)}
    around = frame(note := caption(result))
    around["margin"]["t"] += 8 * note.count("<br>")
    return {"data": traces, "layout": around | defaults | axes | layout}


def rows(labels: Sequence[str]) -> Trace:
    """An axis with a row for each label, the first on top. Traces give the row's number."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": list(labels),
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "ticklabelstandoff": 6,
    }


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
