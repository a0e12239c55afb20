from django.http import HttpRequest, HttpResponse

from analytics.admin.downloads import download
from analytics.admin.waiting import waiting_page
from analytics.network.measuring import network_report
from analytics.network.neighbours import neighbourhood_context
from analytics.network.page import PRESENTATION
from experiment.catalogue.models import Dataset
from experiment.community.freezing import has_newer_tagging
from experiment.workbench.pages import render_page


def network(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if (result := network_report.stored(dataset)) is None:
        return waiting_page(request, network_report, dataset)
    if "download" in request.GET:
        return download(request, PRESENTATION, result, f"{dataset.name}-network")
    context = PRESENTATION.context(result) | {"stale": has_newer_tagging(dataset)}
    return render_page(request, "analytics/network/page.html", dataset, tab="network", **context)


def neighbours(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    search, by_weight = request.GET.get("tag", "").strip(), request.GET.get("by") == "weight"
    context = neighbourhood_context(dataset.latest_corpus(), search, by_weight=by_weight)
    context |= {"search": search, "by_weight": by_weight, "tab": "network"}
    return render_page(request, "analytics/network/neighbours.html", dataset, **context)
