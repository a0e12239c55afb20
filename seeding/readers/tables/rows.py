"""A file as numbered rows of text: delimited, JSON lines or a workbook."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.tables.workbooks import cell_text

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

JSON_LINES = "json"
PACKED = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zst")

# The default would refuse a cell that lists some 15,000 tags.
csv.field_size_limit(limits.LINE_BYTES)


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Say in the user's terms why a file cannot be read."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path.name} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror or error}.") from error
    # zipfile raises NotImplementedError for a header that makes no sense to it.
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(
            f"{path.name} is damaged or incomplete ({error}). Download or save it again."
        ) from error


def check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path.name} is not a file. Give a CSV, TSV or xlsx file.")
    if path.suffix.lower() in PACKED:
        raise InputError(
            f"{path.name} is a {path.suffix} archive, and only zip archives can be opened. "
            "Unpack it, for example with 7-Zip, and give the files inside."
        )
    limits.check_size(path.name, size, limits.FILE_BYTES)


def opening(path: Path) -> str:
    """The ASCII among a file's first bytes, which is enough to recognise a layout by."""
    check_file(path)
    with path.open("rb") as file:
        return file.read(4096).decode("ascii", "ignore").replace("\0", "")


def is_workbook(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return path.suffix.lower() in (".xlsx", ".xls")
    with zipfile.ZipFile(path) as archive:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())


def is_dat(name: str) -> bool:
    """The releases' own text files, which have no quoting and may be Latin-1."""
    return name.lower().endswith(".dat")


def open_text(path: Path) -> "io.TextIOWrapper[io.BufferedReader]":
    _check_lines(path)
    released = is_dat(path.name) or path.name == "raw-data.csv"  # citeulike-a's
    encodings = ["utf_8", "utf_16", "cp1252", *(["latin_1"] if released else [])]
    # No limit on how odd the text may look: tags and ids are not prose.
    matches = from_bytes(
        path.read_bytes(), cp_isolation=encodings, threshold=1e9, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
        )
    # By our order, not the library's score, which can rank garbled text above valid UTF-8.
    encoding = min((match.encoding for match in matches), key=encodings.index)
    return io.TextIOWrapper(path.open("rb"), encoding, newline="")


def _check_lines(path: Path) -> None:
    """Before the file is read into memory."""
    unended = 0
    with path.open("rb") as file:
        while block := file.read(2**16):
            end = max(block.rfind(b"\n"), block.rfind(b"\r"))
            unended = unended + len(block) if end < 0 else len(block) - end - 1
            if unended > limits.LINE_BYTES:
                raise InputError(
                    f"{path.name} has a line of over {limits.LINE_BYTES // limits.MIB} MiB, which "
                    "is the limit. Save it as a table, with one row on each line."
                )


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
    for line, text in enumerate(lines, 1):
        cells = text.rstrip("\r\n").split(separator, free)
        cells += cells.pop().rsplit(separator, width - free - 1)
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
