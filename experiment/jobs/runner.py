"""Running one job: claim it, keep its heartbeat, record how it ended."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, close_old_connections, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from experiment.jobs import queue
from experiment.jobs.models import Job
from seeding.errors import InputError

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
PRESUMED_DEAD_AFTER = timedelta(seconds=60)
# Past this many, a job that dies with its worker is taken to be what kills it.
MAX_ATTEMPTS = 3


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
            with suppress(DatabaseError):
                wanted = self.claim.filter(cancelling=False)
                self.cancelled = not wanted.update(heartbeat_at=timezone.now(), **self.latest)
            close_old_connections()
        connection.close()


def run(job_id: int) -> None:
    """Run the job if it is due and nobody else has claimed it."""
    job = queue.due().filter(pk=job_id).first()
    if job is None:
        return
    unclaimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, attempts=job.attempts)
    if not unclaimed.update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()
    ):
        return
    # If this worker is presumed dead and another takes over, the claim stops matching.
    claim = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempts=job.attempts + 1)
    heartbeat = _Heartbeat(claim)
    heartbeat.start()
    try:
        made = import_string(job.function)(progress=heartbeat.progress, **job.arguments)
        link, result = made if isinstance(made, tuple) else (made, None)
        outcome = {"state": Job.State.DONE, "share_done": 1, "link": link or "", "result": result}
    except queue.Again as again:
        # Giving way is no failed attempt.
        resume = {"due_at": again.at or timezone.now(), "attempts": 0, **heartbeat.latest}
        claim.filter(cancelling=True).update(state=Job.State.CANCELLED, ended_at=timezone.now())
        queue.requeue(claim, **resume | {"step": again.step})
        return
    except Cancelled:
        outcome = {"state": Job.State.CANCELLED}
    except InputError as error:
        outcome = {"state": Job.State.FAILED, "error": str(error)}
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        problem = f"Unexpected {type(error).__name__}: {error}. The server's log has the details."
        outcome = {"state": Job.State.FAILED, "error": problem}
    except KeyboardInterrupt:
        queue.requeue(claim)
        raise
    finally:
        heartbeat.ended.set()
        heartbeat.join()
    claim.update(ended_at=timezone.now(), step="", **outcome)


def recover_abandoned() -> None:
    """Deal with running jobs whose heartbeat has stopped."""
    now = timezone.now()
    abandoned = Job.objects.filter(
        state=Job.State.RUNNING, heartbeat_at__lt=now - PRESUMED_DEAD_AFTER
    )
    for job in abandoned.all():
        row = abandoned.filter(pk=job.pk)
        if job.cancelling:
            row.update(state=Job.State.CANCELLED, ended_at=now)
        elif job.attempts >= MAX_ATTEMPTS:
            error = "The worker stopped each time it ran this job. It may have run out of memory."
            row.update(state=Job.State.FAILED, ended_at=now, error=error)
        else:
            queue.requeue(row)
