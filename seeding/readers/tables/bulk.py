"""Ratings, relevance scores and events, which run to tens of millions of rows.

DuckDB sums up a large file that is regular, and only its distinct texts are tidied in Python.
Any other file goes to `read_table`, which takes every spelling and names the line at fault.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.event_log import database
from seeding.readers.files import check_file, is_workbook, open_text, readable
from seeding.readers.tables.headers import Header, Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.rows import JSON_LINES
from seeding.readers.tables.table import accept_header, header_of_text
from seeding.readers.tables.tidying import UnusableCell, tidier

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LARGE_BYTES = 4 * 2**20


@dataclass(frozen=True)
class LargeTable:
    name: str
    header: Header
    db: "DuckDBPyConnection"
    rows: str  # a query for the file's untidied cells, with a column for each role that it has

    def query(self, sql: str, intake: Intake) -> pd.DataFrame:
        return watched(self.db, sql, self.name, intake)

    def tidied(self, texts: Iterable[str], role: str) -> np.ndarray:
        return np.fromiter(map(tidier(role, guarded=self.header.quoted), texts), object)


@contextmanager
def large_table(path: Path, schema: Schema, intake: Intake) -> Iterator[LargeTable | None]:
    """None for a small file. A row that only `read_table` can judge ends the block quietly."""
    with readable(path):
        check_file(path)
        small = path.stat().st_size < LARGE_BYTES or is_workbook(path)
    if small:
        yield None
        return
    import duckdb  # Slow to load, and most files are too small to need it.

    with tempfile.TemporaryDirectory() as scratch, database() as db:
        # DuckDB reads UTF-8, and would take the file's own name for a pattern.
        plain = Path(scratch, "table")
        with readable(path), open_text(path) as file:
            header, _ = header_of_text(file, schema, path.name, intake)
            accept_header(header, schema, path.name, intake)
            # Told to skip a title, DuckDB may count its lines otherwise, and skip rows too.
            if file.encoding == "utf_8" and header.line <= 1:
                plain.symlink_to(path.resolve())
                skip = header.line
            else:
                file.seek(0)
                for _ in range(header.line):
                    file.readline()
                skip = 0
                with plain.open("w", encoding="utf-8", newline="") as copy:
                    shutil.copyfileobj(file, copy)
        try:
            yield LargeTable(path.name, header, db, _scan(plain, header, skip))
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise InputError(
                f"There is no room to count {path.name}. Free some space in "
                f"{tempfile.gettempdir()}, or split the file. ({str(error).splitlines()[0]})"
            ) from error
        except (duckdb.Error, UnusableCell):
            pass


def watched(db: "DuckDBPyConnection", query: str, name: str, intake: Intake) -> pd.DataFrame:
    """Run a query that reads the file of this name, with progress and the chance to cancel."""
    db.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(lambda: db.execute(query).df())
        try:
            while wait([result], timeout=0.2).not_done:
                intake.progress(max(db.query_progress(), 0) / 100, f"Reading {name}")
        except BaseException:
            db.interrupt()
            raise
        return result.result()


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _scan(path: Path, header: Header, skip: int) -> str:
    names = [f"c{place}" for place in range(len(header.cells))]
    roles = ", ".join(f"{names[place]} AS {role}" for role, place in header.positions.items())
    file = literal(str(path))
    if header.separator == JSON_LINES:
        types = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in header.cells)
        records = f"read_json({file}, format='newline_delimited', columns={{{types}}})"
        return f"SELECT {roles} FROM {records} AS records({', '.join(names)})"
    types = ", ".join(f"'{name}': 'VARCHAR'" for name in names)
    quote = literal('"' if header.quoted else "")
    return (
        f"SELECT {roles} FROM read_csv({file}, auto_detect=false, header=false, "
        f"skip={skip}, null_padding=true, delim={literal(header.separator)}, "
        f"quote={quote}, escape={quote}, columns={{{types}}})"
    )
