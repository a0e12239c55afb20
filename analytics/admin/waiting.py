"""For a page about a data set whose result is not stored yet."""

from typing import Any

from django.http import HttpRequest

from experiment.jobs import queue
from experiment.jobs.models import Job


def job_for(request: HttpRequest, work: queue.Work, title: str, subject: str, **given: Any) -> Job:
    """The job that makes the result. One that failed or was cancelled waits for a POST, or each
    reload would start it again."""
    job = queue.latest(work, subject)
    if job and (job.unfinished or (job.retryable and request.method != "POST")):
        return job
    return queue.enqueue(work, title=title, subject=subject, owner=request.user, **given)
