"""The top of a table, from which someone chooses its header and says which column is which."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.files import check_file, is_workbook, open_text, readable
from seeding.readers.tables import rows, workbooks
from seeding.readers.tables.headers import (
    HEAD_LINES,
    SEPARATORS,
    Header,
    Schema,
    best_header,
    find_header,
    match_header,
)
from seeding.readers.tables.table import body_rows
from seeding.readers.tables.tidying import tidy_cell

SHOWN_ROWS = 5
_NUMBER = re.compile(r"[\d.,]+")


@dataclass(frozen=True)
class Glimpse:
    name: str
    schema: Schema
    header: Header  # may lack required columns
    top: list[rows.Row]  # each line that could be the header
    text: list[str] | None = None  # the same lines unparsed; None in a workbook

    @property
    def header_can_move(self) -> bool:
        return self.header.separator not in (rows.JSON_LINES, "::")

    def headed_at(self, line: int) -> "Glimpse":
        """With that line as the header, or none if it is 0, and the columns recognised afresh."""
        if line == self.header.line:
            return self
        width = max(len(cells) for _, cells in self.top)
        cells = dict(self.top).get(line) or [f"Column {n + 1}" for n in range(width)]
        found = match_header((line, cells), "", self.schema, {})
        header = replace(self.header, line=line, cells=found.cells, positions=found.positions)
        return replace(self, header=header)

    def first_rows(self) -> list[rows.Row]:
        width, shown = len(self.header.cells), []
        # A faulty row only ends the sample; reading the whole table is what reports it.
        with suppress(InputError):
            for line, cells in islice((row for row in self._body() if _filled(row)), SHOWN_ROWS):
                padded = (cells + [""] * width)[:width]
                shown.append(
                    (line, [tidy_cell(c, "tag", guarded=self.header.quoted) for c in padded])
                )
        return shown

    def _body(self) -> Iterator[rows.Row]:
        if self.text is None:
            return iter(self.top[self.header.line :])
        return body_rows(iter(self.text[self.header.line :]), self.header, self.name)


def glimpse(path: Path, schema: Schema) -> Glimpse:
    with readable(path):
        check_file(path)
        found = _of_workbook(path, schema) if is_workbook(path) else _of_text(path, schema)
    if not any(map(_filled, found.top)):
        raise InputError(f"{path.name} is empty. It needs a header and at least one row.")
    if found.header.missing(schema) and found.header_can_move:
        return found.headed_at(_likely_header(found.top, schema))
    return found


def _of_text(path: Path, schema: Schema) -> Glimpse:
    with open_text(path) as file:
        text = [line.removeprefix("\ufeff") for line in islice(file, 2 * HEAD_LINES)]
    header = find_header(text[:HEAD_LINES], schema, path.name, {})
    tops = {separator: split_lines(text, separator, header.quoted) for separator in SEPARATORS}
    if header.missing(schema) and header.separator != rows.JSON_LINES:
        separator = max(tops, key=lambda separator: _regularity(tops[separator]))
        header = Header(-1, [], {}, separator, header.quoted)
    return Glimpse(path.name, schema, header, tops.get(header.separator, tops["\t"]), text)


def _of_workbook(path: Path, schema: Schema) -> Glimpse:
    tops = []
    for sheet, cells in enumerate(workbooks.sheets(path)):
        tops.append(top := cells[: 2 * HEAD_LINES])
        header = best_header(
            (match_header(row, "", schema, {}) for row in top[:HEAD_LINES]), schema
        )
        if not header.missing(schema):
            return Glimpse(path.name, schema, replace(header, sheet=sheet), top)
    tops = tops or [[]]
    fullest = max(tops, key=lambda top: sum(map(_filled, top)))
    return Glimpse(path.name, schema, Header(-1, [], {}, sheet=tops.index(fullest)), fullest)


def split_lines(text: list[str], separator: str, quoted: bool) -> list[rows.Row]:
    split = []
    for line, one in enumerate(text, 1):
        with suppress(InputError):
            _, cells = next(rows.delimited([one], separator, "", quoted=quoted, start=line))
            split.append((line, cells[: limits.COLUMNS]))
    return split


def _regularity(top: list[rows.Row]) -> tuple[int, int]:
    """How many lines split into the same number of cells, and that number."""
    widths = Counter(len(cells) for _, cells in top if len(cells) > 1)
    return max(((lines, width) for width, lines in widths.items()), default=(0, 0))


def _likely_header(top: list[rows.Row], schema: Schema) -> int:
    """With no known names to go by: the first line as full as the table, unless it is data."""
    widths = Counter(filled for row in top if (filled := _filled(row)))
    usual = max(widths, key=lambda width: (widths[width], width))
    # One name may be blank, as over a column of row numbers.
    least = usual if usual < 3 else usual - 1
    line, cells = next(row for row in top if _filled(row) >= least and len(row[1]) >= usual)
    is_value = schema.bare_list or _NUMBER.fullmatch
    return 0 if any(is_value(cell.strip()) for cell in cells) else line


def _filled(row: rows.Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])
