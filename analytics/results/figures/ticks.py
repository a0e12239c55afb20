"""Figures of what people ticked, and of their answers to the survey."""

from collections.abc import Callable
from typing import Any

from analytics.reporting.arm_figures import by_arm
from analytics.reporting.figures import COLOURS, Figure, figure, plain, rows
from analytics.reporting.tables import Result, arms_of
from analytics.results.sheets.ticks import band
from experiment.studies.models import Response

MOST_TAGS = 20  # an arm's most shown
# Brown to purple, which no condition uses and any colour vision can order.
LIKERT = dict(
    zip(Response.SCALE, ("#8c510a", "#d8b98a", "#d5d9d7", "#b2abd2", "#6a4a9e"), strict=True)
)
_ACCEPTED = {"title": "Tiles ticked", "tickformat": ".0%", "rangemode": "tozero"}


def _counts(row: dict[str, Any]) -> str:
    return f"{row['ticked']:,} of {row['shown']:,}"


def by_tag(result: Result) -> Figure:
    arms = arms_of(result)
    traces = [
        {
            "x": [row["ticked"] / row["shown"] for row in tags],
            "y": [place + (n % 5 - 2) * 0.09 for n in range(len(tags))],
            "text": [f"{plain(row['tag'])}: {_counts(row)}" for row in tags],
            "mode": "markers",
            "marker": {"color": COLOURS[arm["strategy"]], "size": 8, "opacity": 0.85},
            "hoverinfo": "text",
        }
        for place, arm in enumerate(arms)
        if (tags := arm["by_tag"][:MOST_TAGS])
    ]
    return by_arm(result, arms, traces, _ACCEPTED, "by_tag", "no answers")


def _lines(result: Result, key: str, label: Callable[[Any], str], title: str) -> Figure:
    arms = [arm for arm in arms_of(result) if arm[key]]
    traces = [
        {
            "x": list(map(label, arm[key])),
            "y": [row["ticked"] / row["shown"] for row in arm[key]],
            "text": list(map(_counts, arm[key])),
            "name": arm["label"],
            "mode": "lines+markers",
            "line": {"color": COLOURS[arm["strategy"]]},
            "hoverinfo": "text+name",
        }
        for arm in arms
    ]
    every = [row for arm in arms for row in arm[key]]
    order = map(label, sorted(every, key=lambda row: row.get("place") or row["to"]))
    x = {"title": title, "type": "category", "categoryarray": list(dict.fromkeys(order))}
    return figure(result, traces, x | {"nticks": 0}, _ACCEPTED, showlegend=True, height=400)


def by_place(result: Result) -> Figure:
    return _lines(result, "by_place", lambda row: str(row["place"]), "Place on the page")


def by_relevance(result: Result) -> Figure:
    return _lines(result, "by_relevance", band, "Relevance")


def survey_item(result: Result, question: dict[str, Any]) -> Figure | None:
    """Diverging bars: each arm's answers in order, centred on the middle of Neutral."""
    answered = {
        arm["label"]: counts
        for arm in arms_of(result)
        if any(counts := question["counts"][arm["strategy"]])
    }
    if not answered:
        return None
    tallies = list(answered.values())
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": list(range(len(tallies))),
            "x": [own[at] / sum(own) for own in tallies],
            "base": [(sum(own[:at]) - sum(own[:2]) - own[2] / 2) / sum(own) for own in tallies],
            "hovertext": [f"{answer}: {own[at]:,} of {sum(own):,}" for own in tallies],
            "hoverinfo": "text",
            "marker": {"color": colour},
        }
        for at, (answer, colour) in enumerate(LIKERT.items())
    ]
    x = {
        "range": [-1, 1],
        "tickvals": [-0.5, 0, 0.5],
        "ticktext": ["50%", "0", "50%"],
        "tickangle": 0,
    }
    height = 80 + 24 * len(tallies)
    result = result | {"provenance": []}  # the survey rests on no estimate
    return figure(result, traces, x, rows(list(answered)), barmode="overlay", height=height)
