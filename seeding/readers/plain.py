"""Plain tables: a tag log in a file of its own, or a folder with `applications.csv`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.readers.cells import lists
from seeding.readers.details import find_details
from seeding.readers.headers import MOVIE_HEADERS, Header, Schema
from seeding.readers.intake import Intake, first_few
from seeding.readers.layout import Contents, Layout
from seeding.readers.source import Source, table_names
from seeding.readers.tables import Table, read_table
from seeding.readers.times import times

APPLICATIONS = Schema(
    ("item", "tag|tags"), ("member", "time"), order=("member", "item", "tag", "time")
)
LOG_FILES = table_names("applications", "tags")


def read_applications(path: Path, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A tag log as `build_folksonomy` takes it. Rows with blanks stay, for that to count."""
    intake = Intake(columns or {}, strict=True)
    intake.check_roles(APPLICATIONS.roles)
    table = read_table(path, APPLICATIONS, intake)
    intake.check_columns_found(path.name)
    return tag_log(table)


def tag_log(table: Table) -> pd.DataFrame:
    """One row for each application in a table with `item` and `tag` or `tags`."""
    log = table.cells.filter(["item", "tag", "member"])
    if "time" in table:
        log["time"] = times(table)
    if "tags" in table:
        log["tag"] = pd.Series([tags or [""] for tags in lists(table["tags"])], log.index, object)
        log = log.explode("tag")
        replace(table, cells=log).check_cells()
    no_tag = log["tag"] == ""
    table.intake.mention(table.name, log.index[no_tag], "blank tag")
    table.intake.mention(
        table.name, log.index[(log["item"] == "") & ~no_tag].unique(), "blank item"
    )
    return log.reset_index(drop=True)


def noun_of_log(header: Header) -> str | None:
    item = header.key("item")
    # Only MovieLens has tag logs without a header.
    of_movies = item in MOVIE_HEADERS.split() or header.separator == "::"
    return "movie" if of_movies else "artist" if item.startswith("artist") else None


def _log(source: Source) -> Path:
    return source.only_file() or source.need(*LOG_FILES)


def _recognises(source: Source) -> bool:
    return source.has(*LOG_FILES) or source.only_file() is not None


def _read(source: Source, intake: Intake) -> Contents:
    table = read_table(_log(source), APPLICATIONS, intake.part(0, 0.8))
    unread = [
        cell
        for place, cell in enumerate(table.header.cells)
        if cell.strip() and place not in table.header.positions.values()
    ]
    for role in APPLICATIONS.optional:
        if role not in table and unread and table.name not in intake.headers:
            intake.notes.append(
                f"{table.name} has no {role} column. If one of {first_few(unread)} holds it, "
                f"import again with that column mapped to {role}."
            )
    details = None if source.only_file() else find_details(source, intake.part(0.8, 1))
    return Contents(tag_log(table), details, noun_of_log(table.header))


PLAIN = Layout("Plain tables", _recognises, _read, tuple(table_names("ratings")), plain_log=_log)
