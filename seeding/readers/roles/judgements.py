"""People's judgements of relevance: a plain table, or the 2021 Tag Genome's survey."""

from pathlib import Path

import pandas as pd

from seeding.errors import InputError
from seeding.folksonomy import Folksonomy, tidy_tag
from seeding.judgements import HIGHEST, LOWEST, NOT_SURE, judgements_of
from seeding.phrases import counted
from seeding.readers.roles.relevance import TAG_FILES
from seeding.readers.roles.tag_ids import name_tags, read_tag_names
from seeding.readers.source import Source, beside, open_source, table_names
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.table import read_table

JUDGEMENTS = Schema(
    ("item", "tag|tag_id", "score"),
    ("member",),
    synonyms={"score": "answer judgement judgment rating"},
)
JUDGEMENT_FILES = (*table_names("judgements", "judgments"), "survey_answers.json")


def read_judgements(path: Path, folksonomy: Folksonomy, intake: Intake) -> pd.DataFrame:
    """From a file, folder or archive."""
    with open_source(path, intake.progress) as source:
        file = find_judgements(source)
        return read_answers(file, None if file == path else source, folksonomy, intake)


def find_judgements(source: Source) -> Path:
    return source.only_file() or source.need(*JUDGEMENT_FILES)


def read_answers(
    path: Path, source: Source | None, folksonomy: Folksonomy, intake: Intake
) -> pd.DataFrame:
    """Without "not sure" or who answered. Tag ids are looked up in `source`, or beside the file."""
    table = read_table(path, JUDGEMENTS, intake)
    scores = numbers(table, "score")
    if (wrong := scores.notna() & (scores != NOT_SURE) & ~scores.between(LOWEST, HIGHEST)).any():
        problem = f"is not from {LOWEST} to {HIGHEST}, or {NOT_SURE} for not sure. Rescale it."
        table.refuse("score", wrong, problem)
    if "tag_id" in table:
        names = (source or beside(path)).need(*TAG_FILES)
        table = name_tags(table, read_tag_names(names, intake.part(1, 1)))
    blank = (table.cells[["item", "tag"]] == "").any(axis=1) | scores[table.cells.index].isna()
    cells = table.without(blank, "incomplete judgement").cells.assign(score=scores)
    unsure = cells["score"] == NOT_SURE
    cells = cells[cells["score"] >= LOWEST]
    if cells.empty:
        raise InputError(
            f"{path.name} has no row with an item, a tag and a score from {LOWEST} to {HIGHEST}. "
            "Fill them in."
        )
    unknown = ~cells["item"].isin(folksonomy.items)
    if unknown.all():
        raise InputError(
            f"No item in {path.name} is in the data set: it has "
            f"{first_few(cells['item'].unique())}, and the data set has "
            f"{first_few(folksonomy.items)}. Give judgements of this data set's items."
        )
    if unsure.any():
        intake.notes.append(
            f'{path.name}: left out {counted(unsure.sum(), "answer")} of "not sure".'
        )
    if unknown.any():
        intake.notes.append(
            f"{path.name} has {counted(unknown.sum(), 'answer')} about items that the data set "
            f"lacks (id {first_few(cells['item'][unknown].unique())})."
        )
    rows = zip(cells["item"], cells["tag"], cells["score"], strict=True)
    return judgements_of((item, tidy_tag(tag), score, 1) for item, tag, score in rows)
