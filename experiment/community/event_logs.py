"""Event logs that come after the import. Each change is followed by a freeze."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import activity, freezing, history
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench import staging
from experiment.workbench.pages import page_url
from experiment.workbench.staging import Staged
from seeding.errors import InputError
from seeding.progress import Progress, part_of

if TYPE_CHECKING:
    from seeding.readers.tables.headers import Header
    from seeding.readers.tables.intake import Intake


def import_usage(dataset: Dataset, path: Path, intake: "Intake") -> dict[str, Any]:
    from experiment.catalogue import logs

    activity.flush()
    log, added = logs.add_log(
        dataset,
        path,
        intake.part(0, 0.8),
        lambda: [("what the site and the API counted", history.live_days(dataset))],
    )
    if (end := freezing.end_of_totals(dataset)) and log.summary["first_day"] < str(end):
        intake.notes.append(
            f"The imported totals stand for use before {end}, so events before then are kept by "
            "day but not added to them."
        )
    freezing.freeze(dataset, part_of(intake.progress, 0.8, 1))
    known = f"This file was already added, as {log.summary['name']}, so nothing more is counted."
    skipped = +intake.skipped
    return {
        "added": added,
        **{name: log.summary[name] for name in ("name", "events", "first_day", "last_day")},
        "skipped": sum(skipped.values()),
        "skipped_by_reason": dict(skipped),
        "notes": intake.notes if added else [known],
    }


def remove(dataset: Dataset, log: str, owner: Any = None) -> None:
    """`log` is the hash of its file. The one that came with the import stays."""
    from experiment.catalogue import store

    logs = dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS, summary__imported=False)
    with store.lock(dataset):
        store.remove_unused(one for one in logs if one.basis == log)
    freezing.queue_freeze(dataset, owner)


def purpose(dataset: Dataset) -> str:
    return f"{dataset.subject}:usage"


def queue_upload(dataset: Dataset, upload: Staged, name: str, header: "Header", owner: Any) -> Job:
    return queue.enqueue(
        import_upload,
        title=f"Add {name} to {dataset}",
        subject=f"{purpose(dataset)}:{upload.token}",
        owner=owner,
        dataset=dataset.pk,
        uploader=owner.pk,
        upload=upload.token,
        headers={name: asdict(header)},
    )


def uploads_to(dataset: Dataset) -> list[Job]:
    """Those under way, or else the latest."""
    jobs = Job.objects.filter(subject__startswith=f"{purpose(dataset)}:")
    return list(jobs.filter(state__in=Job.UNFINISHED) or jobs[:1])


def import_upload(
    *, dataset: int, uploader: int, upload: str, headers: dict[str, Any], progress: Progress
) -> tuple[str, dict[str, Any]]:
    from seeding.readers.tables.headers import Header
    from seeding.readers.tables.intake import Intake

    found = Dataset.of_job(dataset)
    staged = staging.waiting(uploader, purpose(found)).get(upload)
    if not (staged and (path := staged.path("usage"))):
        raise InputError(f"{staging.GONE} Upload the file again.")
    chosen = {name: Header(**header) for name, header in headers.items()}
    result = import_usage(found, path, Intake(progress=progress, headers=chosen))
    staged.discard()
    return page_url(found, "usage"), result
