"""A row of results, and how it is judged."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf

HEADER = f"{'':68}{'elapsed':>10}{'CPU':>10}{'memory':>10}"


@dataclass
class Row:
    """The figures are `seconds`, `cpu`, `megabytes` and any others. A target caps some of them."""

    feature: str
    size: str
    interface: str
    name: str
    target: dict[str, float] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    note: str = ""
    error: str = ""

    @property
    def overrun(self) -> float:
        """The worst figure as a multiple of its target."""
        if self.error:
            return inf
        return max((self.figures[name] / most for name, most in self.target.items()), default=0)

    @property
    def met(self) -> bool | None:
        return self.overrun <= 1 if self.target or self.error else None

    def __str__(self) -> str:
        label = f"{self.interface:12}{self.name:56}"
        if self.error:
            return f"{label}FAILED: {self.error}"
        figures = {name: _worded(name, value) for name, value in self.figures.items()}
        columns = "".join(
            f"{figures.pop(name, ''):>10}" for name in ("seconds", "cpu", "megabytes")
        )
        remarks = [*figures.values(), self.note]
        if self.target:
            verdict = "met" if self.met else f"MISSED {self.overrun:.2f}x"
            target = ", ".join(_worded(name, most) for name, most in self.target.items())
            remarks.insert(0, f"{verdict} (target {target})")
        return f"{label}{columns}  {'; '.join(filter(None, remarks))}".rstrip()


def misses(rows: Iterable[Row]) -> list[Row]:
    """The worst first."""
    return sorted((row for row in rows if row.met is False), key=lambda row: -row.overrun)


def _worded(name: str, value: float) -> str:
    if name == "megabytes":
        return f"{value:,.0f} MB"
    if name in ("seconds", "cpu"):
        return f"{value * 1000:.1f} ms" if value < 1 else f"{value:.2f} s"
    return f"{name.replace('_', ' ')} {value:.2f}"
