"""Opening and closing a study at set times."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from experiment.jobs import queue
from experiment.studies import lifecycle, retention
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress


@transaction.atomic
def schedule(
    study: Study,
    opens_at: datetime | None,
    closes_at: datetime | None,
    zone: str,
    owner: Any = None,
) -> None:
    current = study.locked()
    if current.state == Study.State.OPEN:
        opens_at = None
    if opens_at and closes_at and closes_at <= opens_at:
        raise InputError("The study must close after it opens.")
    for wanted, before in ((opens_at, current.opens_at), (closes_at, current.closes_at)):
        if wanted and wanted != before and wanted <= timezone.now():
            raise InputError(f"That time has passed in {zone}. Choose a later one.")
    study.opens_at, study.closes_at, study.time_zone = opens_at, closes_at, zone
    study.save(update_fields=["opens_at", "closes_at", "time_zone"])
    retention.schedule_erasure(study.locked())
    for work, verb, at in ((open_on_time, "Open", opens_at), (close_on_time, "Close", closes_at)):
        queue.unschedule(work, study.subject)
        if at:
            details = {"title": f"{verb} {study}", "subject": study.subject, "owner": owner}
            queue.enqueue(work, **details, due_at=at, study=study.pk)


def open_on_time(*, study: int, progress: Progress) -> None:
    found = Study.of_job(study)
    if _has_come(found.closes_at):
        raise InputError("Its closing time passed before a worker could open the study.")
    if _has_come(found.opens_at):
        lifecycle.open_study(found)


def close_on_time(*, study: int, progress: Progress) -> None:
    found = Study.of_job(study)
    if _has_come(found.closes_at):
        lifecycle.close_study(found)


def close_overdue() -> None:
    """Studies whose closing job was cancelled, or failed."""
    for study in Study.objects.filter(state=Study.State.OPEN, closes_at__lte=timezone.now()):
        lifecycle.close_study(study)


def _has_come(moment: datetime | None) -> bool:
    """Checked again when the job runs, as someone may have opened or closed it by hand."""
    return moment is not None and moment <= timezone.now()
