"""The report of a trial. A job works it out and keeps the result."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from analytics.admin.downloads import download
from analytics.admin.waiting import job_for
from analytics.trials.page import PRESENTATION, report_trial
from experiment.catalogue.models import Dataset
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench.pages import render_page

FRESH = timedelta(hours=1)


def report(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    trial = get_object_or_404(dataset.trials.exclude(started_at=None), pk=number)
    job = queue.latest(report_trial, trial.subject)
    if job and job.result and "download" in request.GET:
        return download(
            request, PRESENTATION, job.result, f"{dataset.name}-trial-{trial.pk}", trial=trial
        )
    context: dict[str, Any] = {"tab": "trials", "trial": trial}
    if job and job.result and _current(job, bool(trial.stopped_at)) and request.method != "POST":
        context |= PRESENTATION.context(job.result)
        return render_page(request, "trials/report.html", dataset, job=job, **context)
    job = job_for(request, report_trial, f"Report on {trial}", trial.subject, trial=trial.pk)
    if request.method == "POST":
        return redirect(request.path)
    return render_page(request, "analytics/waiting.html", dataset, job=job, **context)


def _current(job: Job, stopped: bool) -> bool:
    recent = job.ended_at and timezone.now() - job.ended_at < FRESH
    return bool(recent and job.result and job.result["stopped"] == stopped)
