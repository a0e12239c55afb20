"""Findings as one HTML file that needs nothing else."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from analytics import charts


def standalone_page(title: str, findings: str, context: dict[str, Any]) -> str:
    """`findings` names the template, which the admin's page includes too."""

    def asset(name: str) -> str:
        return Path(str(finders.find(name))).read_text("utf-8")

    wrapper = {
        "title": title,
        "findings": findings,
        "style": asset("workbench.css") + asset("report.css"),
        "plotly": charts.library_source(),
        "script": asset("charts.js"),
    }
    return render_to_string("analytics/standalone.html", context | wrapper)
