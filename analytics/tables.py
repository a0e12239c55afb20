"""A result as tables of text, the same in the admin, the HTML report and the terminal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seeding.protocol import STRATEGY_LABELS

UNDEFINED = "n/a"
Arm = dict[str, Any]


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""


def arms_of(result: dict[str, Any]) -> list[Arm]:
    """In the paper's order; PostgreSQL gives a stored result's keys back in another."""
    return [result["conditions"][name] for name in STRATEGY_LABELS if name in result["conditions"]]


def number(value: float | None, style: str = ",") -> str:
    return UNDEFINED if value is None else format(value, style)


def _cell(key: str, style: str = ",") -> Callable[[Arm], str]:
    return lambda arm: number(arm[key], style)


def _span(ends: list[float] | None, style: str) -> str:
    return UNDEFINED if ends is None else " to ".join(number(end, style) for end in ends)


def condition_tables(result: dict[str, Any]) -> dict[str, Table]:
    def table(title: str, columns: dict[str, Callable[[Arm], str]], note: str) -> Table:
        rows = [
            [arm["label"], *(cell(arm) for cell in columns.values())] for arm in arms_of(result)
        ]
        return Table(title, ["Condition", *columns], rows, note)

    return {
        "gains": table(
            "Efficiency and gain, in bits",
            {
                "Efficiency after": _cell("efficiency", ".4f"),
                "Gain": _cell("gain", "+.5f"),
                "95% interval": lambda arm: _span(arm["gain_interval"], "+.5f"),
                "Mean per person": _cell("mean_gain", "+.6f"),
                "Median per person": _cell("median_gain", "+.6f"),
            },
            "Each condition is added to the snapshot on its own. Gains per person are of those "
            "who finished. An interval needs at least two people.",
        ),
        "coverage": table(
            "Coverage",
            {
                "Applications": _cell("applications"),
                "New pairs": _cell("new_pairs"),
                "Ideal items tagged": lambda arm: _span(arm["coverage"], ".0%"),
                "Pages with a reserve tag": _cell("replaced_pages"),
                "Their applications": _cell("replaced_applications"),
                "Pages skipped": _cell("skipped_pages"),
            },
            "Efficiency also rises when votes pile up on one pair, so read it beside the new "
            "pairs. A reserve tag stands in for one whose items have all retired; with "
            "no reserve, the page is skipped.",
        ),
        "people": table(
            "Participation",
            {
                "Enrolled": _cell("enrolled"),
                "Declined": _cell("declined"),
                "Started": _cell("started"),
                "Finished": _cell("finished"),
                "Not finished": _cell("unfinished"),
                "Excluded": _cell("excluded"),
                "Withdrew": _cell("withdrawn"),
            },
            "Finished means that every page shown was answered. People who were excluded or "
            "withdrew count in no other figure but enrolment.",
        ),
    }


def notes(result: dict[str, Any]) -> list[str]:
    return [
        *(["The participants are simulated, and so are these gains."] * result["simulated"]),
        *(["Only those who finished are counted."] * result["finished_only"]),
        *result["shortfalls"],
        *(caveat["note"] for caveat in result["provenance"]),
        *(f"{arm} is left out. {why}" for arm, why in result["left_out"].items()),
    ]
