"""Plain tables: a tag log in a file of its own, or a folder with `applications.csv`."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.roles.applications import APPLICATIONS, tag_log
from seeding.readers.roles.details import find_details
from seeding.readers.roles.follows import FOLLOW_FILES
from seeding.readers.source import Source, table_names
from seeding.readers.tables.headers import MOVIE_HEADERS, Header, header_key
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.table import Table, read_table

NOUNS = {"tweet": "tweet", "status": "tweet"} | {
    noun: noun for noun in ("artist", "article", "photo", "question", "post")
}
LOG_FILES = table_names("applications", "tags")


def _with_texts(
    details: pd.DataFrame | None, table: Table, log: pd.DataFrame
) -> pd.DataFrame | None:
    """A tagged item's first text is its synopsis, unless its details give one."""
    if "text" not in table:
        return details
    posts = table.cells[(table["text"] != "") & table["item"].isin(log["item"][log["tag"] != ""])]
    posts = posts[posts["item"] != ""].drop_duplicates("item").set_index("item")
    texts = posts["text"].to_frame("synopsis")
    if details is None:
        return texts
    return details.combine_first(texts).reindex(details.index.union(texts.index, sort=False))


def noun_of_log(header: Header) -> str | None:
    item = header.key("item")
    # Only MovieLens has tag logs without a header.
    of_movies = item in MOVIE_HEADERS.split() or header.separator == "::"
    if of_movies:
        return "movie"
    if _is_tagmaps(header):
        return "photo"
    named = (noun for start, noun in NOUNS.items() if item.startswith(start))
    return next(named, "post" if "text" in header.positions and item in ("id", "idstr") else None)


def _is_tagmaps(header: Header) -> bool:
    return {"originid", "guid"} <= set(map(header_key, header.cells))


def _log(source: Source) -> Path:
    return _only_log(source) or source.need(*LOG_FILES)


def _recognises(source: Source) -> bool:
    return source.has(*LOG_FILES) or _only_log(source) is not None


def _only_log(source: Source) -> Path | None:
    """A log under any name, alone or beside its follows."""
    others = {name: file for name, file in source.files.items() if name not in FOLLOW_FILES}
    return source.only_file() or replace(source, files=others).only_file()


def _read(source: Source, intake: Intake) -> Contents:
    table = read_table(_log(source), APPLICATIONS, intake.part(0, 0.8))
    unread = [
        cell
        for place, cell in enumerate(table.header.cells)
        if cell.strip() and place not in table.header.positions.values()
    ]
    for role in ("member", "time"):
        if role not in table and unread and table.name not in intake.headers:
            intake.notes.append(
                f"{table.name} has no {role} column. If one of {first_few(unread)} holds it, "
                f"import again with that column mapped to {role}."
            )
    details = None if _only_log(source) else find_details(source, intake.part(0.8, 1))
    log = tag_log(table)
    layout = TAGMAPS if _is_tagmaps(table.header) else None
    return Contents(log, _with_texts(details, table, log), noun_of_log(table.header), layout)


PLAIN = Layout(
    "Plain tables", _recognises, _read, ratings=tuple(table_names("ratings")), plain_log=_log
)


TAGMAPS = replace(
    PLAIN,
    name="TagMaps' Flickr tables",
    terms="The Flickr data that TagMaps publishes is under CC BY: whoever shows or shares it "
    "must credit Flickr's members.",
    credit="Photo data from Flickr, by its members (CC BY), collected for TagMaps.",
)
