"""Writing a batch: all of it or none, and only once."""

from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from experiment.api import schemas
from experiment.api.models import Batch
from experiment.community import activity
from experiment.community.imported import import_of
from experiment.community.models import Application, Retraction
from experiment.community.tagging import apply_tags
from seeding.errors import InputError
from seeding.folksonomy import tag_key

Triple = tuple[str, str, str]  # member, item, key

_AT_ONCE = 500  # well within SQLite's limit on a statement's parameters


class IdTaken(InputError):
    pass


def count_events(dataset: int, sent: schemas.Events) -> schemas.Receipt:
    counts: Counter[activity.Cell] = Counter()
    for one in sent.events:
        cell = one.time.date(), tag_key(one.tag), one.event.value, one.member or "", one.prompted
        counts[cell] += one.count

    def write() -> int:
        activity.add(dataset, counts)
        return counts.total()

    return _once(dataset, "events", sent, len(sent.events), write)


def add_applications(dataset: int, sent: schemas.Applications) -> schemas.Receipt:
    rows = [(one.member, one.item, one.tag, one.time) for one in sent.applications]
    triples = _triples(sent.applications)
    # Before the transaction, as opening a large import must not hold up other writers.
    imported = _in_import(dataset, triples)

    def write() -> int:
        restored = _delete(Retraction.objects.filter(dataset=dataset), imported)
        return restored + apply_tags(dataset, rows, Application.Source.API)

    return _once(dataset, "applications", sent, len(rows), write)


def remove_applications(dataset: int, sent: schemas.Removals) -> schemas.Receipt:
    """Only the other site's own: imported or sent, not made here or published from a study."""
    triples = _triples(sent.applications)
    imported = _in_import(dataset, triples)

    def write() -> int:
        retractions = Retraction.objects.filter(dataset=dataset)
        before = retractions.count()
        Retraction.objects.bulk_create(
            [
                Retraction(dataset_id=dataset, member=member, item=item, key=key)
                for member, item, key in imported
            ],
            ignore_conflicts=True,
        )
        live = Application.objects.filter(dataset=dataset, source=Application.Source.API)
        return retractions.count() - before + _delete(live, triples)

    return _once(dataset, "removals", sent, len(sent.applications), write)


def _triples(applications: Sequence[schemas.Removal]) -> list[Triple]:
    return sorted({(one.member, one.item, tag_key(one.tag)) for one in applications})


def _in_import(dataset: int, triples: list[Triple]) -> list[Triple]:
    applied_by = import_of(dataset).applied_by
    return [(member, item, key) for member, item, key in triples if key in applied_by(member, item)]


def _delete(rows: QuerySet[Any], triples: list[Triple]) -> int:
    deleted = 0
    for start in range(0, len(triples), _AT_ONCE):
        some = set(triples[start : start + _AT_ONCE])
        members, items, _ = map(set, zip(*some, strict=True))
        near = rows.filter(member__in=members, item__in=items)
        found = near.values_list("pk", "member", "item", "key")
        deleted += rows.filter(pk__in=[row[0] for row in found if row[1:] in some]).delete()[0]
    return deleted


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
