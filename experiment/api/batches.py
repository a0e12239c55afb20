"""Writing a batch: all of it or none, and only once."""

from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256

from django.db import transaction
from django.db.models import Q

from experiment.api import schemas
from experiment.api.echoes import without_echoes
from experiment.api.models import Batch
from experiment.catalogue import logs
from experiment.catalogue.models import Dataset
from experiment.community import activity, tag_rules, tagging
from experiment.community.imported import import_of
from experiment.community.models import Application, Field
from experiment.community.triples import Triple
from seeding.errors import InputError
from seeding.folksonomy import tag_key

_Source = Application.Source
_ORIGIN = "api"  # tells prompted or suggested applications that were sent from the hosted site's


class IdTaken(InputError):
    pass


def count_events(dataset: int, sent: schemas.Events) -> schemas.Receipt:
    counts: Counter[activity.Cell] = Counter()
    for one in sent.events:
        cell = one.time.date(), tag_key(one.tag), one.event.value, one.member or "", one.prompted
        counts[cell] += one.count

    days = {(day, kind) for day, _, kind, _, _ in counts}
    logged = list(logs.logged_days(Dataset(pk=dataset), days))

    def write() -> int:
        for name, held in logged:
            if shared := days & held:
                raise InputError(
                    f"The event log {name} already has {logs.overlap(shared)}, which would count "
                    "twice. Nothing was stored. Send the batch without those."
                )
        activity.add(dataset, counts)
        return counts.total()

    return _once(dataset, "events", sent, len(sent.events), write)


def add_applications(dataset: int, sent: schemas.Applications) -> schemas.Receipt:
    # Before the transaction, as opening a large import must not hold up other writers.
    own = without_echoes(dataset, sent.applications)
    imported = tagging.in_import(dataset, _triples(own))

    def add(source: str) -> int:
        chosen = [one for one in own if _source(one) == source]
        rows = [(one.member, one.item, one.tag, one.time) for one in chosen]
        new = tagging.apply_tags(dataset, rows, source, "" if source == _Source.API else _ORIGIN)
        for field in ("", *Field.values):
            triples = _triples([one for one in chosen if (one.field or "") == field])
            tagging.settle_showings(dataset, triples, source, field)
            if field and triples:
                tagging.place(dataset, triples, field, _Source.API)
        return new

    def write() -> int:
        _check(dataset, own, sent.applications)
        restored = tagging.restore(dataset, imported)
        return restored + sum(map(add, (_Source.PROMPTED, _Source.SUGGESTED, _Source.API)))

    return _once(dataset, "applications", sent, len(sent.applications), write)


def _check(
    dataset: int,
    applications: Sequence[schemas.NewApplication],
    sent: Sequence[schemas.NewApplication],
) -> None:
    wanted = [(one.member, one.item, tag_key(one.tag)) for one in applications]
    try:
        tag_rules.check(
            dataset, wanted, set(_triples([one for one in applications if one.prompted]))
        )
    except tag_rules.Refused as error:
        where = f"applications[{sent.index(applications[wanted.index(error.triple)])}]"
        raise InputError(f"{where}: {error} Nothing was stored.") from error


def _source(one: schemas.NewApplication) -> str:
    return _Source.PROMPTED if one.prompted else _Source.SUGGESTED if one.suggested else _Source.API


def remove_applications(dataset: int, sent: schemas.Removals) -> schemas.Receipt:
    """Only the other site's own: imported or sent, not made here or published from a study."""
    import_of(dataset)  # opened before the transaction, as above
    theirs = Application.objects.filter(Q(source=_Source.API) | Q(origin=_ORIGIN))

    def write() -> int:
        return tagging.remove_tags(dataset, _triples(sent.applications), theirs)

    return _once(dataset, "removals", sent, len(sent.applications), write)


def _triples(applications: Sequence[schemas.Removal]) -> list[Triple]:
    return sorted({(one.member, one.item, tag_key(one.tag)) for one in applications})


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
