from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.downloads import download
from analytics.admin.waiting import waiting_page
from analytics.health.measuring import health_report
from analytics.health.page import PRESENTATION
from experiment.catalogue.models import Dataset
from experiment.community import freezing
from experiment.workbench.pages import render_page


def health(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if "freeze" in request.POST:
        freezing.queue_freeze(dataset, request.user)
        return redirect(request.path)
    if (result := health_report.stored(dataset)) is None:
        return waiting_page(request, health_report, dataset)
    if "download" in request.GET:
        return download(request, PRESENTATION, result, f"{dataset.name}-health")
    context = PRESENTATION.context(result) | {
        "newer_tagging": freezing.has_newer_tagging(dataset),
        "freezing": freezing.latest_freeze(dataset),
    }
    return render_page(request, "analytics/health/page.html", dataset, tab="health", **context)
