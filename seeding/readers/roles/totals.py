"""Usage totals: how often each tag was seen, clicked, searched for and voted on."""

from pathlib import Path

import numpy as np

from seeding.errors import InputError
from seeding.folksonomy import Folksonomy
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_table
from seeding.usage import COUNTS, Usage

TOTALS = Schema(("tag", "views", "clicks", "searches"), ("ups", "downs"))


def read_totals(path: Path, folksonomy: Folksonomy, intake: Intake) -> Usage:
    table = read_table(path, TOTALS, intake)
    counts = {role: numbers(table, role, counts=True).fillna(0) for role in COUNTS if role in table}
    tag = folksonomy.tag_positions(table["tag"])
    known = tag >= 0
    check_tags_known(known, path.name, table["tag"].iloc[0])
    intake.skip(path.name, table.cells.index[~known], "usage of a tag that nobody applied")
    totals = np.zeros((len(COUNTS), len(folksonomy.tags)))
    for role, values in counts.items():
        np.add.at(totals[COUNTS.index(role)], tag[known], values.to_numpy()[known])
    views, clicks, searches, ups, downs = totals
    return Usage(views=views, clicks=clicks, searches=searches, ups=ups, downs=downs)


def check_tags_known(known: np.ndarray, file: str, first: str) -> None:
    if not known.any():
        raise InputError(
            f"No tag in {file} is in the data set; it starts with {first!r}. "
            "Give tags as text, not as ids."
        )
