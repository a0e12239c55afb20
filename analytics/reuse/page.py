"""The stored evidence as a page, in the admin or as one file."""

from typing import Any

from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from analytics.reuse import wording
from analytics.reuse.figures import figures_of
from analytics.reuse.sheets import sheets_of


def findings(result: Result) -> dict[str, str]:
    """By topic, what the data shows."""
    if obstacle := wording.reuse_obstacle(result):
        said = {"reuse": obstacle}
    else:
        said = {name: " ".join(wording.factor_sentences(result, name)) for name in wording.FACTORS}
    windows = " ".join(wording.window_sentences(result))
    return said | {"breadth": wording.breadth_sentence(result), "windows": windows}


def _describe(result: Result) -> dict[str, Any]:
    said, figures = findings(result), figures_of(result)
    factors = [
        {"name": name, "title": title, "finding": said[name]}
        | ({"note": wording.factor_note(result, name)} if name in figures else {})
        for name, title in wording.FACTORS.items()
        if name in said
    ]
    return {"said": said, "factors": factors, "figures": figures}


PRESENTATION = Presentation(
    "Tagging habits in {dataset}", "analytics/reuse/findings.html", _describe, sheets_of
)
