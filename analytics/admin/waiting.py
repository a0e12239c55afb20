"""For a page about a data set whose result is not stored yet."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from analytics.reporting.keeping import Report, work_out
from experiment.catalogue.models import Dataset
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench.pages import render_page


def job_for(request: HttpRequest, work: queue.Work, title: str, subject: str, **given: Any) -> Job:
    """The job that makes the result. One that failed or was cancelled waits for a POST, or each
    reload would start it again."""
    job = queue.latest(work, subject)
    if job and (job.unfinished or (job.retryable and request.method != "POST")):
        return job
    return queue.enqueue(work, title=title, subject=subject, owner=request.user, **given)


def report_job(request: HttpRequest, report: Report, dataset: Dataset) -> Job:
    return job_for(request, work_out, **report.job(dataset))


def waiting_page(request: HttpRequest, report: Report, dataset: Dataset) -> HttpResponse:
    """Start the report, and show its progress until it is stored."""
    job = report_job(request, report, dataset)
    return render_page(request, "analytics/waiting.html", dataset, tab=report.page, job=job)
