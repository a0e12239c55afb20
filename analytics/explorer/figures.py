"""The candidates as points."""

from typing import Any

from django.db.models import QuerySet

from analytics.models import TagScore, TagTable
from analytics.reporting.figures import ACCENT, RULE, Figure, axis_title, plain, plot

MOST_POINTS = 2000
_LOG = {"type": "log", "nticks": 4, "tickformat": ".2~e"}


def candidate_figures(rows: QuerySet[TagScore], table: TagTable) -> dict[str, Figure]:
    columns = ("tag", "hybrid_rank", "opportunity_gap", "potential", "ideal", "ideal_current")
    points = list(rows.filter(unmet="").values(*columns)[:MOST_POINTS])
    if not points:
        return {}
    top, provenance = table.inputs["protocol"]["tags_per_participant"], table.summary["provenance"]
    groups: dict[bool, list[Any]] = {False: [], True: []}
    for point in points:
        groups[0 < (point["hybrid_rank"] or 0) <= top].append(point)

    def traces(x: str, y: str, hover: str) -> list[dict[str, Any]]:
        return [
            {
                "x": [point[x] for point in group],
                "y": [point[y] for point in group],
                "text": [plain(point["tag"][:80]) for point in group],
                "name": f"Hybrid's top {top}" if seeded else "Other candidates",
                "mode": "markers",
                "showlegend": True,
                "marker": {"color": ACCENT, "size": 9, "symbol": "diamond"}
                if seeded
                else {"color": RULE, "size": 6, "opacity": 0.5},
                "hovertemplate": f"<b>%{{text}}</b><br>{hover}<extra></extra>",
            }
            for seeded, group in groups.items()
            if group
        ]

    return {
        "scores": plot(
            traces("opportunity_gap", "potential", "Gap %{x:.3g}, Potential %{y:.3g}"),
            axis_title("Opportunity Gap") | _LOG,
            axis_title("Potential, bits") | {"rangemode": "tozero"},
            provenance,
        ),
        "coverage": plot(
            traces("ideal", "ideal_current", "on %{y:,} of %{x:,} ideal"),
            axis_title("Ideal") | {"rangemode": "tozero"},
            axis_title("Ideal and tagged") | {"rangemode": "tozero"},
            provenance,
        ),
    }
