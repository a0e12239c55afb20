"""Asking for work, and changing one's mind."""

import logging
import zlib
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.jobs.models import Job

logger = logging.getLogger(__name__)


def enqueue(
    function: Callable[..., str | None],
    *,
    title: str,
    subject: str,
    owner: Any = None,
    **given: Any,
) -> Job:
    """Have a worker call `function(progress=..., **given)`, unless that is already waiting.

    The function may run twice, and may return a link to what it made.
    """
    job, created = Job.objects.get_or_create(
        function=f"{function.__module__}.{function.__qualname__}",
        subject=subject,
        state=Job.State.QUEUED,
        defaults={"title": title[:200], "arguments": given, "owner": owner},
    )
    if created:
        transaction.on_commit(lambda: announce([job.pk]))
    return job


def latest(function: Callable[..., str | None], subject: str) -> Job | None:
    name = f"{function.__module__}.{function.__qualname__}"
    return Job.objects.filter(function=name, subject=subject).first()


def due() -> QuerySet[Job]:
    waiting = Job.objects.filter(state=Job.State.QUEUED, due_at__lte=timezone.now())
    return waiting.order_by("due_at", "id")


def cancel(job: Job) -> None:
    """A waiting job stops at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, ended_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancelling=True)


def retry(job: Job) -> None:
    requeue(Job.objects.filter(pk=job.pk, state__in=Job.RETRYABLE))


def requeue(row: QuerySet[Job]) -> None:
    fresh = {"cancelling": False, "share_done": 0, "step": "", "error": "", "ended_at": None}
    try:
        with transaction.atomic():
            ids = list(row.values_list("pk", flat=True))
            row.update(state=Job.State.QUEUED, due_at=timezone.now(), **fresh)
            transaction.on_commit(lambda: announce(ids))
    except IntegrityError:
        row.update(state=Job.State.CANCELLED, error="The same work is already waiting.")


def announce(ids: list[int]) -> None:
    """Put the ids on Redis, if there is one. What is lost here, a worker's sweep puts back."""
    if not (settings.REDIS_URL and ids):
        return
    import django_rq
    from redis import RedisError

    try:
        queue = django_rq.get_queue(settings.JOB_QUEUE)
        listed = set(queue.job_ids)
        prefix = f"tagseed-{zlib.crc32(settings.JOB_QUEUE.encode())}"
        for pk in ids:
            if (entry := f"{prefix}-{pk}") not in listed:
                queue.enqueue("experiment.jobs.runner.run", pk, job_id=entry, result_ttl=0)
    except RedisError as error:
        logger.warning("Redis is away, so the job will wait for it: %s", error)
