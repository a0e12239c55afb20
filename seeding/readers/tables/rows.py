"""Lines of text as numbered rows of cells, whether they are delimited or JSON."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.tables.workbooks import cell_text

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

JSON_LINES = "json"


# The default would refuse a cell that lists some 15,000 tags.
csv.field_size_limit(limits.LINE_BYTES)


def delimited(
    lines: Iterable[str], separator: str, name: str, *, quoted: bool, start: int = 1
) -> Iterator[Row]:
    # Strict, or one stray quote would swallow the rows after it unnoticed.
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = start
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is not closed, or a cell is too long "
            f"({error}). Put the cell in quotes and double each quote inside it."
        ) from error


def split(lines: Iterable[str], separator: str, width: int, free: int) -> Iterator[Row]:
    """Rows without quoting, in which the cell at `free` may itself hold the separator."""
    after = width - free - 1
    for line, text in enumerate(lines, 1):
        cells = text.rstrip("\r\n").split(separator, free)
        if after:
            cells += cells.pop().rsplit(separator, after)
        yield line, cells


def records(lines: Iterable[str], keys: Sequence[str], name: str) -> Iterator[Row]:
    for line, text in enumerate(lines, 1):
        if text.strip():
            record = parse_record(text, name, line)
            yield line, [cell_text(record.get(key)) for key in keys]


def parse_record(text: str, name: str, line: int) -> dict[str, object]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(
            f"{name}, line {line}: expected one JSON object on each line, "
            f"not {text.strip()[:60]!r}. Use the file as it was released."
        )
    return record
