"""The charts of one comparison."""

from analytics.recommenders.sheets import OBSERVED, resting_on
from analytics.recommenders.wording import Comparison
from analytics.reporting.figures import COLOURS, RULE, Figure, error_bars, figure, rows
from analytics.reporting.tables import Result

_PALETTE = list(COLOURS.values())[:0:-1]
_ONE = COLOURS["hybrid"]
CURVES_SHOWN = len(_PALETTE)
_ROW_HEIGHT = 24


def figures_of(result: Result, comparison: Comparison) -> dict[str, Figure]:
    drawers = {"accuracy": _accuracy, "curves": _curves, "efficiency": _efficiency}
    return {
        f"{comparison['name']}_{name}": draw(resting_on(result, name), comparison)
        for name, draw in drawers.items()
    }


def _accuracy(basis: Result, comparison: Comparison) -> Figure:
    ranked = comparison["rows"]
    estimates = [(row["ndcg"], row["intervals"]["ndcg"]) for row in ranked]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(ranked))),
        "x": [row["ndcg"] for row in ranked],
        "width": 0.6,
        "marker": {"color": _ONE},
        "error_x": error_bars(estimates, width=3),
        "hovertemplate": "%{x:.4f}<extra></extra>",
    }
    x, y = {"title": "nDCG@10", "rangemode": "nonnegative"}, rows([row["title"] for row in ranked])
    return figure(basis, [bars], x, y, height=_height(comparison))


def _curves(basis: Result, comparison: Comparison) -> Figure:
    dashes = "solid", "dash", "dot", "dashdot"
    curves = [
        {
            "name": row["title"],
            "x": row["recall"],
            "y": row["precision"],
            "text": list(range(1, len(row["recall"]) + 1)),
            "mode": "lines+markers",
            "marker": {"size": 5},
            "line": {
                "color": _PALETTE[place % CURVES_SHOWN],
                "dash": dashes[place // CURVES_SHOWN % len(dashes)],
            },
            "visible": place < CURVES_SHOWN or "legendonly",
            "hovertemplate": "Top %{text}: precision %{y:.3f}, recall %{x:.3f}",
        }
        for place, row in enumerate(comparison["rows"])
    ]
    x, y = ({"title": title, "rangemode": "tozero"} for title in ("Recall", "Precision"))
    beside = {"font": {"size": 11}}
    return figure(basis, curves, x, y, showlegend=True, legend=beside, height=_height(comparison))


def _efficiency(basis: Result, comparison: Comparison) -> Figure:
    ranked, observed = comparison["rows"], comparison["observed"]["gain"]
    xs, ys = [row["ndcg"] for row in ranked], [row["if_accepted"]["gain"] for row in ranked]
    titles = [row["title"] for row in ranked]
    sides = _label_sides(xs, ys, observed)
    points = {
        "x": xs,
        "y": ys,
        "text": [title if side else "" for title, side in zip(titles, sides, strict=True)],
        "customdata": titles,
        "mode": "markers+text",
        "textposition": ["bottom center" if side < 0 else "top center" for side in sides],
        "textfont": {"size": 11},
        "cliponaxis": False,
        "marker": {"color": _ONE, "size": 9},
        "hovertemplate": "%{customdata}: nDCG %{x:.3f}, %{y:+.4f} bits<extra></extra>",
    }
    line = {
        "type": "line",
        "xref": "paper",
        **{"x0": 0, "x1": 1, "y0": observed, "y1": observed},
        "line": {"color": RULE, "dash": "dash"},
        "label": {"text": OBSERVED, "textposition": "start", "yanchor": "top"},
    }
    low, high = min(*ys, observed), max(*ys, observed)
    room = 0.12 * (high - low) or 0.001
    x = {"title": "nDCG@10", "range": [-0.03 * max(xs), 1.12 * max(xs) or 1], "zeroline": False}
    y = {"title": "Gain, bits", "range": [low - room, high + room], "zeroline": False}
    return figure(basis, [points], x, y, shapes=[line], height=420)


def _label_sides(xs: list[float], ys: list[float], level: float) -> list[int]:
    """Above a dot (1), below it (-1), or left to the hover (0) where neither is free."""
    wide, tall = 0.06 * max(xs), 0.05 * (max(*ys, level) - min(*ys, level) or 1)
    taken, sides = list(zip(xs, ys, strict=True)), []

    def free(x: float, y: float) -> bool:
        return all(abs(x - a) > wide or abs(y - b) > 0.9 * tall for a, b in taken)

    for x, y in zip(xs, ys, strict=True):
        sides.append(side := next((way for way in (1, -1) if free(x, y + way * tall)), 0))
        taken.append((x, y + side * tall))
    return sides


def _height(comparison: Comparison) -> int:
    return max(340, 70 + _ROW_HEIGHT * len(comparison["rows"]))
