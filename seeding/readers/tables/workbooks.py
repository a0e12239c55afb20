"""A workbook's cells, read by a process of its own under a memory cap.

Calamine lays out the whole rectangle around a sheet's cells, and aborts the process if that does
not fit. Its own limit allows gigabytes, so one far cell could take the server with it.
"""

import json
import resource
import subprocess
import sys
import zipfile
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.zips import check_zip

_TOO_LARGE = (
    f"is damaged, or has a sheet that spans over {limits.SHEET_CELLS:,} cells or "
    f"{limits.COLUMNS:,} columns, or needs over {limits.WORKBOOK_MEMORY // limits.GIB} GiB of "
    "memory. Delete any stray cell far from the table, or save the sheet as CSV."
)


def sheets(path: Path) -> Generator[list[tuple[int, list[str]]], None, None]:
    """Each sheet's numbered rows."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_zip(archive, path.name, limits.WORKBOOK_BYTES)
    command = [sys.executable, "-P", "-m", __name__]
    with (
        path.open("rb") as file,
        subprocess.Popen(
            command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as reader,
    ):
        assert reader.stdout
        rows: list[list[str]] = []
        try:
            for line in reader.stdout:
                if not line.endswith(b"\n"):
                    break
                if isinstance(sent := json.loads(line), str):
                    raise InputError(f"{path.name} {sent}")
                if sent is None:
                    yield list(enumerate(rows, 1))
                    rows = []
                else:
                    rows.append(sent)
            if reader.wait():
                raise InputError(f"{path.name} {_TOO_LARGE}")
        finally:
            reader.kill()


def cell_text(value: object) -> str:
    # Spreadsheets store the id 12 as the number 12.0.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _send_sheets() -> None:
    """A line of JSON for each row, null after each sheet, and a string for a refusal."""
    from python_calamine import CalamineError, CalamineWorkbook

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower cap is in force, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY, limits.WORKBOOK_MEMORY))
    try:
        workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            bottom, right = sheet.end or (0, 0)
            if (bottom + 1) * (right + 1) > limits.SHEET_CELLS or right >= limits.COLUMNS:
                sys.exit(1)
            for row in sheet.to_python(skip_empty_area=False):
                print(json.dumps([cell_text(cell) for cell in row]))
            print("null", flush=True)
    except CalamineError as error:
        if "limit exceeded" in str(error):
            sys.exit(1)
        print(json.dumps(f"is damaged or incomplete ({error}). Download or save it again."))


if __name__ == "__main__":
    _send_sheets()
