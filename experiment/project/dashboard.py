"""What the admin's home page shows."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.jobs.models import Job
from experiment.studies.models import Study
from experiment.workbench.pages import visible


def add_overview(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    under_way = visible(request, Job).filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now())
    return context | {
        "title": "Home",
        "studies": visible(request, Study)[:6],
        "datasets": visible(request, Dataset)[:6],
        "jobs": under_way[:5],
    }
