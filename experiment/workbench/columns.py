"""The part of a preview that shows a table's first rows, and asks which column is which."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.text import Truncator

if TYPE_CHECKING:
    from seeding.readers.tables.glimpse import Glimpse
    from seeding.readers.tables.headers import Header

_LABELS = {
    "item": "Item id",
    "member": "Member id",
    "follows": "Follows (member id)",
    "tags": "List of tags",
    "text": "Text of the post",
    "tag_id": "Tag id",
    "email": "Email address",
    "imdb": "IMDb id",
    "tmdb": "TMDB id",
    "ups": "Thumbs up",
    "downs": "Thumbs down",
}
_LINES_OFFERED = 20
_DATES = {
    "": "As the file shows",
    "day-first": "01/02 is 1 February",
    "month-first": "01/02 is January 2",
}


class ColumnsForm(forms.Form):
    """Always bound: to `posted` if that holds this table's choices, or to what was recognised."""

    def __init__(self, table: "Glimpse", posted: Mapping[str, Any], prefix: str, heading: str):
        lines = _header_lines(table)
        line = posted.get(f"{prefix}-line")
        self.table = table.headed_at(int(line)) if line in lines else table
        self.heading = heading
        header = self.table.header
        # Columns chosen under another header mean nothing under this one.
        self.seen = posted.get(f"{prefix}-shown") == str(header.line)
        roles = table.schema.roles
        data = {
            role: posted.get(f"{prefix}-{role}", "")
            if self.seen
            else header.positions.get(role, "")
            for role in roles
        } | {"line": header.line, "shown": header.line, "dates": posted.get(f"{prefix}-dates", "")}
        bound = {f"{prefix}-{name}": str(value) for name, value in data.items()}
        super().__init__(bound, prefix=prefix, label_suffix="")

        self.fields["shown"] = forms.CharField(widget=forms.HiddenInput)
        self.fields["line"] = forms.ChoiceField(label="Column names", choices=list(lines.items()))
        columns = [(str(place), name) for place, name in enumerate(self._names())]
        for role in roles:
            blank = "Choose" if role in table.schema.required else "Not used"
            self.fields[role] = forms.TypedChoiceField(
                label=_label(role),
                choices=[("", blank), *columns],
                coerce=int,
                empty_value=None,
                required=False,
            )
            if role == "time":
                self.fields["dates"] = forms.ChoiceField(
                    label="Order of dates", choices=list(_DATES.items()), required=False
                )

    def clean(self) -> None:
        positions, missing = self._positions(), self.header.missing(self.table.schema)
        for choice in self.table.schema.required:
            roles = choice.split("|")
            chosen = [role for role in roles if role in positions]
            if len(chosen) > 1:
                self.add_error(chosen[1], f"Choose this or {_label(chosen[0])}, not both.")
            elif roles[0] in missing and roles[0] not in self.errors:
                other = f", or one for {_label(roles[1])}" if roles[1:] else ""
                self.add_error(roles[0], f"Choose its column{other}.")
        used: dict[int, str] = {}
        for role, place in positions.items():
            if (first := used.setdefault(place, role)) != role and not self._shareable(first, role):
                self.add_error(role, f"That column is already used for {_label(first)}.")
        if not self.table.first_rows() and len(self.table.top) <= self.table.header.line:
            self.add_error(None, f"{self.table.name} has a header but no rows.")

    @property
    def header(self) -> "Header":
        dates = self.cleaned_data.get("dates", "")
        return replace(self.table.header, positions=self._positions(), dates=dates)

    @property
    def columns(self) -> list[tuple[str, list[str]]]:
        """Each column's name, and what it will be read as."""
        self.is_valid()
        positions = self._positions()
        return [
            (name, [_label(role) for role in positions if positions[role] == place])
            for place, name in enumerate(self._names())
        ]

    def _names(self) -> list[str]:
        cells = enumerate(self.table.header.cells, 1)
        return [Truncator(cell.strip()).chars(40) or f"Column {place}" for place, cell in cells]

    def _positions(self) -> dict[str, int]:
        chosen = {role: self.cleaned_data.get(role) for role in self.table.schema.roles}
        return {role: place for role, place in chosen.items() if place is not None}

    @staticmethod
    def _shareable(first: str, second: str) -> bool:
        """An item may be known by its title or outside id, and a member by their address."""
        return first in ("item", "email") and second in ("title", "imdb", "tmdb", "member")


def _header_lines(table: "Glimpse") -> dict[str, str]:
    if not table.header_can_move:
        return {"0": "Set by the format"}
    lines = {"0": "The file has none"}
    for line, cells in table.top:
        text = ", ".join(cell.strip() for cell in cells if cell.strip())
        if text and (line <= _LINES_OFFERED or line == table.header.line):
            lines[str(line)] = f"Line {line}: {Truncator(text).chars(40)}"
    return lines


def _label(role: str) -> str:
    return _LABELS.get(role, role.capitalize())
