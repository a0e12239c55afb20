"""A data set's event logs, each a snapshot of daily counts."""

from experiment.catalogue import store
from experiment.catalogue.models import Snapshot
from seeding import snapshot
from seeding.events import EventLog


def open_log(log: Snapshot) -> EventLog:
    return snapshot.read_events(store.root() / log.digest)
