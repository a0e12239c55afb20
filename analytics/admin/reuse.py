from django.http import HttpRequest, HttpResponse

from analytics.admin.downloads import download
from analytics.admin.waiting import waiting_page
from analytics.reuse.measuring import beside, reuse_report
from analytics.reuse.page import PRESENTATION
from experiment.catalogue.models import Dataset
from experiment.community.freezing import has_newer_tagging
from experiment.workbench.pages import render_page, visible


def reuse(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if (stored := reuse_report.stored(dataset)) is None:
        return waiting_page(request, reuse_report, dataset)
    result = beside(stored, visible(request, Dataset).exclude(pk=dataset.pk))
    if "download" in request.GET:
        return download(request, PRESENTATION, result, f"{dataset.name}-habits")
    context = PRESENTATION.context(result) | {"stale": has_newer_tagging(dataset)}
    return render_page(request, "analytics/reuse/page.html", dataset, tab="reuse", **context)
