"""A Tag Genome given as the data set. Only the 2021 release says which tags were applied."""

import pandas as pd

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.layouts.movielens import TAGS
from seeding.readers.layouts.plain import LOG_FILES
from seeding.readers.roles.details import find_details
from seeding.readers.roles.relevance import SCORE_FILES, SCORES, is_2021_layout
from seeding.readers.roles.tag_ids import name_tags, read_tag_names
from seeding.readers.source import Source
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_header, read_table

TAG_COUNTS = Schema(("item", "tag_id", "num"))


def _recognises(source: Source) -> bool:
    if source.has("tag_count.json"):
        return True
    if _holds_only_scores(source):
        raise InputError(
            f"{source.name} holds relevance scores but no tag applications. Import a data set "
            "with tags, such as ml-latest-small, and give this as its relevance."
        )
    return False


def _holds_only_scores(source: Source) -> bool:
    logs = {*LOG_FILES, *TAGS}
    if source.has("tag_relevance.dat"):
        logs.remove("tags.dat")  # a vocabulary there, and a log in ml-10m
    if source.has(*logs):
        return False
    if source.has(*SCORE_FILES):
        return True
    file = source.only_file()
    if file is None:
        return False
    # Under another name, its item and tag columns would pass for a tag log.
    header = read_header(file, SCORES, {})
    return is_2021_layout(header) or (header.line > 0 and header.key("relevance") == "relevance")


def _read(source: Source, intake: Intake) -> Contents:
    tags = read_tag_names(source.need("tags.json"), intake.part(0, 0.1))
    table = read_table(source.need("tag_count.json"), TAG_COUNTS, intake.part(0.1, 0.6))
    table = name_tags(table, tags)
    counts = numbers(table, "num", counts=True)
    if (wrong := counts % 1 != 0).any():
        table.refuse("num", wrong, "is not a whole number. Use the file as it was released.")
    if (beyond := counts.cumsum() > limits.APPLICATIONS).any():
        problem = (
            f"passes the limit of {limits.APPLICATIONS:,} applications. Use a part of the data."
        )
        table.refuse("num", beyond, problem)
    log = pd.DataFrame(
        {role: table[role].to_numpy().repeat(counts.astype(int)) for role in ("item", "tag")}
    )
    return Contents(log, find_details(source, intake.part(0.6, 1)))


TAG_GENOME = Layout(
    "Tag Genome 2021",
    _recognises,
    _read,
    ratings=("ratings.json",),
    noun="movie",
    terms="The Tag Genome of 2021 is under CC BY-NC 3.0: for non-commercial use, with credit to"
    " Kotkov, Maslov and Neovius (2021) and to Vig, Sen and Riedl (2012), The Tag Genome,"
    " doi:10.1145/2362394.2362395.",
    credit="Film data from the Tag Genome of 2021, by GroupLens (CC BY-NC 3.0).",
)
