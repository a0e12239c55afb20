"""Tables that describe items: titles, credits, posters and outside ids."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from seeding.corpus import LIST_DETAILS, TEXT_DETAILS
from seeding.readers.roles.titles import TMDB_POSTERS, split_title
from seeding.readers.source import Source, table_names
from seeding.readers.tables.cells import NO_VALUE, lists, numbers
from seeding.readers.tables.headers import Header, Schema, header_key
from seeding.readers.tables.intake import Intake, place
from seeding.readers.tables.table import Table, read_table

DETAILS = Schema(
    ("item",),
    (*TEXT_DETAILS, *LIST_DETAILS, "popularity"),
    synonyms={"item": "id tmdbid"},
    order=("item", "title", "genres"),
)
DETAIL_FILES = (*table_names("items", "movies", "movie"), "movies.dat", "metadata.json")
_TMDB_HEADERS = {"posterpath", "voteaverage", "originallanguage", "belongstocollection"}
NO_GENRE = "(no genres listed)"
# With no user name or password, which every visitor could read.
_ADDRESS = re.compile(r"https?://[^\s/\\?#@]+(?:[/?#]\S*)?", re.IGNORECASE)


def find_details(source: Source, intake: Intake) -> pd.DataFrame | None:
    """What a data set's own files say of its items."""
    path = source.find(*DETAIL_FILES)
    if path is None:
        return None
    details = read_details(path, intake)
    if links := source.find(*table_names("links", "link")):
        ids = read_details(links, intake.part(1, 1)).filter(["imdb", "tmdb"])
        details = details.combine_first(ids).reindex(details.index)
    return details


def read_details(path: Path, intake: Intake, *, films: bool = True) -> pd.DataFrame:
    """The columns that the file has, indexed by item id, with NaN for blank cells."""
    table = read_table(path, DETAILS, intake)
    table = table.without(table["item"] == "", "details without an item")
    if by_tmdb := _has_tmdb_ids(table.header):
        # Kaggle's movies_metadata.csv has a few rows that a line break cut in two.
        table = table.without(~table["item"].str.fullmatch("[0-9]+"), "not a TMDB id")
    table = table.without(table["item"].duplicated(), "repeated item details")
    details = table.cells.copy()
    if by_tmdb:
        details["tmdb"] = details["item"]
    if "year" in table:
        details["year"] = _years(table)
    if films and "title" in table:
        details["title"], details["year"] = _titles_and_years(details)
    if "poster" in table:
        details["poster"] = _posters(table)
    if "imdb" in table:
        digits = table["imdb"].str.extract(r"(?:^|tt)0*([1-9]\d*)(?:$|/)", expand=False)
        details["imdb"] = digits.str.zfill(7)
    if "popularity" in table:
        details["popularity"] = numbers(table, "popularity", counts=True)
    details = details.mask(details == "")
    for role in LIST_DETAILS:
        if role in table:
            names = [
                [name for name in cell if name.lower() != NO_GENRE] for cell in lists(table[role])
            ]
            details[role] = pd.Series([cell or np.nan for cell in names], details.index, object)
    return details.set_index("item")


def _has_tmdb_ids(header: Header) -> bool:
    """Whether the item column holds TMDB's ids, which look just like MovieLens's."""
    item, keys = header.key("item"), set(map(header_key, header.cells))
    if "tmdb" in header.positions:
        return False
    credits = keys == {"movieid", "title", "cast", "crew"}
    return item == "tmdbid" or credits or (item == "id" and bool(keys & _TMDB_HEADERS))


def _years(table: Table) -> pd.Series:
    # The year of a release date will do, and so will a year with a thousands separator.
    texts = table["year"].str.replace(r"^([12])[,.\s](\d{3})$", r"\1\2", regex=True)
    years = texts.str.extract(r"(?<![\d.])([12]\d{3})(?!\d)", expand=False)
    years = years.fillna(texts.str.extract(r"\.([12]\d{3})(?:$|[ ,])", expand=False))
    # A release date that a spreadsheet saved as its number of days.
    days = texts[texts.str.fullmatch(r"[1-5][0-9]{4}(?:\.0)?")].astype(float)
    if table.header.key("year").endswith(("date", "released")) and len(days):
        dates = pd.to_datetime(days, unit="D", origin="1899-12-30")
        years.loc[days.index] = dates.dt.year.astype(str)
    unread = years.isna() & ~texts.str.lower().isin(NO_VALUE | {"0"})
    if unread.any():
        lines = place(table.name, texts.index[unread])
        table.intake.notes.append(f"{lines}: the year is not four digits, so it is left blank.")
    return years.fillna("")


def _titles_and_years(details: pd.DataFrame) -> tuple[list[str], list[str]]:
    years = details["year"].tolist() if "year" in details else [""] * len(details)
    parts = [split_title(title) for title in details["title"]]
    return (
        [title for title, _ in parts],
        [year or in_title for year, (_, in_title) in zip(years, parts, strict=True)],
    )


def _posters(table: Table) -> pd.Series:
    posters = table["poster"].str.replace(" ", "%20")
    if table.header.key("poster") == "posterpath":
        posters = posters.str.replace(r"^(?=/[\w.-]+$)", TMDB_POSTERS, regex=True)
    usable = posters.str.fullmatch(_ADDRESS).astype(bool)
    if (dropped := ~usable & (posters != "")).any():
        lines = place(table.name, posters.index[dropped])
        table.intake.notes.append(
            f"{lines}: the poster is not a plain http(s) address, so is unused."
        )
    return posters.where(usable, "")
