"""HetRec 2011's MovieLens and Last.fm data sets."""

import re
from pathlib import Path

import pandas as pd

from seeding.phrases import counted
from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.roles.applications import tag_log
from seeding.readers.roles.details import read_details
from seeding.readers.roles.tag_ids import name_tags, read_tag_names
from seeding.readers.roles.titles import same_film
from seeding.readers.source import Source
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import Table, read_table

# Each log comes twice: with timestamps, and with the date in parts.
TAGGED_MOVIES = ("user_taggedmovies-timestamps.dat", "user_taggedmovies.dat")
TAGGED_ARTISTS = ("user_taggedartists-timestamps.dat", "user_taggedartists.dat")
RATED_MOVIES = ("user_ratedmovies-timestamps.dat", "user_ratedmovies.dat")
DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
TAGGED = Schema(
    ("member", "item", "tag_id"),
    ("time", *DATE_PARTS),
    synonyms={part: f"date{part}" for part in DATE_PARTS},
)
NAME_FILES = {
    "genres": "movie_genres.dat",
    "directors": "movie_directors.dat",
    "actors": "movie_actors.dat",
}
NAMES = Schema(("item", "name"), ("ranking",), synonyms={"name": "genre directorname actorname"})
MATCHES = Schema(("item",), ("match",), synonyms={"item": "id", "match": "rtid"})
# The file lists whole casts, down to the extras.
LEADING_ACTORS = 10


def _read_movies(source: Source, intake: Intake) -> Contents:
    log = _read_log(source, TAGGED_MOVIES, intake.part(0, 0.4))
    details = read_details(source.need("movies.dat"), intake.part(0.4, 0.6))
    for role, name in NAME_FILES.items():
        if path := source.find(name):
            details[role] = _read_names(path, intake.part(0.6, 1))
    details = _drop_other_films_credits(details, source.need("movies.dat"), intake.part(1, 1))
    return Contents(log, details)


def _drop_other_films_credits(details: pd.DataFrame, path: Path, intake: Intake) -> pd.DataFrame:
    """Credits come from a second match, to Rotten Tomatoes, which fails on its own account."""
    # An intake of its own, as this file's faulty rows are on the record already.
    table = read_table(path, MATCHES, Intake(progress=intake.progress))
    if "match" not in table:
        return details
    matches = table.cells.drop_duplicates("item").set_index("item")["match"]
    films = details.reindex(columns=["title", "year"]).assign(match=matches).fillna("")
    wrong = [not _names_film(*film) for film in films.itertuples(index=False)]
    credits = details.columns.intersection(["directors", "actors"])
    if lost := int(details.loc[wrong, credits].notna().any(axis=1).sum()):
        details.loc[wrong, credits] = None
        intake.notes.append(
            f"Credits are dropped for {counted(lost, 'movie')} whose Rotten Tomatoes id does not "
            "fit the title, as they may be another film's."
        )
    return details


def _names_film(title: str, year: str, match: str) -> bool:
    """Ids look like `1068044-jumanji` and `king_kong_2005`."""
    name = re.sub(r"[_-]+", " ", re.sub(r"^\d{6,}[_-]", "", match))
    dated = re.fullmatch(r"(.+?) ?((?:19|20)\d\d)", name)
    return same_film(title, year, name, year) or bool(
        dated and same_film(title, year, *dated.groups())
    )


def _read_artists(source: Source, intake: Intake) -> Contents:
    log = _read_log(source, TAGGED_ARTISTS, intake.part(0, 0.8))
    details = read_details(source.need("artists.dat"), intake.part(0.8, 1), films=False)
    return Contents(log, details)


def _read_log(source: Source, names: tuple[str, ...], intake: Intake) -> pd.DataFrame:
    tags = read_tag_names(source.need("tags.dat"), intake.part(0, 0.1))
    table = name_tags(read_table(source.need(*names), TAGGED, intake.part(0.1, 1)), tags)
    log = tag_log(table)
    if "time" not in table and all(part in table for part in DATE_PARTS[:3]):
        log["time"] = _join_dates(table).to_numpy()
    return log


def _join_dates(table: Table) -> pd.Series:
    parts = pd.DataFrame({part: numbers(table, part) for part in DATE_PARTS if part in table})
    return pd.to_datetime(parts, errors="coerce")


def _read_names(path: Path, intake: Intake) -> pd.Series:
    """A list of names for each item, in order of billing where there is one."""
    table = read_table(path, NAMES, intake, may_be_empty=True)
    rows = table.cells[table["name"] != ""]
    if "ranking" in table:
        rows = rows.assign(ranking=numbers(table, "ranking")).sort_values("ranking", kind="stable")
        rows = rows.groupby("item").head(LEADING_ACTORS)
    names: dict[str, list[str]] = {}
    for item, name in zip(rows["item"].tolist(), rows["name"].tolist(), strict=True):
        names.setdefault(item, []).append(name)
    return pd.Series(names, dtype=object)


HETREC_MOVIELENS = Layout(
    "HetRec MovieLens",
    lambda source: source.has(*TAGGED_MOVIES),
    _read_movies,
    ratings=RATED_MOVIES,
    noun="movie",
    terms="HetRec's MovieLens data is for non-commercial use. Credit GroupLens and Cantador, "
    "Brusilovsky and Kuflik (2011), HetRec 2011.",
    credit="Film data from MovieLens, by GroupLens, through HetRec 2011.",
)
HETREC_LASTFM = Layout(
    "HetRec Last.fm",
    lambda source: source.has(*TAGGED_ARTISTS),
    _read_artists,
    ratings=("user_artists.dat",),
    noun="artist",
    terms="HetRec's Last.fm data is for non-commercial use. Cite Last.fm (https://www.last.fm),"
    " and perhaps Cantador, Brusilovsky and Kuflik (2011), HetRec 2011.",
    credit="Music data from Last.fm (www.last.fm), through HetRec 2011.",
)
