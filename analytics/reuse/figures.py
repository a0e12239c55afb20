"""The evidence as charts."""

from itertools import pairwise
from math import log10

from analytics.reporting.figures import (
    COLOURS,
    RULE,
    Figure,
    Trace,
    error_bars,
    figure,
    plain,
    rows,
)
from analytics.reporting.tables import Result
from analytics.reuse.measuring import POSTS_COUNTED
from analytics.reuse.sheets import OTHER, OWN, SLIDES, sheets_of

_GREEN, _BLUE, _RED = (COLOURS[name] for name in ("hybrid", "adaptive", "adaptive-tags"))
_AXES = {
    "frequency": "Earlier posts with the tag",
    "recency": "Time since its last use",
    "context": "Association with the item's tags",
}
_DAYS = {"1 s": 1 / 86_400, "1 min": 1 / 1440, "1 hour": 1 / 24, "1 day": 1, "1 month": 30.4}
_DAYS |= {"1 year": 365, "5 years": 1826}


def figures_of(result: Result) -> dict[str, Figure]:
    factors = result["reuse"]["factors"].items()
    figures = {name: _reuse(result, name, one["fits"]) for name, one in factors if one["fits"]}
    figures["breadth"] = _breadth(result)
    if result["members"]:
        figures["spread"] = _spread(result)
    if len(result["windows"]["rows"]) > 1:
        figures |= _windows(result)
    return figures


def _dots(name: str, x: list[object], estimates: list[Result], key: str, colour: str) -> Trace:
    spreads = [(one[key], (one["low"], one["high"])) for one in estimates]
    return {
        "name": name,
        "x": x,
        "y": [one[key] for one in estimates],
        "mode": "markers",
        "marker": {"color": colour, "size": 7},
        "error_y": error_bars(spreads, color=colour, thickness=1.2, width=0),
    }


def _reuse(result: Result, name: str, fits: Result) -> Figure:
    points = fits["points"]
    observed = _dots("Observed", [point["at"] for point in points], points, "share", _GREEN)
    observed["customdata"] = [point["chances"] for point in points]
    observed["hovertemplate"] = "%{y:.1%} of %{customdata:,} chances<extra></extra>"
    curves = [
        {"name": title, "x": fits["grid"], "y": fits[key], "mode": "lines", "hoverinfo": "skip"}
        | {"line": {"color": colour, "dash": dash}}
        for key, title, colour, dash in (
            ("power", "Power law", _BLUE, "solid"),
            ("exponential", "Exponential", _RED, "dash"),
        )
    ]
    x: Trace = {"title": _AXES[name], "type": "log", "dtick": 1}
    if name == "context":
        x["exponentformat"] = "power"
    if name == "recency":
        x |= {"tickvals": list(_DAYS.values()), "ticktext": list(_DAYS)}
    elif fits["grid"][-1] < 30 * fits["grid"][0]:
        x["dtick"] = "D2"
    # The points set the range, since an exponential can fall without limit.
    span = [min(one["low"] for one in points) / 1.5, min(max(p["high"] for p in points) * 1.5, 1)]
    shares = [step / 10**power for power in range(6) for step in (1, 0.5, 0.2)]
    y = {"title": "Chance of reuse", "type": "log", "range": [log10(end) for end in span]}
    y |= {"tickvals": shares, "ticktext": [f"{100 * share:g}%" for share in shares]}
    return figure(result, [*curves, observed], x, y, showlegend=True)


def _breadth(result: Result) -> Figure:
    known = sorted((r for r in sheets_of(result)["breadth"].values if r[3]), key=lambda r: -r[3])
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": source,
            "y": [place for place, row in enumerate(known) if row[1] == source],
            "x": [row[3] for row in known if row[1] == source],
            "marker": {"color": colour},
            "hovertemplate": "%{x:.3f}<extra></extra>",
        }
        for source, colour in ((OWN, _GREEN), (OTHER, _BLUE), (SLIDES, RULE))
    ]
    y = rows([plain(_short(row[0])) for row in known])
    layout = {"barmode": "overlay", "showlegend": True, "height": max(340, 100 + 22 * len(known))}
    return figure(result, bars, {"title": "Posts per item"}, y, **layout)


def _short(label: str) -> str:
    """The end is kept, as it may say that the data is simulated."""
    return label if len(label) <= 22 else f"{label[:9]}…{label[-12:]}"


def _spread(result: Result) -> Figure:
    labels = [f"{a}" if b == a + 1 else f"{a} to {b - 1}" for a, b in pairwise(POSTS_COUNTED)]
    bars = {
        "type": "bar",
        "x": [*labels, f"{POSTS_COUNTED[-1]}+"],
        "y": [count / result["tagged_items"] for count in result["items_by_posts"]],
        "marker": {"color": _GREEN},
        "hovertemplate": "%{y:.1%}<extra></extra>",
    }
    x = {"title": "Posts", "type": "category", "dtick": 1, "showgrid": False}
    return figure(result, [bars], x, {"title": "Share of tagged items", "tickformat": ".0%"})


def _windows(result: Result) -> dict[str, Figure]:
    *windows, whole = result["windows"]["rows"]
    sizes: list[object] = [str(row["window"]) for row in windows]
    lines = [
        {
            "name": name,
            "x": [*sizes, "All"],
            "y": [*(row[key] for row in windows), whole["ndcg"]],
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash},
            "yhoverformat": ".4f",
        }
        for name, key, colour, dash in (
            ("Order as stored", "ndcg", _GREEN, "solid"),
            ("Shuffled", "shuffled", RULE, "dot"),
        )
    ]
    leads = [
        _dots(name, sizes, [row[key] for row in windows], "value", colour)
        | {"offsetgroup": key, "yhoverformat": "+.4f"}
        for name, key, colour in (
            ("Over the whole post", "over_whole", _BLUE),
            ("Over shuffled", "over_shuffled", _RED),
        )
    ]
    x = {"title": "Tags in a window", "type": "category", "dtick": 1, "showgrid": False}
    side_by_side = {"scattermode": "group", "scattergap": 0.6, "showlegend": True}
    return {
        "windows": figure(result, lines, x, {"title": "nDCG@10"}, showlegend=True),
        "leads": figure(result, leads, x, {"title": "Lead in nDCG@10"}, **side_by_side),
    }
