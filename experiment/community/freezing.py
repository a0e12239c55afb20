"""Freezing: a new snapshot from the import and everything since, for studies and analyses."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import astuple, replace
from datetime import UTC, date, timedelta
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from experiment.catalogue.models import Dataset, Item, Snapshot
from experiment.catalogue.photo_files import items_with_photos
from experiment.community import activity, history
from experiment.community.models import Application, Retraction
from experiment.community.rulings import Rulings, rulings_of
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress, silent

if TYPE_CHECKING:
    from seeding.corpus import Corpus


def freeze(dataset: Dataset, progress: Progress = silent, *, usage: bool = True) -> Snapshot | None:
    """The new snapshot, or None if it would equal the latest. `usage` adds what was counted."""
    from experiment.catalogue import importing, store, tiles
    from seeding import snapshot

    if never_tagged(dataset):
        raise InputError(f"{dataset} has no tags yet. Have members add some on its site first.")
    activity.flush()
    with store.lock(dataset), ExitStack() as held:
        latest, tagging = dataset.latest_corpus(), tagging_state(dataset)
        rulings = rulings_of(dataset.pk)
        state = {"tagging": tagging, "rulings": rulings.digest}
        corpus = _with_live_tagging(dataset, rulings, progress)
        if usage:
            progress(0.5, "Adding up usage")
            corpus = _with_live_usage(dataset, corpus)
        progress(0.8, "Writing the snapshot")
        digest = held.enter_context(store.stored(snapshot.write_corpus, corpus))
        dataset.refresh_from_db(fields=["summary"])
        measured = importing.measure(corpus)
        measured["provenance"] = _caveats(corpus, dataset.summary["provenance"])
        if digest == latest.digest:
            latest.summary = measured | state
            latest.save(update_fields=["summary"])
            return None
        with transaction.atomic():
            # Until now, the data set's summary has been the import's only one.
            latest.summary = latest.summary or {name: dataset.summary[name] for name in measured}
            latest.save(update_fields=["summary"])
            frozen = dataset.snapshots.create(
                kind=Snapshot.Kind.CORPUS,
                digest=digest,
                basis=f"after {latest.pk}",
                summary=measured | state,
            )
            dataset.summary |= measured | {"frozen_at": frozen.created_at.isoformat()}
            dataset.save(update_fields=["summary"])
            tiles.add_tiles(corpus, dataset)
        # Estimates of relevance go too, as each was made from an earlier corpus.
        older = dataset.snapshots.filter(id__lt=frozen.pk).exclude(basis="")
        store.remove_unused(older.filter(kind__in=[Snapshot.Kind.CORPUS, Snapshot.Kind.GENOME]))
    return frozen


def never_tagged(dataset: Dataset) -> bool:
    """True of uploaded photos until someone tags one."""
    live = Application.objects.filter(dataset=dataset)
    return not (dataset.summary["applications"] or live.exists())


def follows(corpus: Snapshot, rulings: Rulings) -> bool:
    return bool(corpus.summary.get("rulings", "") == rulings.digest)


def ruled_corpus(dataset: Dataset) -> Snapshot:
    """The latest, frozen now if tags have been weeded, merged or hidden since. For seeding from."""
    if not follows(dataset.latest_corpus(), rulings_of(dataset.pk)):
        freeze(dataset)
    return dataset.latest_corpus()


def current_corpus(dataset: Dataset) -> Snapshot:
    """The latest, frozen now if it lacks any tagging, or pairs on the site would pass for new.

    Estimated usage stays so until a researcher freezes: a few days' counts would rank few tags.
    """
    if has_newer_tagging(dataset):
        freeze(dataset, usage=kind_of_usage(dataset.summary) != "estimated")
    return dataset.latest_corpus()


def has_newer_tagging(dataset: Dataset) -> bool:
    """Whether applications, moderation or gardening have changed since the latest snapshot."""
    if never_tagged(dataset):
        return False
    return tagging_state(dataset) != dataset.latest_corpus().summary.get("tagging", "")


def tagging_state(dataset: Dataset) -> str:
    """It changes with applications, rulings, blocks and photos; blank while as imported."""
    # Rows are only added and deleted, and ids are never used again.
    rows = [
        model.objects.filter(dataset=dataset).aggregate(n=Count("id"), ids=Sum("id"))
        for model in (Application, Retraction)
    ]
    left_out = rulings_of(dataset.pk).digest, sorted(history.blocked_members(dataset))
    state = *(figure for row in rows for figure in row.values()), *left_out
    if photos_at := dataset.summary.get("photos_at"):
        state = *state, photos_at
    return sha256(repr(state).encode()).hexdigest() if any(state) else ""


def _with_live_tagging(dataset: Dataset, rulings: Rulings, progress: Progress) -> "Corpus":
    from experiment.catalogue import store
    from seeding.gardening.changes import gardened
    from seeding.updating import with_applications

    progress(0, "Gathering applications")
    imported = store.open_corpus(dataset.imported_corpus())
    corpus = imported
    if tagging_state(dataset):
        applications = history.unmerged_applications(dataset, rulings)
        if applications.empty:
            raise InputError(
                "No application would be left. Show a hidden tag again, or undo a weeding."
            )
        # A study may pin this for good, where no withdrawal can reach. So it says of nobody what
        # they answered.
        published = applications["source"] == Application.Source.STUDY
        applications.loc[published, "member"] = ""
        photos = items_with_photos(dataset).values_list("external_id", flat=True)
        new = {*applications["item"].unique(), *photos} - set(imported.folksonomy.items)
        corpus = with_applications(imported, applications, _details(dataset, new))
    if rulings.changes:
        noted = replace(corpus.provenance, gardened=rulings.note)
        corpus = gardened(corpus, rulings.changes)
        corpus = replace(corpus, changes=tuple(map(astuple, rulings.changes)), provenance=noted)
    return corpus


def _with_live_usage(dataset: Dataset, corpus: "Corpus") -> "Corpus":
    from seeding.updating import with_usage

    counts = history.activity_frame(dataset, end_of_totals(dataset), by=("key", "kind", "prompted"))
    logs = dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS)
    if logs.filter(summary__imported=True).exists():
        corpus = replace(corpus, usage=None)  # those totals are among the counts
    return with_usage(corpus, counts[~counts["prompted"]])


def end_of_totals(dataset: Dataset) -> date | None:
    """Observed totals have no dates, so any event from before their import may be among them."""
    from experiment.catalogue import store

    usage = store.open_corpus(dataset.imported_corpus()).usage
    dated = dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS, summary__imported=True)
    if usage and usage.provenance.kind == "observed" and not dated.exists():
        return dataset.imported_at.astimezone(UTC).date()
    return None


def _details(dataset: Dataset, ids: set[str]) -> list[dict[str, Any]]:
    if not ids:
        return []
    fields = ("external_id", "title", "year", "synopsis", "poster", "imdb", "tmdb")
    rows: Iterable[Any] = Item.objects.filter(dataset=dataset).order_by("pk").values(*fields)
    return [row | {"item": row["external_id"]} for row in rows if row["external_id"] in ids]


def _caveats(corpus: "Corpus", before: list[dict[str, str]]) -> list[dict[str, str]]:
    from seeding.provenance import caveats
    from seeding.usage import ESTIMATED_USAGE

    return [
        *caveats(applications=corpus.provenance),
        *(caveat for caveat in before if caveat["of"] == "relevance"),
        *caveats(usage=corpus.usage.provenance if corpus.usage else ESTIMATED_USAGE),
    ]


def kind_of_usage(summary: dict[str, Any]) -> str:
    kinds = {caveat["of"]: caveat["kind"] for caveat in summary["provenance"]}
    return kinds.get("usage", "observed")


def queue_freeze(dataset: Dataset, owner: Any = None) -> Job:
    activity.flush()  # the worker is another process
    title, subject = f"Freeze {dataset}", f"{dataset.subject}:freeze"
    return queue.enqueue(freeze_now, title=title, subject=subject, owner=owner, dataset=dataset.pk)


def latest_freeze(dataset: Dataset) -> Job | None:
    return queue.latest(freeze_now, f"{dataset.subject}:freeze")


def freeze_now(*, dataset: int, progress: Progress) -> tuple[str, dict[str, bool]]:
    found = Dataset.of_job(dataset)
    changed = freeze(found, progress) is not None
    return page_url(found, "usage"), {"changed": changed}


def schedule(dataset: Dataset, hours: int) -> None:
    """Freeze at this interval from now on; never, if it is 0."""
    subject = f"{dataset.subject}:schedule"
    if not hours:
        queue.unschedule(freeze_regularly, subject)
        return
    queue.enqueue(
        freeze_regularly,
        title=f"Freeze {dataset} on schedule",
        subject=subject,
        due_at=timezone.now() + timedelta(hours=hours),
        dataset=dataset.pk,
        hours=hours,
    )


def next_scheduled(dataset: Dataset) -> Job | None:
    return queue.under_way(freeze_regularly, f"{dataset.subject}:schedule")


def freeze_regularly(*, dataset: int, hours: int, progress: Progress) -> None:
    """Only asks for a freeze, so that one that fails does not end the schedule."""
    if found := Dataset.objects.filter(pk=dataset).first():
        queue_freeze(found)
        raise queue.Again(timezone.now() + timedelta(hours=hours))
