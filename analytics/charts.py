"""Plotly figures, drawn from stored results."""

from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from analytics.chart_style import AXIS, COLOURS, RULE, Figure, frame
from analytics.tables import arms_of


def library_source() -> str:
    return get_plotlyjs()


def study_figures(result: dict[str, Any]) -> dict[str, Figure]:
    arms = arms_of(result)
    figures = {
        "gain": _gain(arms),
        "efficiency": _efficiency(arms, result["efficiency_before"]),
        "participants": _participants(arms),
    }
    labels = [arm["label"] for arm in arms]
    for figure in figures.values():
        figure.update_yaxes(
            type="category", categoryarray=labels, range=[len(labels) - 0.5, -0.5], showgrid=False
        )
        for place, arm in enumerate(arms):
            if arm["gain"] is None:
                figure.add_annotation(
                    y=place, x=0.5, xref="paper", text="no answers yet", showarrow=False
                )
    return {name: _finish(figure, caption(result)) for name, figure in figures.items()}


def caption(result: dict[str, Any]) -> str:
    """Drawn inside each figure, so that a downloaded image still says what it rests on."""
    parts = ["simulated participants"] * result["simulated"]
    parts += [f"{caveat['kind']} {caveat['of']}" for caveat in result["provenance"]]
    lines = [", ".join(parts[start : start + 2]) for start in range(0, len(parts), 2)]
    return ",<br>".join(lines).capitalize()


def _bars(arms: list[dict[str, Any]], values: str) -> dict[str, Any]:
    return {
        "y": [arm["label"] for arm in arms],
        "x": [arm[values] for arm in arms],
        "marker_color": [COLOURS[arm["strategy"]] for arm in arms],
    }


def _gain(arms: list[dict[str, Any]]) -> go.Figure:
    def reach(arm: dict[str, Any], end: int) -> float | None:
        return abs(arm["gain_interval"][end] - arm["gain"]) if arm["gain_interval"] else None

    bars = go.Bar(
        **_bars(arms, "gain"),
        orientation="h",
        width=0.6,
        error_x={
            "array": [reach(arm, 1) for arm in arms],
            "arrayminus": [reach(arm, 0) for arm in arms],
            "color": RULE,
            "thickness": 1.5,
        },
        hovertemplate="%{y}: %{x:+.5f} bits<extra></extra>",
    )
    return go.Figure(bars).update_xaxes(title="Gain, bits", zeroline=True)


def _efficiency(arms: list[dict[str, Any]], before: float) -> go.Figure:
    figure = go.Figure()
    for arm in arms:
        colour = COLOURS[arm["strategy"]]
        figure.add_scatter(
            x=[before, arm["efficiency"]],
            y=[arm["label"]] * 2,
            text=["before", "after"],
            mode="lines+markers",
            line={"color": colour, "width": 3},
            marker={"size": [9, 13], "symbol": ["circle-open", "circle"], "color": colour},
            hovertemplate="%{y}, %{text}: %{x:.5f} bits<extra></extra>",
        )
    figure.add_vline(before, line={"color": RULE, "dash": "dot", "width": 1})
    return figure.update_xaxes(title="Efficiency, bits", zeroline=False)


def _participants(arms: list[dict[str, Any]]) -> go.Figure:
    figure = go.Figure()
    for arm in arms:
        people = [one for one in arm["participants"] if one["finished"]]
        figure.add_box(
            x=[one["gain"] for one in people],
            y=[arm["label"]] * len(people),
            text=[f"P{one['participant']:04}" for one in people],
            orientation="h",
            width=0.6,
            boxpoints="all" if len(people) <= 500 else "outliers",
            jitter=0.6,
            pointpos=0,
            marker={"color": COLOURS[arm["strategy"]], "size": 6},
            line_width=1.5,
            hoveron="points",
            hovertemplate="%{text}: %{x:+.6f} bits<extra></extra>",
        )
    return figure.update_xaxes(title="Gain of one participant, bits", zeroline=True)


def _finish(figure: go.Figure, note: str) -> Figure:
    figure.update_layout(template="none", height=340, showlegend=False, **frame(note))
    figure.update_xaxes(**AXIS, exponentformat="none", nticks=6, title_standoff=10)
    figure.update_yaxes(**AXIS, ticklabelstandoff=6)
    return figure.to_dict()
