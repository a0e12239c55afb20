"""Results as tables, the same in the admin, the HTML report, the terminal and files."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import Any

from seeding.strategies import STRATEGY_LABELS

UNDEFINED = "n/a"
_ROUNDING_ERROR = 1e-12
Result = dict[str, Any]
Arm = dict[str, Any]  # one of a result's conditions
# A column's style is a format for numbers, or one of these.
TEXT, P_VALUE = "text", "p"


@dataclass(frozen=True)
class Table:
    """Text, ready to show."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""


@dataclass(frozen=True)
class Sheet:
    """A table that keeps its numbers as numbers, and so can also be saved."""

    title: str
    columns: dict[str, str]  # header and style
    values: Sequence[Sequence[Any]]
    note: str = ""
    empty: str = "There are no answers to count yet."
    basis: str | None = None  # what its file says that it rests on, if not what the report does

    @property
    def headers(self) -> list[str]:
        return list(self.columns)

    @property
    def rows(self) -> list[list[str]]:
        styles = self.columns.values()
        return [
            [_text(value, style) for value, style in zip(row, styles, strict=True)]
            for row in self.values
        ]


def number(value: float | None, style: str = ",") -> str:
    if value is None:
        return UNDEFINED
    if style == P_VALUE:
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    text = format(value, style)
    if abs(value) > _ROUNDING_ERROR and style.endswith("f") and not float(text.replace(",", "")):
        # As many more places as it takes not to look like a zero.
        return format(value, f"{style.partition('.')[0]}.{1 - floor(log10(abs(value)))}f")
    return text


def _text(value: Any, style: str) -> str:
    return value or "" if style == TEXT else number(value, style)


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def arms_of(result: Result) -> list[Arm]:
    """In the paper's order; PostgreSQL gives a stored result's keys back in another."""
    return [result["conditions"][name] for name in STRATEGY_LABELS if name in result["conditions"]]


def ends(interval: Sequence[float] | None) -> Sequence[float | None]:
    """An interval as two cells, both undefined if it is."""
    return interval or (None, None)


def basis_parts(result: Result) -> list[str]:
    """What a result rests on other than observation."""
    parts = ["simulated participants"] if result.get("simulated") else []
    return parts + [f"{caveat['kind']} {caveat['of']}" for caveat in result["provenance"]]


def basis_of(result: Result) -> str:
    """What a table saved on its own must still say."""
    finishers = ["finishers only"] if result.get("finished_only") else []
    return ", ".join(basis_parts(result) + finishers).capitalize()


def caveat_notes(result: Result) -> list[str]:
    return [caveat["note"] for caveat in result["provenance"]]
