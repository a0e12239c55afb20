"""A simulation's or a plan's figure."""

from typing import Any

from analytics.planning.wording import pair_label
from analytics.reporting.figures import AXIS, COLOURS, Figure, frame
from analytics.reporting.tables import arms_of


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
        for arm in arms_of(result)
    ]
    return boxes, {
        "height": 380,
        "showlegend": False,
        "xaxis": AXIS | {"title": {"text": "Gain of one run, bits"}},
        "yaxis": AXIS | {"autorange": "reversed"},
    }


def _power(result: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    pairs = result["pairs"]
    grid = {
        "type": "heatmap",
        "x": [f"{count:,}" for count in result["invitations"]],
        "y": [pair_label(pair).replace(" and ", " and<br>") for pair in pairs],
        "z": [[round(100 * power) for power in pair["power"]] for pair in pairs],
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[0, "#eef2f0"], [1, "#15764a"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z}",
        "hovertemplate": "%{x} invitations: %{z}%<extra></extra>",
    }
    bare = AXIS | {"type": "category", "showgrid": False, "ticks": ""}
    return [grid], {
        "height": 140 + 36 * len(pairs),
        "xaxis": bare | {"title": {"text": "Invitations"}},
        "yaxis": bare | {"autorange": "reversed", "tickfont": {"size": 11}},
    }
