"""Ratings and relevance scores, which run to tens of millions of rows.

DuckDB reads a large file that is clean. Any other goes to `read_table`, which is slower but
takes every spelling and names the line at fault.
"""

import glob
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from seeding.readers import limits
from seeding.readers.tables import rows
from seeding.readers.tables.headers import Header, Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import (
    HEAD_LINES,
    Table,
    accept_header,
    find_header,
    read_table,
    tidy_cell,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LARGE_BYTES = 4 * 2**20
RATINGS = Schema(("item",), order=("member", "item", "rating", "time"))


def count_rows_by_item(path: Path, intake: Intake) -> pd.Series:
    """How many ratings, or listeners, each item has."""
    if header := large_header(path, RATINGS, intake):
        query = f"SELECT c{header.positions['item']} AS item, count(*) AS n FROM file GROUP BY 1"
        if (counts := _run(path, header, [query], intake)) is not None:
            items = tidied(counts["item"].fillna(""), "item", header)
            return counts["n"].groupby(items).sum()
    return read_table(path, RATINGS, intake, may_be_empty=True)["item"].value_counts()


def read_clean_scores(path: Path, schema: Schema, intake: Intake) -> Table | None:
    """A large table with categorical ids and a float `relevance`; None if it is not clean."""
    header = large_header(path, schema, intake)
    if header is None:
        return None
    ids = {role: f"c{place}" for role, place in header.positions.items() if role != "relevance"}
    # Enums come back as small codes instead of millions of strings.
    queries = [
        f"CREATE TYPE {role}s AS ENUM (SELECT DISTINCT {column} FROM file WHERE {column} NOTNULL)"
        for role, column in ids.items()
    ]
    columns = [f"{column}::{role}s AS {role}" for role, column in ids.items()]
    score = f"c{header.positions['relevance']}::FLOAT AS relevance"
    cells = _run(
        path, header, [*queries, f"SELECT {', '.join(columns)}, {score} FROM file"], intake
    )
    if cells is None or cells.empty or cells.isna().any(axis=None):
        return None
    for role in ids:
        names = tidied(cells[role].cat.categories, role, header)
        if "" in names or len(set(names)) < len(names):
            return None
        cells[role] = cells[role].cat.rename_categories(names.tolist())
    return Table(path.name, header, cells, intake)


def large_header(path: Path, schema: Schema, intake: Intake) -> Header | None:
    with rows.readable(path):
        rows.check_file(path)
        if path.stat().st_size < LARGE_BYTES or rows.is_workbook(path):
            return None
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            head = [file.readline(limits.LINE_BYTES) for _ in range(HEAD_LINES)]
    if "\0" in head[0] or limits.LINE_BYTES in map(len, head):  # UTF-16, or an endless line
        return None
    header = intake.headers.get(path.name) or find_header(head, schema, path.name, intake.columns)
    if header.missing(schema):
        return None
    accept_header(header, schema, path.name, intake)
    return header


def tidied(texts: Iterable[str], role: str, header: Header) -> np.ndarray:
    return np.array([tidy_cell(text, role, guarded=header.quoted) for text in texts], dtype=object)


def _run(path: Path, header: Header, queries: Sequence[str], intake: Intake) -> pd.DataFrame | None:
    """The last query's rows, over a view `file` with columns c0, c1 and so on."""
    import duckdb  # Slow to load, and most files are too small to need it.

    settings = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    with duckdb.connect(config={**settings, "temp_directory": ""}) as db:
        try:
            db.execute(f"CREATE VIEW file AS {scan(path, header)}")
            for done, query in enumerate(queries):
                part = intake.part(done / len(queries), (done + 1) / len(queries))
                frame = watched(db, query, path, part)
        except duckdb.Error:
            return None
    return frame


def watched(db: "DuckDBPyConnection", query: str, path: Path, intake: Intake) -> pd.DataFrame:
    """Run a query that reads this file, with progress and the chance to cancel."""
    db.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(lambda: db.execute(query).df())
        try:
            while wait([result], timeout=0.2).not_done:
                intake.progress(max(db.query_progress(), 0) / 100, f"Reading {path.name}")
        except BaseException:
            db.interrupt()
            raise
        return result.result()


def scan(path: Path, header: Header) -> str:
    names = [f"c{place}" for place in range(len(header.cells))]
    file = literal(glob.escape(str(path.resolve())))
    if header.separator == rows.JSON_LINES:
        types = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in header.cells)
        records = f"read_json({file}, format='newline_delimited', columns={{{types}}})"
        return f"SELECT * FROM {records} AS records({', '.join(names)})"
    types = ", ".join(f"'{name}': 'VARCHAR'" for name in names)
    quote = literal('"' if header.quoted else "")
    return (
        f"SELECT * FROM read_csv({file}, auto_detect=false, header=false, skip={header.line}, "
        "null_padding=true, "
        f"delim={literal(header.separator)}, quote={quote}, escape={quote}, columns={{{types}}})"
    )


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
