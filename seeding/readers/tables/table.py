"""Read a table as people save it into columns of text, named by role and numbered by line."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.tables import rows, workbooks
from seeding.readers.tables.headers import (
    Header,
    Schema,
    best_header,
    header_key,
    match_header,
)
from seeding.readers.tables.intake import Intake, first_few

SEPARATORS = ",\t;|"
HEAD_LINES = 50
CHUNK_ROWS = 5_000
ID_ROLES = ("item", "member", "follows", "tag_id", "imdb", "tmdb")
OWN_IDS = ("item", "member", "follows")
LENGTHS = {"tag": limits.TAG_LENGTH, "title": limits.TITLE_LENGTH}
LENGTHS |= dict.fromkeys(OWN_IDS, limits.ID_LENGTH)

# Control characters and lone surrogates: databases refuse some, and pages can show none.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")
_FORMULA_GUARD = re.compile(r"'+[=+\-@\t\r]")
# Ids as spreadsheets and table libraries dress them: 1200.0, 1,200, 1.200 and 1.200E+03.
_FORMATTED_ID = re.compile(
    r"(\d+)\.00?|([1-9]\d{0,2}(?:[,\xa0\u202f]\d{3})+|[1-9]\d{0,2}(?:\.\d{3}){1,2})"
)
_EXPONENT_ID = re.compile(r"(\d)(?:[.,](\d+))?E\+(\d\d)")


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
        self.intake.skip(self.name, self.cells.index[unusable], reason)
        return replace(self, cells=self.cells[~unusable])

    def refuse(self, role: str, wrong: pd.Series, problem: str) -> NoReturn:
        """Stop at the first wrong cell."""
        first = int(wrong.to_numpy().argmax())
        value = self[role].iloc[first]
        shown = value if len(value) <= 60 else f"{value[:60]}..."
        raise InputError(f"{self.name}, line {self.cells.index[first]}: {role} {shown!r} {problem}")

    def check_cells(self) -> None:
        """Refuse what is too long, and ids whose last digits a spreadsheet has rounded away."""
        for role in OWN_IDS:
            if role in self and "E+" in "".join(self[role].tolist()):
                rounded = self[role].str.fullmatch(_EXPONENT_ID)
                if rounded.any():
                    problem = "is a rounded number. Format the column as text and export it again."
                    self.refuse(role, rounded, problem)
        for role, limit in LENGTHS.items():
            if role in self and max(map(len, self[role].tolist()), default=0) > limit:
                too_long = self[role].str.len() > limit
                self.refuse(role, too_long, f"is longer than {limit:,} characters. Shorten it.")


def read_table(path: Path, schema: Schema, intake: Intake, *, may_be_empty: bool = False) -> Table:
    chosen = intake.headers.get(path.name)
    with _open(path, schema, intake.columns, chosen) as (header, body, share_read):
        accept_header(header, schema, path.name, intake)
        chunks = []
        overfull: list[int] = []
        while chunk := list(islice(body, CHUNK_ROWS)):
            intake.progress(share_read(), f"Reading {path.name}")
            chunks.append(_columns(_even(chunk, header, overfull), header))
            Table(path.name, header, chunks[-1], intake).check_cells()
    cells = pd.concat(chunks) if chunks else _columns([], header)
    if cells.empty and overfull:
        raise InputError(
            f"{path.name}, line {overfull[0]}: every row has more cells than the header. "
            "Name every column, and put quotes around cells that hold the separator."
        )
    if cells.empty and not may_be_empty:
        raise InputError(f"{path.name} has a header but no rows. Export it again with its rows.")
    intake.skip(path.name, overfull, "more cells than the header")
    return Table(path.name, header, cells, intake)


def read_header(path: Path, schema: Schema, columns: Mapping[str, str]) -> Header:
    """The row that best fits the schema, which may still lack required columns."""
    with _open(path, schema, columns) as (header, _, _):
        return header


def accept_header(header: Header, schema: Schema, name: str, intake: Intake) -> None:
    # A chosen column is known by its place, so its name may be another's too.
    if name not in intake.headers or header.missing(schema):
        _check_header(header, schema, name, intake.columns)
    intake.matched.update(
        role for role, given in intake.columns.items() if header.key(role) == header_key(given)
    )


def find_header(
    head: Sequence[str], schema: Schema, name: str, columns: Mapping[str, str]
) -> Header:
    """Find the header, and with it the separator, in a text file's first lines."""
    line, first = next(((n, text) for n, text in enumerate(head, 1) if text.strip()), (0, ""))
    if first.lstrip().startswith("{"):
        keys = list(rows.parse_record(first, name, line))
        return match_header((0, keys), rows.JSON_LINES, schema, columns)
    if max(map(first.count, SEPARATORS)) >= limits.COLUMNS:
        raise InputError(
            f"{name}, line {line}: over {limits.COLUMNS:,} columns, which is the limit. "
            "Keep only those that are needed."
        )
    candidates = []
    for line, text in enumerate(head, 1):
        for separator in SEPARATORS:
            # What does not parse with this separator is not a header with it.
            with suppress(InputError):
                row = next(rows.delimited([text], separator, name, quoted=True, start=line))
                if len(row[1]) <= limits.COLUMNS:
                    candidates.append(match_header(row, separator, schema, columns))
    header = best_header(candidates, schema)
    bare = re.match(r"\s*\d+(::|\t)", first) if schema.order and header.missing(schema) else None
    # Tabs without a header could be any table, so there the file's name must vouch for it.
    if bare and (bare[1] == "::" or rows.is_dat(name)):
        return match_header((0, list(schema.order)), bare[1], schema, {})
    return replace(header, quoted=not rows.is_dat(name))


