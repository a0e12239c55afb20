"""Ratings and relevance scores, which run to tens of millions of rows.

DuckDB reads a large file that is clean. Any other goes to `read_table`, which is slower but
takes every spelling and names the line at fault.
"""

import glob
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from seeding.readers import rows
from seeding.readers.headers import Header, Schema
from seeding.readers.intake import Intake
from seeding.readers.tables import (
    HEAD_LINES,
    Table,
    accept_header,
    find_header,
    read_table,
    tidy_cell,
)

LARGE_BYTES = 4 * 2**20
RATINGS = Schema(("item",), order=("member", "item", "rating", "time"))


def count_rows_by_item(path: Path, intake: Intake) -> pd.Series:
    """How many ratings, or listeners, each item has."""
    if header := _large_header(path, RATINGS, intake):
        query = f"SELECT c{header.positions['item']} AS item, count(*) AS n FROM file GROUP BY 1"
        if (counts := _run(path, header, [query], intake)) is not None:
            items = _tidy(counts["item"].fillna(""), "item", header)
            return counts["n"].groupby(items).sum()
    return read_table(path, RATINGS, intake, may_be_empty=True)["item"].value_counts()


def read_clean_scores(path: Path, schema: Schema, intake: Intake) -> Table | None:
    """A large table with categorical ids and a float `relevance`; None if it is not clean."""
    header = _large_header(path, schema, intake)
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
        names = _tidy(cells[role].cat.categories, role, header)
        if "" in names or len(set(names)) < len(names):
            return None
        cells[role] = cells[role].cat.rename_categories(names.tolist())
    return Table(path.name, header, cells, intake)


def _large_header(path: Path, schema: Schema, intake: Intake) -> Header | None:
    with rows.readable(path):
        rows.check_file(path)
        if path.stat().st_size < LARGE_BYTES or rows.is_workbook(path):
            return None
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            head = list(islice(file, HEAD_LINES))
    if "\0" in head[0]:  # UTF-16
        return None
    header = intake.headers.get(path.name) or find_header(head, schema, path.name, intake.columns)
    if header.missing(schema):
        return None
    accept_header(header, schema, path.name, intake)
    return header


def _tidy(texts: Iterable[str], role: str, header: Header) -> np.ndarray:
    return np.array([tidy_cell(text, role, guarded=header.quoted) for text in texts], dtype=object)


def _run(path: Path, header: Header, queries: Sequence[str], intake: Intake) -> pd.DataFrame | None:
    """The last query's rows, over a view `file` with columns c0, c1 and so on."""
    import duckdb  # Slow to load, and most files are too small to need it.

    settings = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    with duckdb.connect(config={**settings, "temp_directory": ""}) as db:
        try:
            db.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
            db.execute(f"CREATE VIEW file AS {_scan(path, header)}")
            with ThreadPoolExecutor(1) as pool:
                for done, query in enumerate(queries):
                    result = pool.submit(lambda sql: db.execute(sql).df(), query)
                    try:
                        while wait([result], timeout=0.2).not_done:
                            share = (done + max(db.query_progress(), 0) / 100) / len(queries)
                            intake.progress(share, f"Reading {path.name}")
                    except BaseException:
                        db.interrupt()
                        raise
                    frame = result.result()
        except duckdb.Error:
            return None
    return frame


def _scan(path: Path, header: Header) -> str:
    names = [f"c{place}" for place in range(len(header.cells))]
    file = _literal(glob.escape(str(path.resolve())))
    if header.separator == rows.JSON_LINES:
        types = ", ".join(f"{_literal(key)}: 'VARCHAR'" for key in header.cells)
        scan = f"read_json({file}, format='newline_delimited', columns={{{types}}})"
        return f"SELECT * FROM {scan} AS records({', '.join(names)})"
    types = ", ".join(f"'{name}': 'VARCHAR'" for name in names)
    quote = _literal('"' if header.quoted else "")
    return (
        f"SELECT * FROM read_csv({file}, auto_detect=false, header=false, skip={header.line}, "
        "null_padding=true, "
        f"delim={_literal(header.separator)}, quote={quote}, escape={quote}, columns={{{types}}})"
    )


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
