"""Tag ids, which HetRec and the Tag Genome use in place of tags."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import Table, read_table

NAMES = Schema(
    ("tag_id", "tag"),
    synonyms={"tag_id": "id", "tag": "value"},
    order=("tag_id", "tag", "popularity"),
)


def read_tag_names(path: Path, intake: Intake) -> pd.Series:
    """Tags, indexed by id."""
    table = read_table(path, NAMES, intake)
    table = table.without(table["tag"] == "", "tag id without a tag")
    table = table.without(table["tag_id"].duplicated(), "repeated tag id")
    return table.cells.set_index("tag_id")["tag"]


def name_tags(table: Table, names: pd.Series) -> Table:
    """Give a table with `tag_id` its `tag`."""
    table = table.without(~table["tag_id"].isin(names.index), "unknown tag id")
    return replace(table, cells=table.cells.assign(tag=table["tag_id"].map(names)))