def tidy_cell(text: str, role: str, *, guarded: bool = False) -> str:
    """`guarded` is for CSV, whose exporters put an apostrophe before formula-like text."""
    if guarded and text.startswith("'") and _FORMULA_GUARD.match(text):
        text = text[1:]
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
    text = text.strip()
    if text == "\\N" and role != "tag":
        return ""
    if role not in ID_ROLES:
        return text
    if text.isdecimal():
        return text if text.isascii() else unicodedata.normalize("NFKC", text)
    return _plain_id(text)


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


def _plain_id(text: str) -> str:
    if formatted := _FORMATTED_ID.fullmatch(text):
        return re.sub(r"\D", "", formatted[1] or formatted[2])
    if exponent := _EXPONENT_ID.fullmatch(text):
        first, rest, power = exponent.groups("")
        if len(rest) == int(power):
            return first + rest
    return text


@contextmanager
def _open(
    path: Path, schema: Schema, columns: Mapping[str, str], chosen: Header | None = None
) -> Iterator[tuple[Header, Iterator[rows.Row], Callable[[], float]]]:
    """The header, the rows below it, and a function for the share of the file read so far."""
    with rows.readable(path):
        rows.check_file(path)
        if rows.is_workbook(path):
            yield *_best_sheet(path, schema, columns, chosen), lambda: 1
            return
        size = path.stat().st_size
        with rows.open_text(path) as file:
            head = [text.removeprefix("\ufeff") for text in islice(file, HEAD_LINES)]
            header = chosen or find_header(head, schema, path.name, columns)
            lines = chain(head[header.line :], file)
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


def _even(chunk: list[rows.Row], header: Header, overfull: list[int]) -> list[rows.Row]:
    """Drop empty rows and repeats of the header, fill out short rows, and note overfull ones."""
    width = len(header.cells)
    needed = max(header.positions.values(), default=0) + 1
    even = []
    for row in chunk:
        line, cells = row
        if len(cells) > width and "".join(cells[width:]).strip():
            overfull.append(line)
        elif any(map(str.strip, cells)) and cells != header.cells:
            even.append(row if len(cells) >= needed else (line, cells + [""] * needed))
    return even


def _columns(chunk: list[rows.Row], header: Header) -> pd.DataFrame:
    columns = {}
    for role, position in header.positions.items():
        texts = [cells[position] for _, cells in chunk]
        # Each distinct text is tidied, and kept in memory, once.
        tidy = {text: tidy_cell(text, role, guarded=header.quoted) for text in set(texts)}
        columns[role] = np.array([tidy[text] for text in texts], dtype=object)
    lines = np.array([line for line, _ in chunk], dtype=np.int64)
    return pd.DataFrame(columns, index=lines, dtype=object)
