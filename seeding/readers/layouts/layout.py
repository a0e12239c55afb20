"""What a reader for one layout provides. `dataset.LAYOUTS` lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from seeding.readers.source import Source
from seeding.readers.tables.intake import Intake


@dataclass(frozen=True, eq=False)
class Contents:
    log: pd.DataFrame  # as `build_folksonomy` takes it
    details: pd.DataFrame | None  # as `read_details` gives them
    noun: str | None = None  # where the log tells and the layout does not
    release: str | None = None  # likewise: its name among the terms


@dataclass(frozen=True)
class Layout:
    name: str
    # May raise InputError for data that it knows, and knows to be unusable.
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Intake], Contents]
    # Files with a row for each rating, or the like, of an item; the first present is counted.
    ratings: tuple[str, ...] = ()
    noun: str | None = None  # None when only the tables can tell
    # Finds the tag log, in layouts whose log and details are plain tables that can be mapped.
    plain_log: Callable[[Source], Path] | None = None
