"""A simulation's or a plan's figure."""

from typing import Any

from analytics.chart_style import AXIS, COLOURS, RULE, Figure, frame
from analytics.planning.wording import arms, pair_label


def figure(result: dict[str, Any], note: str) -> Figure:
    traces, layout = _power(result) if "pairs" in result else _gains(result)
    return {"data": traces, "layout": frame(note) | layout}


def _gains(result: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    boxes = [
        {
            "type": "box",
            "x": arm["gains"],
            "name": arm["label"],
            "boxpoints": "all",
            "jitter": 0.6,
            "pointpos": 0,
            "marker": {"color": COLOURS[arm["strategy"]]},
            "hoveron": "points",
            "hovertemplate": "%{x:+.4f} bits<extra></extra>",
        }
        for arm in arms(result)
    ]
    return boxes, {
        "height": 380,
        "showlegend": False,
        "xaxis": AXIS | {"title": {"text": "Gain of one run, bits"}},
        "yaxis": AXIS | {"autorange": "reversed"},
    }


def _power(result: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """A line has one arm's colour, and its dots the other's."""
    lines = [
        {
            "x": result["invitations"],
            "y": pair["power"],
            "name": pair_label(pair),
            "mode": "lines+markers",
            "line": {"color": COLOURS[pair["first"]]},
            "marker": {"color": COLOURS[pair["second"]], "size": 8},
            "hovertemplate": "%{x:,} invitations: %{y:.0%}",
        }
        for pair in result["pairs"]
    ]
    wanted = result["design"]["power"]
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": wanted, "y1": wanted}
    return lines, {
        "height": 520,
        "legend": {"orientation": "h", "y": -0.2},
        "shapes": [rule | {"line": {"color": RULE, "dash": "dot", "width": 1}}],
        "xaxis": AXIS
        | {"title": {"text": "Invitations"}, "type": "log", "tickvals": result["invitations"]},
        "yaxis": AXIS | {"title": {"text": "Power"}, "tickformat": ".0%", "range": [-0.03, 1.03]},
    }
