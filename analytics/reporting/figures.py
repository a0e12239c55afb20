"""What all figures share. They are plain dicts, as Plotly's own classes are slow to load."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle
from typing import Any

from analytics.reporting.tables import Result, basis_parts
from seeding.phrases import one_line
from seeding.strategies import STRATEGIES

# Okabe and Ito's palette, which people with any colour vision can tell apart.
_PALETTE = ("#999999", "#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#F0E442")
COLOURS = dict(zip(STRATEGIES, cycle(_PALETTE)))
RULE, ACCENT = "#8a938f", "#2a9d68"
_GRID = "rgba(138, 147, 143, 0.2)"
AXIS = {"automargin": True, "gridcolor": _GRID, "zerolinecolor": RULE, "fixedrange": True}
LEGEND = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0}
Figure = dict[str, Any]
Trace = dict[str, Any]


def plain(text: str) -> str:
    """Users' words as a label. Plotly would read their HTML, and fill in any `%{...}`."""
    return escape(one_line(text), quote=False).replace("%{", "&#37;{")


def frame(note: str) -> dict[str, Any]:
    return {
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": RULE, "activecolor": RULE},
        "margin": {"l": 8, "r": 12, "t": 44 if note else 12, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "title": {"text": note, "font": {"size": 11}, "x": 0, "y": 0.96, "xanchor": "left"},
    }


def caption(result: Result) -> str:
    """Drawn inside each figure, so that a downloaded image still says what it rests on."""
    parts = basis_parts(result)
    lines = [", ".join(parts[start : start + 2]) for start in range(0, len(parts), 2)]
    return ",<br>".join(lines).capitalize()


def figure(result: Result, traces: list[Trace], x: Trace, y: Trace, **layout: Any) -> Figure:
    def axis(options: Trace) -> Trace:
        title = {"text": options.get("title", ""), "standoff": 10}
        return AXIS | {"exponentformat": "none", "nticks": 6} | options | {"title": title}

    defaults = {"height": 340, "showlegend": False, "legend": LEGEND, "hovermode": "closest"}
    axes = {"xaxis": axis(x), "yaxis": axis(y)}
    around = frame(note := caption(result))
    around["margin"]["t"] += 8 * note.count("<br>")
    return {"data": traces, "layout": around | defaults | axes | layout}


def error_bars(estimates: Iterable[tuple[float, Sequence[float] | None]], **style: Any) -> Trace:
    """Each value comes with its interval, if it has one. Plotly wants the distances to its ends."""
    below, above = [], []
    for value, ends in estimates:
        below.append(abs(value - ends[0]) if ends else None)
        above.append(abs(ends[1] - value) if ends else None)
    return {"array": above, "arrayminus": below, "thickness": 1.5} | style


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


def plot(
    traces: list[Any], x: dict[str, Any], y: dict[str, Any], provenance: list[Any], **extra: Any
) -> Figure:
    note = caption({"provenance": provenance})
    layout = {
        "height": 340,
        "hoverlabel": {"bgcolor": "#fff", "font": {"color": "#18201c"}},
        "legend": {"orientation": "h", "yref": "container", "y": 0},
        "xaxis": AXIS | x,
        "yaxis": AXIS | {"ticklabelstandoff": 6} | y,
    }
    return {"data": traces, "layout": frame(note) | layout | extra}


def axis_title(text: str) -> dict[str, Any]:
    return {"title": {"text": text, "standoff": 8}}


def count_ticks(most: float) -> Trace:
    """For an axis of whole numbers, which Plotly would give fractional ticks if they are few."""
    return {"tickformat": ",d", "dtick": 1 if most < 6 else None}
