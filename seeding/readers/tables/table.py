"""Read a table as people save it into columns of text, named by role and numbered by line."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.readers.files import check_file, is_workbook, open_text, readable
from seeding.readers.tables import rows, workbooks
from seeding.readers.tables.headers import (
    HEAD_LINES,
    Header,
    Schema,
    best_header,
    find_header,
    header_key,
    match_header,
)
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.tidying import UnusableCell, tidier

# So few that they stay in the processor's cache, and go before the garbage collector looks.
CHUNK_ROWS = 256


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    header: Header
    cells: pd.DataFrame  # text by role, indexed by line
    intake: Intake

    def __contains__(self, role: str) -> bool:
        return role in self.cells

    def __getitem__(self, role: str) -> pd.Series:
        return self.cells[role]

    def without(self, unusable: pd.Series, reason: str) -> "Table":
        """Leave these rows out, on the record."""
        if not unusable.any():
            return self
        self.intake.skip(self.name, self.cells.index[unusable], reason)
        return replace(self, cells=self.cells[~unusable])

    def refuse(self, role: str, wrong: pd.Series, problem: str) -> NoReturn:
        """Stop at the first wrong cell."""
        first = int(wrong.to_numpy().argmax())
        raise _refusal(self.name, self.cells.index[first], role, self[role].iloc[first], problem)


def read_table(path: Path, schema: Schema, intake: Intake, *, may_be_empty: bool = False) -> Table:
    with _open(path, schema, intake) as (header, body, share_read):
        accept_header(header, schema, path.name, intake)
        overfull: list[int] = []
        cells = _tidy_cells(
            _even(body, header, overfull),
            header,
            path.name,
            lambda: intake.progress(share_read(), f"Reading {path.name}"),
        )
    if cells.empty and overfull:
        raise InputError(
            f"{path.name}, line {overfull[0]}: every row has more cells than the header. "
            "Name every column, and put quotes around cells that hold the separator."
        )
    if cells.empty and not may_be_empty:
        raise InputError(f"{path.name} has a header but no rows. Export it again with its rows.")
    intake.skip(path.name, overfull, "more cells than the header")
    return Table(path.name, header, cells, intake)


def table_of(name: str, roles: Sequence[str], body: Iterable[rows.Row], intake: Intake) -> Table:
    """For a file that is no table: its rows, each a line number and a cell for every role."""
    header = Header(0, list(roles), {role: place for place, role in enumerate(roles)})
    return Table(name, header, _tidy_cells(iter(body), header, name, lambda: None), intake)


def read_header(path: Path, schema: Schema, columns: Mapping[str, str]) -> Header:
    """The row that best fits the schema, which may still lack required columns."""
    with _open(path, schema, Intake(columns)) as (header, _, _):
        return header


def header_of_text(
    file: Iterator[str], schema: Schema, name: str, intake: Intake
) -> tuple[Header, Iterator[str]]:
    """The header that was chosen or else found, and the lines below it."""
    head = [text.removeprefix("\ufeff") for text in islice(file, HEAD_LINES)]
    header = intake.headers.get(name) or find_header(head, schema, name, intake.columns)
    return header, chain(head[header.line :], file)


def accept_header(header: Header, schema: Schema, name: str, intake: Intake) -> None:
    # A chosen column is known by its place, so its name may be another's too.
    if name not in intake.headers or header.missing(schema):
        _check_header(header, schema, name, intake.columns)
    intake.matched.update(
        role for role, given in intake.columns.items() if header.key(role) == header_key(given)
    )


def _check_header(header: Header, schema: Schema, name: str, columns: Mapping[str, str]) -> None:
    if not header.cells:
        raise InputError(f"{name} is empty. It needs a header and at least one row.")
    if missing := header.missing(schema):
        role = missing[0]
        wanted = f"{columns[role]!r} to read as {role}" if role in columns else f"for {role}"
        error = InputError(
            f"{name} has no column {wanted}: line {header.line or 1} holds "
            f"{_quoted(header.cells)}. Call the column {role!r}, or map a column to that role."
        )
        # A note is no part of the message, so pages leave it out.
        error.add_note(f"To map it, add --column {role}=HEADER.")
        raise error
    keys = [header_key(cell) for cell in header.cells]
    for role in header.positions:
        if keys.count(header.key(role)) > 1:
            raise InputError(
                f"{name}, line {header.line}: two columns are called "
                f"{header.cells[header.positions[role]]!r}. Rename or remove one."
            )


def _quoted(cells: Sequence[str]) -> str:
    return first_few([repr(cell.strip()[:40]) for cell in cells], 15)


@contextmanager
def _open(
    path: Path, schema: Schema, intake: Intake
) -> Iterator[tuple[Header, Iterator[rows.Row], Callable[[], float]]]:
    """The header, the rows below it, and a function for the share of the file read so far."""
    with readable(path):
        check_file(path)
        if is_workbook(path):
            yield (
                *_best_sheet(path, schema, intake.columns, intake.headers.get(path.name)),
                lambda: 1,
            )
            return
        size = path.stat().st_size
        with open_text(path) as file:
            header, lines = header_of_text(file, schema, path.name, intake)
            yield header, body_rows(lines, header, path.name), lambda: file.buffer.tell() / size


def _best_sheet(
    path: Path, schema: Schema, columns: Mapping[str, str], chosen: Header | None
) -> tuple[Header, Iterator[rows.Row]]:
    if chosen:
        return chosen, iter(next(islice(workbooks.sheets(path), chosen.sheet, None))[chosen.line :])
    closest = []
    for sheet in workbooks.sheets(path):
        candidates = (match_header(row, "", schema, columns) for row in sheet[:HEAD_LINES])
        header = best_header(candidates, schema)
        if not header.missing(schema):
            return header, iter(sheet[header.line :])
        closest.append(header)
    return best_header(closest, schema), iter([])


def body_rows(lines: Iterator[str], header: Header, name: str) -> Iterator[rows.Row]:
    if header.separator == rows.JSON_LINES:
        yield from rows.records(lines, header.cells, name)
    elif header.line == 0 and not header.quoted:
        free = header.positions.get("tag", header.positions.get("title", len(header.cells) - 1))
        yield from rows.split(lines, header.separator, len(header.cells), free)
    else:
        start = header.line + 1
        yield from rows.delimited(lines, header.separator, name, quoted=header.quoted, start=start)


def _even(body: Iterable[rows.Row], header: Header, overfull: list[int]) -> Iterator[rows.Row]:
    """Drop empty rows and repeats of the header, fill out short rows, and note overfull ones."""
    names, width = header.cells, len(header.cells)
    for row in body:
        line, cells = row
        if len(cells) > width and "".join(cells[width:]).strip():
            overfull.append(line)
        elif cells and (cells[0].strip() or "".join(cells).strip()) and cells != names:
            yield row if len(cells) >= width else (line, cells + [""] * (width - len(cells)))


def _tidy_cells(
    body: Iterator[rows.Row], header: Header, name: str, after_chunk: Callable[[], None]
) -> pd.DataFrame:
    # Each distinct text is tidied, and kept in memory, once.
    tidiers = {role: cache(tidier(role, guarded=header.quoted)) for role in header.positions}
    chunks = {role: [np.empty(0, object)] for role in header.positions}
    lines = array("q")
    while chunk := list(islice(body, CHUNK_ROWS)):
        lines.extend(map(itemgetter(0), chunk))
        for role, place in header.positions.items():
            texts: list[str] = []
            try:
                texts += map(tidiers[role], [cells[place] for _, cells in chunk])
            except UnusableCell as fault:
                # `texts` holds those before the cell at fault.
                raise _refusal(name, chunk[len(texts)][0], role, *fault.args) from None
            chunks[role].append(np.array(texts, dtype=object))
        if "time" in tidiers:
            tidiers["time"].cache_clear()  # only neighbouring rows share a time
        after_chunk()
    columns = {role: np.concatenate(chunks.pop(role)) for role in header.positions}
    return pd.DataFrame(columns, index=np.asarray(lines), dtype=object, copy=False)


def _refusal(name: str, line: int, role: str, text: str, problem: str) -> InputError:
    shown = text if len(text) <= 60 else f"{text[:60]}..."
    return InputError(f"{name}, line {line}: {role} {shown!r} {problem}")
