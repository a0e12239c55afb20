"""A stored evaluation as a page, in the admin or as one file."""

from typing import Any

from analytics.recommenders.figures import CURVES_SHOWN, figures_of
from analytics.recommenders.sheets import SHEETS, all_sheets
from analytics.recommenders.wording import COMPARISONS, if_accepted, split_sentences, verdict
from analytics.reporting.figures import Figure
from analytics.reporting.presentation import Link, Presentation, admin_link
from analytics.reporting.tables import Result


def _describe(result: Result) -> dict[str, Any]:
    parts = []
    figures: dict[str, Figure] = {}
    for comparison in result["comparisons"]:
        name = comparison["name"]
        title, task = COMPARISONS[name]
        words = {"name": name, "title": title, "task": task, "verdict": verdict(comparison)}
        words["if_accepted"] = if_accepted(comparison)
        parts.append(words | {"more_curves": len(comparison["rows"]) > CURVES_SHOWN})
        figures |= figures_of(result, comparison)
    return {"split": split_sentences(result), "parts": parts, "figures": figures}


class _InParts(Presentation):
    """Each comparison's tables stand beside its words."""

    def context(self, result: Result, link: Link = admin_link) -> dict[str, Any]:
        context = super().context(result, link)
        for part in context["parts"]:
            part |= {key: context["tables"][f"{part['name']}_{key}"] for key in SHEETS}
        return context


PRESENTATION = _InParts(
    "Recommenders on {dataset}", "analytics/recommenders/findings.html", _describe, all_sheets
)
