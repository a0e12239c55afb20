"""A stored lasting effect as a page, as one self-contained file, and as files of tables."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from analytics import presentation, summary
from analytics.chart_style import COLOURS, RULE, Figure
from analytics.charts.layout import figure
from analytics.lasting import wording
from analytics.lasting.tables import GROUPS, lasting_tables
from analytics.standalone import standalone_page
from analytics.tables import Result
from analytics.tables.files import FORMATS
from seeding.analysis.before_after import MEASURES

_LINES = {
    "seeded": {"color": COLOURS["hybrid"], "width": 2},
    "matched": {"color": COLOURS["opportunity-gap"], "width": 1.5},
    "unseeded": {"color": COLOURS["baseline"], "width": 1, "dash": "dot"},
}


def page_context(result: Result, link: Callable[[str], str]) -> dict[str, Any]:
    """`link` gives the address of a table's file from its name."""
    sheets = lasting_tables(result)
    figures = {
        kind: _daily(result, kind)
        for kind in MEASURES
        if any(any(line) for line in result["series"].get(kind, {}).values())
    }
    return {
        "result": result,
        "summary": wording.summarise(result),
        "shortfalls": wording.shortfalls(result),
        "anonymity": wording.anonymity(result),
        "tables": {name: presentation.shown(name, sheet, link) for name, sheet in sheets.items()},
        "figures": figures,
        "charts": {kind: MEASURES[kind] for kind in figures},
    }


def table_files(result: Result) -> dict[str, str]:
    basis = summary.basis(result | {"finished_only": False})
    return {
        f"{name}.{ending}": write(sheet, basis)
        for name, sheet in lasting_tables(result).items()
        for ending, write in FORMATS.items()
    }


def lasting_html(result: Result) -> str:
    files = table_files(result)
    context = page_context(result, presentation.embedding(files))
    title = f"Lasting effect of {result['study']}"
    return standalone_page(title, "analytics/lasting/findings.html", context | {"embedded": True})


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
