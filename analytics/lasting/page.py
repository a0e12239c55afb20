"""A stored lasting effect as a page, as one self-contained file, and as files of tables."""

from datetime import timedelta
from typing import Any

from analytics.lasting import wording
from analytics.lasting.sheets import GROUPS, sheets_of
from analytics.reporting.figures import COLOURS, RULE, Figure, figure
from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from seeding.analysis.before_after import MEASURES

_LINES = {
    "seeded": {"color": COLOURS["hybrid"], "width": 2},
    "matched": {"color": COLOURS["opportunity-gap"], "width": 1.5},
    "unseeded": {"color": COLOURS["baseline"], "width": 1, "dash": "dot"},
}


def _describe(result: Result) -> dict[str, Any]:
    figures = {
        kind: _daily(result, kind)
        for kind in MEASURES
        if any(any(line) for line in result["series"].get(kind, {}).values())
    }
    return {
        "summary": wording.summarise(result),
        "shortfalls": wording.shortfalls(result),
        "anonymity": wording.anonymity(result),
        "figures": figures,
        "charts": {kind: MEASURES[kind] for kind in figures},
    }


def _daily(result: Result, kind: str) -> Figure:
    lines = result["series"][kind]
    # Where the average tag is far busier than the seeded, it would flatten the lines that matter.
    peaks = {group: max(filter(None, line), default=0) for group, line in lines.items()}
    dwarfs = peaks["unseeded"] > 3 * max(peaks["seeded"], peaks["matched"]) > 0
    traces = [
        {"x": result["days"], "y": lines[group], "name": label, "mode": "lines"}
        | {
            "line": _LINES[group],
            "visible": "legendonly" if group == "unseeded" and dwarfs else True,
        }
        for group, label in GROUPS.items()
        if any(value is not None for value in lines[group])
    ]
    upright = {"yref": "paper", "y0": 0, "y1": 1}
    shapes: list[dict[str, Any]] = [
        upright
        | {"type": "line", "x0": result[at], "x1": result[at], "line": {"color": RULE, "width": 1}}
        for at in ("opened", "published")
    ]
    shapes += [
        upright
        | {"type": "rect", "x0": str(start), "x1": str(start + timedelta(one["days"] - 1))}
        | {"fillcolor": RULE, "opacity": 0.12, "line": {"width": 0}, "layer": "below"}
        for one in wording.main_findings(result)
        if one["measure"] == kind
        for start in wording.windows_of(result, one["days"])[:2]
    ]
    labels = [
        {"x": result[at], "text": at.capitalize(), "xanchor": side, "showarrow": False}
        | {"yref": "paper", "y": 1, "yanchor": "bottom", "font": {"size": 11}}
        for at, side in (("opened", "right"), ("published", "left"))
    ]
    y = {"title": f"{MEASURES[kind]} a day, per tag", "rangemode": "tozero"}
    extras = {"shapes": shapes, "annotations": labels, "showlegend": True, "hovermode": "x"}
    drawn = figure(result, traces, {"type": "date"}, y, **extras)
    drawn["layout"]["margin"]["t"] += 16
    return drawn


PRESENTATION = Presentation(
    "Lasting effect of {study}", "analytics/lasting/findings.html", _describe, sheets_of
)
