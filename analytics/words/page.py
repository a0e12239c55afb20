"""The reports as sentences, charts and a page, in the admin or as one file."""

from collections.abc import Iterator, Sequence
from typing import Any

from analytics.reporting.figures import COLOURS, RULE, Figure, figure, rows
from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from analytics.words.sheets import (
    PAPER_CLASSES,
    PAPER_SHARES,
    class_shares,
    group_shares,
    leader,
    sheets_of,
)
from seeding.structured.categories import Group

_PAPER = "The paper"
Series = dict[str, Sequence[float | None]]


def findings(result: Result) -> list[str]:
    return [*_group_sentences(result), *_method_sentences(result)]


def _group_sentences(result: Result) -> Iterator[str]:
    if not result["groups"]:
        return
    tags, applied = (group_shares(result, of) for of in ("tags", "applications"))
    yield (
        f"WordNet lacks {tags[0]:.0%} of the tags, which make {applied[0]:.0%} of applications "
        f"(the paper: {PAPER_SHARES[Group.UNCLASSIFIED]:.0%})."
    )
    if result["categories"]:
        top = max(range(1, len(Group)), key=lambda place: applied[place] or 0)
        yield (
            f"Of the rest, the most applied group is “{list(Group)[top]}”, at {applied[top]:.0%} "
            f"(the paper: “{Group.LOCATION}”, at {PAPER_SHARES[Group.LOCATION]:.0%})."
        )


def _method_sentences(result: Result) -> Iterator[str]:
    for place, (first, second) in enumerate((("Sum", "Vote"), ("Sum+", "Vote+"))):
        leaders = {
            name: leader(row, row["differences"][place])
            for name, row in zip(PAPER_CLASSES, result["classes"], strict=True)
            if row["differences"]
        }
        said = [
            f"{winner} is ahead of {loser} in these classes: {', '.join(classes)}."
            for winner, loser in ((first, second), (second, first))
            if (classes := [name for name, ahead in leaders.items() if ahead == winner])
        ]
        yield " ".join(said) or f"No class shows a clear gap between {first} and {second}."


def _bars(result: Result, labels: Sequence[str], series: Series, title: str) -> Figure:
    colours = iter((COLOURS["hybrid"], COLOURS["adaptive"]))
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": list(range(len(labels))),
            "x": list(shares),
            "marker": {"color": RULE if name == _PAPER else next(colours)},
            "hovertemplate": "%{x:.1%}",
        }
        for name, shares in series.items()
    ]
    x = {"title": title, "tickformat": ".0%"}
    return figure(result, bars, x, rows(list(labels)), showlegend=True, height=380)


def _figures(result: Result) -> dict[str, Figure]:
    shares: Series = {"This data set": class_shares(result), _PAPER: [*PAPER_CLASSES.values()]}
    figures = {"classes": _bars(result, [*PAPER_CLASSES], shares, "Share of tagged items")}
    if result["categories"]:
        series: Series = {
            f"By {of}": group_shares(result, f"{of}s")[1:] for of in ("tag", "application")
        }
        series[_PAPER] = [*PAPER_SHARES.values()][1:]
        figures["groups"] = _bars(result, [*Group][1:], series, "Share of the classified")
    return figures


def _describe(result: Result) -> dict[str, Any]:
    return {
        "findings": findings(result),
        "figures": _figures(result),
    }


PRESENTATION = Presentation(
    "The words of {dataset}", "analytics/words/findings.html", _describe, sheets_of
)
