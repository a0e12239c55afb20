"""The network's figures as charts, all on logarithmic axes."""

from math import log10

from analytics.network.sheets import CLEANED, SIMULATED
from analytics.network.wording import LAWS
from analytics.reporting.figures import COLOURS, LEGEND, RULE, Figure, Trace, figure
from analytics.reporting.tables import Result

_GREEN, _BLUE, _ORANGE = (COLOURS[name] for name in ("hybrid", "adaptive", "adaptive-tags"))


def figures_of(result: Result) -> dict[str, Figure]:
    charts = {
        name: (name, [_dots("Data", result[name], _GREEN), *_lines(name, result[name]["fit"])])
        for name in LAWS
    }
    cleaned = result["without_suspects"]["by_degree"]
    spikes = [_sized("All", result["by_degree"], _ORANGE), _sized(CLEANED, cleaned, _BLUE)]
    charts["spikes"] = "clustering", spikes
    for name in ("strength", "clustering") if result["model"] else ():
        simulated = _dots(SIMULATED, result["model"][name], COLOURS["personalized"])
        simulated["marker"]["symbol"] = "diamond"
        charts[f"model_{name}"] = name, [_dots("Data", result[name], _GREEN), simulated]
    figures = {name: _chart(result, *chart) for name, chart in charts.items() if chart[1][0]["x"]}
    if "spikes" in figures:
        figures["spikes"]["layout"] |= {
            "height": 440,
            "legend": LEGEND | {"itemsizing": "constant"},
        }
    return figures


def _chart(result: Result, name: str, traces: list[Trace]) -> Figure:
    def axis(key: str, title: str) -> Trace:
        values = [value for trace in traces for value in trace[key]]
        wide = max(values) > (300 if key == "y" else 30) * min(values)
        ticks = {"dtick": 1, "exponentformat": "power"} if wide else {"dtick": "D2"}
        return {"title": title, "type": "log", "minorloglabels": "complete"} | ticks

    law = LAWS[name]
    y = law.y + ", estimated" * (name == "clustering" and bool(result["sampled_pairs"]))
    return figure(result, traces, axis("x", law.x), axis("y", y), showlegend=True)


def _dots(name: str, points: Result, colour: str) -> Trace:
    """Without zeros, which a logarithmic axis cannot show."""
    shown = [place for place, y in enumerate(points["y"]) if y > 0]
    x, y, count = ([points[key][place] for place in shown] for key in ("x", "y", "count"))
    return {
        "name": name,
        "x": x,
        "y": y,
        "customdata": count,
        "mode": "markers",
        "marker": {"color": colour, "size": 7},
        "hovertemplate": "%{y:,.3~r} at %{x:,.0f}, from %{customdata:,}",
    }


def _sized(name: str, points: Result, colour: str) -> Trace:
    """A dot for each degree: bins would average a spike away."""
    dots = _dots(name, points, colour)
    sizes = [round(3 + 1.5 * log10(tags) ** 2, 1) for tags in dots["customdata"]]
    dots["marker"] |= {"size": sizes, "opacity": 0.6, "line": {"width": 0}}
    return dots | {"hovertemplate": "k = %{x:,}<br>C = %{y:.3f}<br>Tags: %{customdata:,}"}


def _lines(name: str, fit: Result | None) -> list[Trace]:
    """The paper's slope starts where the fit does, as only the slopes can be compared."""
    if not fit:
        return []
    ratio = (fit["end"] / fit["start"]) ** (1 if name == "growth" else -1)
    slopes = ("Fit", fit["exponent"], _BLUE, "solid"), ("Paper", LAWS[name].published, RULE, "dash")
    return [
        {
            "name": f"{label}, {exponent:.2f}",
            "x": [fit["start"], fit["end"]],
            "y": [fit["height"], fit["height"] * ratio**exponent],
            "mode": "lines",
            "line": {"color": colour, "dash": dash},
            "hoverinfo": "skip",
        }
        for label, exponent, colour, dash in slopes
        if exponent is not None
    ]
