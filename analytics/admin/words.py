from django.http import HttpRequest, HttpResponse

from analytics.admin.downloads import download
from analytics.admin.waiting import waiting_page
from analytics.words.measuring import with_acceptance, words_report
from analytics.words.page import PRESENTATION
from experiment.catalogue.models import Dataset
from experiment.community.freezing import has_newer_tagging
from experiment.workbench.pages import render_page


def words(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if (stored := words_report.stored(dataset)) is None:
        return waiting_page(request, words_report, dataset)
    result = with_acceptance(stored, dataset)
    if "download" in request.GET:
        return download(request, PRESENTATION, result, f"{dataset.name}-words")
    context = PRESENTATION.context(result) | {"stale": has_newer_tagging(dataset)}
    return render_page(request, "analytics/words/page.html", dataset, tab="words", **context)
