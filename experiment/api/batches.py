"""Writing a batch: all of it or none, and only once."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from hashlib import sha256

from django.db import transaction

from experiment.api import schemas
from experiment.api.models import Batch
from experiment.community import activity
from experiment.community.models import Application
from experiment.community.tagging import apply_tags
from seeding.errors import InputError
from seeding.folksonomy import tag_key

_AT_ONCE = 500  # well within SQLite's limit on a statement's parameters


class IdTaken(InputError):
    pass


def count_events(dataset: int, sent: schemas.Events) -> schemas.Receipt:
    counts: Counter[tuple[date, str, str, str, bool]] = Counter()
    for one in sent.events:
        cell = one.time.date(), tag_key(one.tag), one.event.value, one.member or "", one.prompted
        counts[cell] += one.count

    def write() -> int:
        activity.add(dataset, counts)
        return counts.total()

    return _once(dataset, "events", sent, len(sent.events), write)


def add_applications(dataset: int, sent: schemas.Applications) -> schemas.Receipt:
    rows = [(one.member, one.item, one.tag, one.time) for one in sent.applications]

    def write() -> int:
        return apply_tags(dataset, rows, Application.Source.API)

    return _once(dataset, "applications", sent, len(rows), write)


def remove_applications(dataset: int, sent: schemas.Removals) -> schemas.Receipt:
    """A key may undo only what keys have done, not a study's results or the import."""
    unwanted = sorted({(one.item, tag_key(one.tag), one.member) for one in sent.applications})
    ours = Application.objects.filter(dataset=dataset, source=Application.Source.API)

    def write() -> int:
        removed = 0
        for start in range(0, len(unwanted), _AT_ONCE):
            some = set(unwanted[start : start + _AT_ONCE])
            items, _, members = map(set, zip(*some, strict=True))
            near = ours.filter(item__in=items, member__in=members)
            rows = near.values_list("pk", "item", "key", "member")
            removed += ours.filter(pk__in=[row[0] for row in rows if row[1:] in some]).delete()[0]
        return removed

    return _once(dataset, "removals", sent, len(sent.applications), write)


def _once(
    dataset: int, kind: str, sent: schemas.Batch, entries: int, write: Callable[[], int]
) -> schemas.Receipt:
    # Of the parsed content, so that a retry may differ in spacing or in the order of fields.
    digest = sha256(sent.model_dump_json(exclude_defaults=True).encode()).hexdigest()
    with transaction.atomic():
        # A simultaneous twin waits here on the unique index, and then finds this receipt.
        batch, new = Batch.objects.get_or_create(
            dataset_id=dataset, kind=kind, external_id=sent.batch, defaults={"digest": digest}
        )
        if new:
            batch.result = {"entries": entries, "counted": write()}
            batch.save(update_fields=["result"])
    if batch.digest != digest:
        raise IdTaken(f"Batch {sent.batch!r} came before with other content. Give this a new id.")
    return schemas.Receipt(batch=sent.batch, repeated=not new, **batch.result)
