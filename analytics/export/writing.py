"""Writing an export's files. DuckDB streams them from the scratch copies, in bounded memory."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from xlsxwriter.exceptions import FileCreateError

from analytics.export import manifest, reading
from analytics.export.columns import FORMATS, Table
from analytics.export.tables import TABLES
from experiment import spreadsheets
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress, part_of

WORKBOOK = "study.xlsx"
_COPY_OPTIONS = {"parquet": "FORMAT parquet, COMPRESSION zstd", "csv": "FORMAT csv, HEADER"}
_ENGINE: dict[str, Any] = {
    "threads": 1,  # the other cores are the participants'
    "memory_limit": "256MB",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def file_names(formats: Collection[str]) -> set[str]:
    tables = {f"{table.name}.{form}" for table in TABLES for form in formats if form != "xlsx"}
    return {manifest.MANIFEST, manifest.README, *tables, *[WORKBOOK] * ("xlsx" in formats)}


def write_export(
    study: Study, folder: Path, formats: Collection[str], progress: Progress, identifying: bool
) -> dict[str, Any]:
    """Fill an empty folder, and give the manifest. Its `revision` says whose answers are in it."""
    try:
        with TemporaryDirectory(dir=folder) as name, duckdb.connect(config=_ENGINE) as engine:
            scratch = Path(name)
            with reading.one_moment():
                study = Study.objects.get(pk=study.pk)
                facts = manifest.facts_of(study, identifying)
                copies = reading.copy_rows(study, scratch, part_of(progress, 0, 0.3))
            _attach(engine, study, scratch, copies)
            engine.execute(f"SET VARIABLE identifying = {identifying}")
            (written := scratch / "written").mkdir()
            rows = _write_tables(engine, written, formats, part_of(progress, 0.3, 0.8))
            facts |= {"formats": [form for form in FORMATS if form in formats], "rows": rows}
            if "xlsx" in formats:
                _write_workbook(engine, written / WORKBOOK, facts, part_of(progress, 0.8, 0.95))
            for path in list(written.iterdir()):
                path.rename(folder / path.name)
    except (duckdb.IOException, FileCreateError) as error:
        raise OSError(None, str(error)) from error
    progress(0.95, "Writing the manifest")
    return manifest.seal(folder, facts)


def _attach(
    engine: duckdb.DuckDBPyConnection,
    study: Study,
    scratch: Path,
    copies: Mapping[str, Sequence[str]],
) -> None:
    engine.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    engine.execute(f"SET temp_directory = {_quoted(scratch / 'spill')}")
    for name in ("mark_unseen", "fast_seconds", "tags_per_participant"):
        engine.execute(f"SET VARIABLE {name} = {json.dumps(getattr(study.protocol, name))}")
    engine.execute(f"SET VARIABLE simulated = {study.simulated}")
    for name, columns in copies.items():
        types = {one: "TIMESTAMPTZ" if one.endswith("_at") else "VARCHAR" for one in columns}
        engine.execute(
            f"""CREATE VIEW {name} AS FROM read_csv({_quoted(scratch / f"{name}.csv")},
            columns = {types}, auto_detect = false, header = false,
            hive_partitioning = false, quote = '"', escape = '"', new_line = '\\r\\n',
            max_line_size = 16000000, buffer_size = 16000000, parallel = false)"""
        )


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def _write_tables(
    engine: duckdb.DuckDBPyConnection, folder: Path, formats: Collection[str], progress: Progress
) -> dict[str, int]:
    """Gives each table's number of rows."""
    rows = {}
    for done, table in enumerate(TABLES):
        progress(done / len(TABLES), f"Writing {table.name.replace('_', ' ')}")
        for form in (form for form in _COPY_OPTIONS if form in formats):
            file = _quoted(folder / f"{table.name}.{form}")
            copy = f"COPY ({table.query(form)}) TO {file} ({_COPY_OPTIONS[form]})"
            ((rows[table.name],),) = engine.execute(copy).fetchall()
            if form == "parquet":
                # Reading it back is quicker than working the table out again for CSV.
                table = table.read_from(f"read_parquet({file}, hive_partitioning = false)")
        if table.name not in rows:
            ((rows[table.name],),) = engine.execute(
                f"SELECT count(*) FROM {table.source}"
            ).fetchall()
    return rows


def _write_workbook(
    engine: duckdb.DuckDBPyConnection, path: Path, facts: dict[str, Any], progress: Progress
) -> None:
    """Adds to the notes in `facts` whatever a workbook cannot hold."""
    limit, cell_limit = spreadsheets.SHEET_ROWS, spreadsheets.CELL_CHARACTERS
    fitting = [table for table in TABLES if facts["rows"][table.name] <= limit]
    if too_long := ", ".join(table.name for table in TABLES if table not in fitting):
        problem = f"A sheet holds {limit:,} rows, too few for: {too_long}."
        if facts["formats"] == ["xlsx"]:
            raise InputError(f"{problem} Export as CSV or Parquet too.")
        facts["notes"].append(f"{problem} The workbook leaves these out; the other files do not.")
    texts = "SELECT text FROM consents UNION ALL SELECT value FROM protocol"
    if engine.execute(f"FROM ({texts}) WHERE length(text) > {cell_limit}").fetchall():
        facts["notes"].append(f"The workbook cuts texts off at {cell_limit:,} characters.")

    def rows_of(table: Table) -> Iterator[Sequence[object]]:
        engine.execute(table.query("xlsx"))
        while chunk := engine.fetchmany(2000):
            progress(fitting.index(table) / len(fitting), "Writing the workbook")
            yield from chunk

    sheets = {one.name: ([c.name for c in one.columns], rows_of(one)) for one in fitting}
    about = ["About this export"], ([line] for line in manifest.description(facts))
    spreadsheets.write_workbook(path, {"about": about, **sheets})
