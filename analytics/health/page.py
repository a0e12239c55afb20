"""A stored health report as a page, in the admin or as one file."""

from typing import Any

from analytics.health.figures import first_drawn, health_figures
from analytics.health.verdict import tail_sentence, verdict_on
from analytics.tables import Table

BITS = {
    "tag_entropy": "Tag entropy, H(T)",
    "item_entropy": "Item entropy, H(M)",
    "item_given_tag": "H(M|T)",
    "tag_given_item": "H(T|M)",
    "efficiency": "Efficiency, I(T;M)",
}
_COUNTS = {"applications": "Applications", "new_tags": "New tags", "new_items": "New items"}


def page_context(result: dict[str, Any]) -> dict[str, Any]:
    series = result["series"]
    rows = [
        [month, *(f"{series[key][n]:,}" for key in _COUNTS), *(f"{series[k][n]:.4f}" for k in BITS)]
        for n, month in enumerate(series["month"])
    ]
    return {
        "result": result,
        "verdict": verdict_on(result),
        "tail": tail_sentence(result),
        "top_share": f"{result['long_tail']['top_application_share']:.2%}",
        "top_tags": f"{result['long_tail']['top_tag_share']:.1%}",
        "drawn_from": (first := first_drawn(result)) and series["month"][first],
        "figures": health_figures(result),
        "table": Table("Month by month", ["Month", *_COUNTS.values(), *BITS.values()], rows),
    }


def health_html(result: dict[str, Any]) -> str:
    from analytics.standalone import standalone_page

    title = f"Health of {result['dataset']}"
    return standalone_page(title, "analytics/health/findings.html", page_context(result))
