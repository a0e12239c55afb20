"""A data set's event logs, each a snapshot of daily counts."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from experiment.catalogue import store
from experiment.catalogue.models import Dataset, Snapshot
from seeding import snapshot
from seeding.errors import InputError
from seeding.event_log import EventLog
from seeding.phrases import counted
from seeding.readers.roles.events import EVENTS, read_events
from seeding.readers.roles.usage import check_tags, holds_events, usage_table
from seeding.readers.tables.intake import Intake

Days = set[tuple[date, str]]  # each with a kind of event


def open_log(log: Snapshot) -> EventLog:
    return snapshot.read_events(store.folder_of(log.digest))


def counts_in(log: Snapshot, by: tuple[str, ...], *filters: Hashable) -> pd.DataFrame:
    """As `EventLog.counts`. Sums by day alone or by tag alone are small, and so are kept."""
    small = "member" not in by and not {"day", "key"} <= set(by)
    return (_counts if small else _counts.__wrapped__)(log.digest, by, *filters).copy(deep=False)


@lru_cache(maxsize=8)
def _counts(digest: str, *asked: Any) -> pd.DataFrame:
    return snapshot.read_events(store.folder_of(digest)).counts(*asked)


@contextmanager
def stored_log(log: EventLog, *, imported: bool) -> Iterator[dict[str, Any]]:
    """As `store.stored`, giving its row's fields. If `imported`, the import's usage is its sums."""
    with store.stored(snapshot.write_events, log) as digest:
        yield {
            "kind": Snapshot.Kind.EVENTS,
            "digest": digest,
            "basis": log.source["sha256"],
            "summary": log.source | {"imported": imported},
        }


def add_log(
    dataset: Dataset,
    path: Path,
    intake: Intake,
    elsewhere: Callable[[], Iterable[tuple[str, Days]]] = tuple,
) -> tuple[Snapshot, bool]:
    """The log's snapshot, and whether it is new: a file counts once, whatever its name.

    `elsewhere` names what else has counted use by day, which the log must not overlap either.
    """
    intake.check_roles(EVENTS.roles)
    with usage_table(path) as file:
        if not holds_events(file, intake):
            raise InputError(
                f"{file.name} is not an event log. Give a table with the columns tag, event and "
                "time. Totals can only be imported with a data set."
            )
        log = read_events(file, intake)
    intake.check_columns_found(path.name)
    folksonomy = store.open_corpus(dataset.latest_corpus()).folksonomy
    check_tags(log, folksonomy, intake)
    with store.lock(dataset):
        logs = dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS)
        if same := logs.filter(basis=log.source["sha256"]).first():
            return same, False
        held = _days_in(log)
        for name, other in (*logged_days(dataset, held), *elsewhere()):
            if shared := held & other:
                raise InputError(
                    f"{log.source['name']} overlaps {name}: both have {overlap(shared)}, which "
                    "would count twice. Nothing was added. Leave those days out of the file or, to "
                    "replace a log that was added, remove it first."
                )
        with stored_log(log, imported=False) as fields:
            return dataset.snapshots.create(**fields), True


def logged_days(dataset: Dataset, near: Days) -> Iterator[tuple[str, Days]]:
    """The name and days of each log whose period has any of these."""
    days = {str(day) for day, _ in near}
    for log in dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS).order_by("pk"):
        if any(log.summary["first_day"] <= day <= log.summary["last_day"] for day in days):
            yield log.summary["name"], _days_in(open_log(log))


def overlap(shared: Days) -> str:
    days, kinds = (sorted(set(column)) for column in zip(*shared, strict=True))
    when = f"{counted(len(days), 'day')} from {days[0]} to {days[-1]}" if days[1:] else days[0]
    return f"{', '.join(kinds)} events on {when} (UTC)"


def _days_in(log: EventLog) -> Days:
    counts = log.counts(by=("day", "kind"))
    return set(zip(counts["day"].dt.date, counts["kind"], strict=True))
