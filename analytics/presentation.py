"""A stored analysis as a page, in the admin or as one file that needs nothing else."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from analytics import charts, tables
from analytics.models import Analysis


def page_context(analysis: Analysis) -> dict[str, Any]:
    result = analysis.result
    return {
        "analysis": analysis,
        "result": result,
        "gain": tables.number(result["gain"], "+.4f"),
        "any_loss": any((arm["gain"] or 0) < 0 for arm in result["conditions"].values()),
        "tables": tables.condition_tables(result),
        "figures": charts.study_figures(result) if result["gain"] is not None else {},
        "notes": tables.notes(result),
    }


def standalone_html(analysis: Analysis) -> str:
    def asset(name: str) -> str:
        return Path(str(finders.find(name))).read_text("utf-8")

    assets = {
        "style": asset("workbench.css"),
        "plotly": charts.library_source(),
        "script": asset("charts.js"),
    }
    return render_to_string("analytics/standalone.html", page_context(analysis) | assets)
