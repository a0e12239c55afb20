"""Ratings or listening counts, which serve only to say how popular each item is."""

from pathlib import Path

import pandas as pd

from seeding.readers.tables.bulk import large_table
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_table

RATINGS = Schema(("item",), order=("member", "item", "rating", "time"))


def count_rows_by_item(path: Path, intake: Intake) -> pd.Series:
    with large_table(path, RATINGS, intake) as large:
        if large:
            counts = large.query(
                f"SELECT item, count(*) AS n FROM ({large.rows}) GROUP BY 1", intake
            )
            return counts["n"].groupby(large.tidied(counts["item"].fillna(""), "item")).sum()
    return read_table(path, RATINGS, intake, may_be_empty=True)["item"].value_counts()
