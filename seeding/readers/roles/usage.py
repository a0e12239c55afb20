"""How often tags were seen, clicked, searched for and voted on: as totals, or as `events`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from seeding.errors import InputError
from seeding.event_log import EventLog
from seeding.folksonomy import Folksonomy
from seeding.phrases import counted
from seeding.progress import silent
from seeding.readers.roles.events import EVENTS, read_events
from seeding.readers.source import open_source, table_names
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_header, read_table
from seeding.usage import COUNTS, Usage, total_usage

USAGE_FILES = table_names("usage")
TOTALS = Schema(("tag", "views", "clicks", "searches"), ("ups", "downs"))
# For a preview of a table whose headers do not say which it is.
EITHER = Schema(
    ("tag", "views|event"), ("clicks", "searches", "ups", "downs", "time", "member", "count")
)


def read_usage(path: Path, folksonomy: Folksonomy, intake: Intake) -> tuple[Usage, EventLog | None]:
    with usage_table(path) as file:
        if not holds_events(file, intake):
            return _read_totals(file, folksonomy, intake), None
        log = read_events(file, intake)
    check_tags(log, folksonomy, intake)
    return total_usage(log.counts(by=("key", "kind")), folksonomy), log


def check_tags(log: EventLog, folksonomy: Folksonomy, intake: Intake) -> None:
    known = folksonomy.tag_positions(log.keys) >= 0
    _check_tags_known(known, log.source["name"], log.keys[0])
    if unknown := int((~known).sum()):
        intake.notes.append(
            f"{log.source['name']} has events for {counted(unknown, 'tag')} that nobody applied. "
            "They are kept, and count once somebody does."
        )


def holds_events(file: Path, intake: Intake) -> bool:
    if chosen := intake.headers.get(file.name):
        return "event" in chosen.positions
    return usage_schema(file, intake.columns) is EVENTS


def usage_schema(file: Path, columns: Mapping[str, str]) -> Schema:
    with usage_table(file, head=True) as head:
        totals, events = (read_header(head, schema, columns) for schema in (TOTALS, EVENTS))
    if not totals.missing(TOTALS):
        return TOTALS
    if "event" in events.positions:
        return EVENTS
    if totals.positions.keys() - {"tag"}:
        return TOTALS
    return EITHER


@contextmanager
def usage_table(path: Path, *, head: bool = False) -> Iterator[Path]:
    """The file itself, or the one in a zip. `head` cuts it short, since a log may be huge."""
    with open_source(path, silent, heads=head) as files:
        if not (file := files.only_file() or files.find(*USAGE_FILES)):
            raise InputError(f"{files.name} holds several files and no usage.csv. Give one file.")
        yield file


def _read_totals(path: Path, folksonomy: Folksonomy, intake: Intake) -> Usage:
    table = read_table(path, TOTALS, intake)
    counts = {role: numbers(table, role, counts=True).fillna(0) for role in COUNTS if role in table}
    tag = folksonomy.tag_positions(table["tag"])
    known = tag >= 0
    _check_tags_known(known, path.name, table["tag"].iloc[0])
    intake.skip(path.name, table.cells.index[~known], "usage of a tag that nobody applied")
    totals = np.zeros((len(COUNTS), len(folksonomy.tags)))
    for role, values in counts.items():
        np.add.at(totals[COUNTS.index(role)], tag[known], values.to_numpy()[known])
    views, clicks, searches, ups, downs = totals
    return Usage(views=views, clicks=clicks, searches=searches, ups=ups, downs=downs)


def _check_tags_known(known: np.ndarray, file: str, first: str) -> None:
    if not known.any():
        raise InputError(
            f"No tag in {file} is in the data set; it starts with {first!r}. "
            "Give tags as text, not as ids."
        )
