"""A stored health report as a page, in the admin or as one file."""

from typing import Any

from analytics.health.figures import figures_of, first_drawn
from analytics.health.wording import tail_sentence, verdict_on
from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result, Table

BITS = {
    "tag_entropy": "Tag entropy, H(T)",
    "item_entropy": "Item entropy, H(M)",
    "item_given_tag": "H(M|T)",
    "tag_given_item": "H(T|M)",
    "efficiency": "Efficiency, I(T;M)",
}
_COUNTS = {"applications": "Applications", "new_tags": "New tags", "new_items": "New items"}


def _describe(result: Result) -> dict[str, Any]:
    series = result["series"]
    rows = [
        [month, *(f"{series[key][n]:,}" for key in _COUNTS), *(f"{series[k][n]:.4f}" for k in BITS)]
        for n, month in enumerate(series["month"])
    ]
    return {
        "verdict": verdict_on(result),
        "tail": tail_sentence(result),
        "top_share": f"{result['long_tail']['top_application_share']:.2%}",
        "top_tags": f"{result['long_tail']['top_tag_share']:.1%}",
        "drawn_from": (first := first_drawn(result)) and series["month"][first],
        "figures": figures_of(result),
        "table": Table("Month by month", ["Month", *_COUNTS.values(), *BITS.values()], rows),
    }


PRESENTATION = Presentation(
    "Health of {dataset}", "analytics/health/findings.html", _describe, sheets=lambda result: {}
)
