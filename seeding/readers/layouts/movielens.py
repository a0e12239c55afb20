"""MovieLens releases: CSV from ml-20m on, Kaggle's copies of those, and ml-10m's `::` files."""

from pathlib import Path

from seeding.errors import InputError
from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.roles.applications import APPLICATIONS, tag_log
from seeding.readers.roles.details import find_details
from seeding.readers.source import Source, table_names
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_table

TAGS = (*table_names("tags", "tag"), "tags.dat")
MOVIES = (*table_names("movies", "movie"), "movies.dat")
RATINGS = (*table_names("ratings", "rating"), "ratings.dat")
ML_100K = ("u.data", "u.item")


def _recognises(source: Source) -> bool:
    if source.has(*table_names("applications", "items")):
        return False
    if source.has(*TAGS):
        return source.has(*MOVIES, *RATINGS)
    if source.has(*ML_100K, *MOVIES, *RATINGS) and source.only_file() is None:
        raise InputError(
            f"{source.name} has movies or ratings but no tags; ml-100k and ml-1m have none. "
            "Give the whole folder of a release with tags, such as ml-latest-small or ml-25m."
        )
    return False


def _log(source: Source) -> Path:
    return source.need(*TAGS)


def _read(source: Source, intake: Intake) -> Contents:
    log = tag_log(read_table(_log(source), APPLICATIONS, intake.part(0, 0.8)))
    return Contents(log, find_details(source, intake.part(0.8, 1)))


MOVIELENS = Layout(
    "MovieLens",
    _recognises,
    _read,
    ratings=RATINGS,
    noun="movie",
    plain_log=_log,
    terms="MovieLens's data is for non-commercial research. Publications must cite Harper and "
    "Konstan (2015), The MovieLens Datasets, doi:10.1145/2827872, and for its genome Vig,"
    " Sen and Riedl (2012), The Tag Genome, doi:10.1145/2362394.2362395. Share what comes"
    " from it only as its README allows: some releases, such as ml-10m, need GroupLens's "
    "permission.",
    credit="Film data from MovieLens, by GroupLens.",
)
