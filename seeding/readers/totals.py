"""Usage totals: how often each tag was seen, clicked, searched for and voted on."""

from pathlib import Path

import numpy as np

from seeding.errors import InputError
from seeding.folksonomy import Folksonomy
from seeding.readers.cells import numbers
from seeding.readers.headers import Schema
from seeding.readers.intake import Intake
from seeding.readers.source import table_names
from seeding.readers.tables import read_header, read_table
from seeding.usage import COUNTS, Usage

TOTALS = Schema(("tag", "views", "clicks", "searches"), ("ups", "downs"))
USAGE_FILES = table_names("usage")
EVENTS = Schema(("tag", "event"), synonyms={"event": "eventtype action"})


def read_usage(path: Path, folksonomy: Folksonomy, intake: Intake) -> Usage:
    header = intake.headers.get(path.name) or read_header(path, TOTALS, intake.columns)
    has_totals = not header.missing(TOTALS)
    if not has_totals and not read_header(path, EVENTS, intake.columns).missing(EVENTS):
        raise InputError(
            f"{path.name} lists single events, and usage is read only as totals. Give one row for "
            "each tag, with the columns tag, views, clicks, searches and optionally ups and downs."
        )
    table = read_table(path, TOTALS, intake)
    counts = {role: numbers(table, role, counts=True).fillna(0) for role in COUNTS if role in table}
    tag = folksonomy.tag_positions(table["tag"])
    known = tag >= 0
    if not known.any():
        raise InputError(
            f"No tag in {path.name} is in the data set; it starts with {table['tag'].iloc[0]!r}. "
            "Give tags as text, not as ids."
        )
    intake.skip(path.name, table.cells.index[~known], "usage of a tag that nobody applied")
    totals = np.zeros((len(COUNTS), len(folksonomy.tags)))
    for role, values in counts.items():
        np.add.at(totals[COUNTS.index(role)], tag[known], values.to_numpy()[known])
    views, clicks, searches, ups, downs = totals
    return Usage(views=views, clicks=clicks, searches=searches, ups=ups, downs=downs)
