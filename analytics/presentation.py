"""A stored analysis as a page, in the admin or as one file that needs nothing else."""

from typing import Any

from analytics import charts, tables
from analytics.models import Analysis
from analytics.standalone import standalone_page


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
    title = f"Results of {analysis.result['study']}"
    return standalone_page(title, "analytics/findings.html", page_context(analysis))
