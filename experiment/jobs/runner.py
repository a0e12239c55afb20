"""Running one job: claim it, keep its heartbeat, record how it ended."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from experiment import locks, outages
from experiment.jobs import queue
from experiment.jobs.models import Job
from seeding.errors import InputError

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
PRESUMED_DEAD_AFTER = timedelta(seconds=60)
# Past this many, a job that dies with its worker is taken to be what kills it.
MAX_ATTEMPTS = 3
# Tries during an outage, after waits that double. Limited, as the job may be what fills the disk.
MAX_OUTAGES = 10


class Cancelled(BaseException):
    """Not an Exception, so that the work's own error handling lets it through."""


class _Heartbeat(threading.Thread):
    """Writes progress on a connection of its own, where the job's transactions cannot hide it."""

    def __init__(self, claim: QuerySet[Job]) -> None:
        super().__init__(daemon=True)
        self.claim = claim
        self.latest = {"share_done": 0.0, "step": "Starting"}
        self.cancelled = False
        self.ended = threading.Event()

    def progress(self, share: float, step: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.latest = {"share_done": share, "step": step}

    def run(self) -> None:
        while not self.ended.wait(HEARTBEAT_SECONDS):
            with suppress(Error):
                wanted = self.claim.filter(cancelling=False)
                self.cancelled = not wanted.update(heartbeat_at=timezone.now(), **self.latest)
            close_old_connections()
        connection.close()


def run(job_id: int) -> None:
    """Run the job if it is due and nobody else has claimed it."""
    job = queue.due().filter(pk=job_id).first()
    if job is None:
        return
    with _running(job, job.attempts + 1) as held:
        # Every return to the queue changes the due time, so a worker that has been given up for
        # dead can no longer write to the row.
        turn = Job.objects.filter(pk=job_id, due_at=job.due_at)
        unclaimed = turn.filter(state=Job.State.QUEUED, attempts=job.attempts)
        if held and unclaimed.update(
            state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()
        ):
            job.attempts += 1
            claim = turn.filter(state=Job.State.RUNNING, attempts=job.attempts)
            outages.persist(_attempt(job, claim))


def _running(job: Job, attempt: int) -> AbstractContextManager[bool]:
    """A lock held throughout an attempt. If a running job's is free, its worker has died."""
    return locks.lock(f"job-{job.pk}-{attempt}", wait=False)


def _attempt(job: Job, claim: QuerySet[Job]) -> Callable[[], object]:
    """Do the work, and give the write that records how it ended."""
    heartbeat = _Heartbeat(claim)
    heartbeat.start()
    try:
        made = import_string(job.function)(progress=heartbeat.progress, **job.arguments)
        link, result = made if isinstance(made, tuple) else (made, None)
        outcome = {"state": Job.State.DONE, "share_done": 1, "link": link or "", "result": result}
    except queue.Again as again:
        # Giving way to other jobs does not count as an attempt.
        resume = {**heartbeat.latest, "step": again.step, "attempts": 0}
        return partial(_put_back, claim, due_at=again.at or timezone.now(), **resume)
    except Cancelled:
        outcome = {"state": Job.State.CANCELLED}
    except Exception as error:
        if outages.is_outage(error) and job.attempts < MAX_OUTAGES:
            logger.warning("Job %s will be tried again: %s", job.pk, error)
            at = timezone.now() + timedelta(seconds=2**job.attempts)
            step = "Waiting for the database, the storage, or room on the disk"
            return partial(_put_back, claim, due_at=at, step=step)
        outcome = {"state": Job.State.FAILED, "error": _explain(job, error)}
    except KeyboardInterrupt:
        queue.requeue(claim, attempts=job.attempts - 1)
        raise
    finally:
        heartbeat.ended.set()
        heartbeat.join()
    return partial(claim.update, ended_at=timezone.now(), step="", **outcome)


def _explain(job: Job, error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logger.error("Job %s failed", job.pk, exc_info=error)
    return f"Unexpected {type(error).__name__}: {error}. The server's log has the details."


def _put_back(claim: QuerySet[Job], **changes: Any) -> None:
    claim.filter(cancelling=True).update(state=Job.State.CANCELLED, ended_at=timezone.now())
    queue.requeue(claim, **changes)


def recover_abandoned() -> None:
    """Deal with running jobs whose worker is dead, or silent, as when its machine is cut off."""
    now = timezone.now()
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in running.all():
        with _running(job, job.attempts) as dead:
            row = running.filter(pk=job.pk, attempts=job.attempts, due_at=job.due_at)
            if dead:
                _recover(job, row)
            elif job.heartbeat_at and job.heartbeat_at < now - PRESUMED_DEAD_AFTER:
                _recover(job, row.filter(heartbeat_at=job.heartbeat_at))


def _recover(job: Job, row: QuerySet[Job]) -> None:
    # Mail runs beside other jobs, and dies with the worker whenever one of those kills it.
    suspect = job.attempts >= MAX_ATTEMPTS and job.function not in settings.MAIL_JOBS
    if suspect and not job.cancelling:
        error = "The worker stopped each time it ran this job. It may have run out of memory."
        row.update(state=Job.State.FAILED, ended_at=timezone.now(), error=error)
    else:
        _put_back(row)
