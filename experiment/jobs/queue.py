"""Adding jobs to the queue, finding those that are due, cancelling and retrying."""

import logging
import zlib
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment import statements
from experiment.jobs.models import Job

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE = timedelta(minutes=10)
# RQ would keep an entry whose worker died for a year.
_KEEP_NOTHING = {"result_ttl": 0, "failure_ttl": 1}

Work = Callable[..., str | tuple[str, Any] | None]


class Again(BaseException):
    """Raised by a job to let others have the worker. It runs again at `at`, or after them."""

    def __init__(self, at: datetime | None = None, step: str = "") -> None:
        self.at, self.step = at, step


def enqueue(
    function: Work,
    *,
    title: str,
    subject: str,
    owner: Any = None,
    due_at: datetime | None = None,
    **given: Any,
) -> Job:
    """Have a worker call `function(progress=..., **given)`, now or at `due_at`.

    If that work is already waiting for this subject, it is moved to the new time. The function
    may run twice, and may return a link to what it made, or that and a result to keep.
    """
    details = {"title": title[:200], "arguments": given, "owner": owner}
    scope = ":".join(subject.split(":")[:2])
    job, _ = Job.objects.update_or_create(
        function=_name(function),
        subject=subject,
        state=Job.State.QUEUED,
        defaults=details | {"scope": scope, "due_at": due_at or timezone.now()},
    )
    transaction.on_commit(announce)
    return job


def latest(function: Work, subject: str) -> Job | None:
    return Job.objects.filter(function=_name(function), subject=subject).first()


def under_way(function: Work, subject: str) -> Job | None:
    """The latest job, if it is waiting or running."""
    job = latest(function, subject)
    return job if job and job.unfinished else None


def worth_showing(job: Job | None) -> Job | None:
    """A page shows a job's progress or its error, and nothing once it has ended without one."""
    return job if job and (job.unfinished or job.error) else None


def pending(function: Work, subject: str) -> Job | None:
    """The job that is under way, or that failed too lately for a request to start it again."""
    job, since = latest(function, subject), timezone.now() - REST_AFTER_FAILURE
    resting = job and job.retryable and (job.ended_at or job.due_at) > since
    return job if job and (job.unfinished or resting) else None


def unschedule(function: Work, subject: str) -> None:
    Job.objects.filter(function=_name(function), subject=subject, state=Job.State.QUEUED).delete()


def _name(function: Work) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def due() -> QuerySet[Job]:
    waiting = Job.objects.filter(state=Job.State.QUEUED, due_at__lte=timezone.now())
    return waiting.order_by("due_at", "id")


def first_due(*, mail: bool) -> int | None:
    """The id of the next mail job, or of the next other job. Idle workers keep asking."""
    functions = settings.MAIL_JOBS
    found = statements.fetch(
        "SELECT id FROM jobs_job WHERE state = 'queued' AND due_at <= %s "
        f"AND function {'' if mail else 'NOT'} IN ({statements.marks(len(functions))}) "
        "ORDER BY due_at, id LIMIT 1",
        timezone.now(),
        *functions,
    )
    return found[0][0] if found else None


def cancel(job: Job) -> None:
    """A waiting job stops at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, ended_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancelling=True)


def retry(job: Job) -> None:
    requeue(Job.objects.filter(pk=job.pk, state__in=Job.RETRYABLE))


def requeue(row: QuerySet[Job], **changes: Any) -> None:
    fresh = {"cancelling": False, "share_done": 0, "step": "", "error": "", "ended_at": None}
    try:
        with transaction.atomic():
            row.update(state=Job.State.QUEUED, **fresh | {"due_at": timezone.now()} | changes)
            transaction.on_commit(announce)
    except IntegrityError:
        row.update(state=Job.State.CANCELLED, step="The same work is already waiting.")


def announce() -> None:
    """Put due jobs on Redis, if there is one and they are not there already."""
    if not settings.REDIS_URL:
        return
    import django_rq
    from redis import RedisError

    try:
        queue = django_rq.get_queue(settings.JOB_QUEUE)
        listed = set(queue.job_ids)
        prefix = f"tagseed-{zlib.crc32(settings.JOB_QUEUE.encode())}"
        work = due().exclude(function__in=settings.MAIL_JOBS)
        for pk, at in work.values_list("pk", "due_at"):
            # Named by the time too, since a job may be due again while its last entry is running.
            if (entry := f"{prefix}-{pk}-{at:%H%M%S%f}") not in listed:
                queue.enqueue("experiment.jobs.runner.run", pk, job_id=entry, **_KEEP_NOTHING)
    except RedisError as error:
        logger.warning("Redis is away, so jobs will wait for it: %s", error)
