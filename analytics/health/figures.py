"""The paper's Figures 1 to 4 and the long tail."""

from itertools import accumulate
from typing import Any

from analytics.health.wording import PAPER_TOP_SHARE
from analytics.reporting.figures import (
    ACCENT,
    RULE,
    Figure,
    axis_title,
    count_ticks,
    plain,
    plot,
)

CONTRAST = "#D55E00"


def figures_of(result: dict[str, Any]) -> dict[str, Figure]:
    return {"long_tail": _long_tail(result)} | (
        _monthly(result) if result["series"]["month"] else {}
    )


def first_drawn(result: dict[str, Any]) -> int:
    """A first handful of applications has entropies so low that they would flatten the curves."""
    added = result["series"]["applications"]
    sizes = accumulate(added[: len(added) // 2])
    return sum(size + result["undated"] < 0.005 * result["applications"] for size in sizes)


def _monthly(result: dict[str, Any]) -> dict[str, Figure]:
    series, trend, noun = result["series"], result["trend"], plain(result["noun"])
    months, first = series["month"], first_drawn(result)
    few = len(months) < 8
    x = {"type": "date", "hoverformat": "%B %Y", "nticks": 5, "showgrid": False}
    if few:
        x |= {"type": "category"}

    def line(column: str, name: str, colour: str = ACCENT, dash: str = "solid") -> dict[str, Any]:
        return {
            "x": months[first:],
            "y": [round(value, 6) for value in series[column][first:]],
            "name": name,
            "mode": "lines+markers" if few else "lines",
            "line": {"color": colour, "dash": dash},
            "yhoverformat": ".3f",
        }

    def lines(*traces: dict[str, Any], **extra: Any) -> Figure:
        y = axis_title("Bits")
        return plot(list(traces), x, y, result["provenance"], hovermode="x unified", **extra)

    def bars(column: str, name: str) -> Figure:
        trace = {"type": "bar", "x": months, "y": series[column], "name": name}
        y = axis_title(name) | count_ticks(max(series[column]))
        traces = [trace | {"marker": {"color": ACCENT}}]
        return plot(traces, x, y, result["provenance"], hovermode="x unified")

    judged = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}}
    judged |= {"x0": trend.get("since"), "x1": trend.get("until"), "fillcolor": RULE}
    return {
        "efficiency": lines(
            line("efficiency", "Efficiency"),
            line("shuffled_efficiency", "In random order", RULE, "dot"),
            shapes=[judged | {"opacity": 0.12, "layer": "below"}] if "change" in trend else [],
        ),
        "tag_entropy": lines(line("tag_entropy", "H(T)")),
        "item_entropy": lines(line("item_entropy", "H(M)")),
        "new_tags": bars("new_tags", "New tags"),
        "applications": bars("applications", "Applications"),
        "conditional": lines(
            line("item_given_tag", f"{noun.capitalize()} given tag, H(M|T)"),
            line("tag_given_item", f"Tag given {noun}, H(T|M)", CONTRAST, "dash"),
        ),
    }


def _long_tail(result: dict[str, Any]) -> Figure:
    tail = result["long_tail"]
    hover = {"hovertemplate": "%{x:.2%} of tags hold %{y:.2%}<extra></extra>"}
    curve = {
        "x": tail["tag_shares"],
        "y": tail["application_shares"],
        "name": "This data set",
        "mode": "lines" if result["tags"] > 20 else "lines+markers",
        "line": {"color": ACCENT},
    }
    paper = {
        "x": [0.01],
        "y": [PAPER_TOP_SHARE],
        "name": "The paper's MovieLens",
        "mode": "markers",
        "marker": {"color": CONTRAST, "size": 10, "symbol": "diamond"},
    }
    x = axis_title("Share of tags, most used first") | {"type": "log", "dtick": 1}
    y = axis_title("Share of applications") | {"tickformat": ".0%", "range": [0, 1.03]}
    return plot([curve | hover, paper | hover], x | {"tickformat": "~%"}, y, result["provenance"])
