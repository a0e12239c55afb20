"""What a reader for one layout provides. `known.LAYOUTS` lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from seeding.readers.source import Source
from seeding.readers.tables.intake import Intake


@dataclass(frozen=True, eq=False)
class Contents:
    log: pd.DataFrame  # as `build_folksonomy` takes it
    details: pd.DataFrame | None = None  # as `read_details` gives them
    noun: str | None = None  # where the log tells and the layout does not
    layout: "Layout | None" = None  # a more particular one, where only the log tells


@dataclass(frozen=True)
class Layout:
    name: str
    # May raise InputError for data that it knows, and knows to be unusable.
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Intake], Contents]
    # Files with a row for each rating, or the like, of an item; the first present is counted.
    ratings: tuple[str, ...] = ()
    noun: str | None = None  # None when only the tables can tell
    terms: str = ""  # what the release asks of researchers; shown in the admin and in exports
    credit: str = ""  # one line for the foot of participants' and members' pages
    # Finds the tag log, in layouts whose log and details are plain tables that can be mapped.
    plain_log: Callable[[Source], Path] | None = None
