"""An event log as daily counts by tag, kind and member.

There may be tens of millions, so they stay in a Parquet file, which DuckDB scans.
"""

import glob
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from seeding.folksonomy import positions

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

KINDS = ("view", "click", "search", "up", "down")  # in the order of `usage.COUNTS`
FIELDS = ("day", "key", "kind", "member")
_MEMORY = "400MB"


@dataclass(frozen=True, eq=False)
class EventLog:
    keys: list[str]
    members: list[str]  # "" among them, if some events name nobody
    # `day` and `count`, and `key`, `kind` and `member` as positions in their vocabularies.
    file: Path
    # Of the file that was read: its `name` and `sha256`, `events`, `first_day` and `last_day`.
    source: dict[str, Any]

    def counts(
        self,
        by: Collection[str] = FIELDS,
        start: date | None = None,
        end: date | None = None,
        without_keys: Collection[str] = (),
        without_members: Collection[str] = (),
    ) -> pd.DataFrame:
        """`count`, summed by these fields, from `start` up to the day before `end`."""
        fields = [field for field in FIELDS if field in by]
        query = f"""
            SELECT {", ".join(fields)}, sum(count)::BIGINT AS count FROM read_parquet(?)
            WHERE day >= ? AND day < ?
                AND key NOT IN (SELECT unnest(?::INT[])) AND member NOT IN (SELECT unnest(?::INT[]))
            GROUP BY ALL
        """
        given: list[Any] = [
            glob.escape(str(self.file)),
            start or date.min,
            end or date.max,
            positions(without_keys, self.keys).tolist() if without_keys else [],
            positions(without_members, self.members).tolist() if without_members else [],
        ]
        with database() as db:
            frame = db.execute(query, given).df()
        for field, texts in (("key", self.keys), ("kind", KINDS), ("member", self.members)):
            if field in frame:
                frame[field] = np.array(texts, dtype=object)[frame[field].to_numpy(np.intp)]
        return frame


@contextmanager
def database() -> Iterator["DuckDBPyConnection"]:
    """A DuckDB connection that spills to disk rather than outgrow its memory."""
    import duckdb

    with TemporaryDirectory() as spill:
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": _MEMORY,
            "preserve_insertion_order": False,
            "temp_directory": spill,
            "threads": 2,  # each needs its share of the memory
        }
        with duckdb.connect(config=config) as db:
            db.execute("SET enable_progress_bar_print = false; SET TimeZone = 'UTC'")
            yield db
