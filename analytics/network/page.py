"""The stored network report as a page, in the admin or as one file."""

from typing import Any

from analytics.network import wording
from analytics.network.figures import figures_of
from analytics.network.sheets import sheets_of
from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from seeding.gardening.proposals import STANDS_OUT


def _describe(result: Result) -> dict[str, Any]:
    figures = figures_of(result)
    laws = [
        {
            "figure": name if name in figures else "",
            "title": law.title,
            "finding": wording.finding(result, name),
            "meaning": law.meaning.format(result["noun"]),
        }
        for name, law in wording.LAWS.items()
    ]
    return {
        "laws": laws,
        "shortcuts": wording.shortcuts(result),
        "model_finding": wording.model_finding(result),
        "standing_out": sum(one["score"] >= STANDS_OUT for one in result["suspect_details"]),
        "figures": figures,
    }


PRESENTATION = Presentation(
    "The tag network of {dataset}", "analytics/network/findings.html", _describe, sheets_of
)
