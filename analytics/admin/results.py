from django.http import HttpRequest, HttpResponse

from analytics.admin.downloads import download
from analytics.results import keeping
from analytics.results.page import PRESENTATION
from experiment.studies.models import Study, Task
from experiment.workbench.pages import render_page


def results(request: HttpRequest, study: Study) -> HttpResponse:
    finished_only = "finished" in request.GET
    analysis, result = keeping.stored(study, finished_only) or (None, {})
    if analysis and "download" in request.GET:
        stem = study.name + "-finishers" * finished_only + "-results"
        return download(request, PRESENTATION, result, stem, analysis=analysis)

    def link(name: str) -> str:
        return f"?{'finished&' * finished_only}download={name}"

    inputs = keeping.inputs_of(study)
    outdated = analysis is None or analysis.inputs != inputs
    answered, job = Task.objects.counted(study).exists(), None
    # The reload that follows an analysis must not start another, or a busy study never settles.
    if outdated and answered and "settled" not in request.GET:
        job = keeping.refresh(study, finished_only, request.user)
    return render_page(
        request,
        "analytics/results/page.html",
        study,
        tab="results",
        job=job,
        outdated=outdated,
        answered=answered,
        finished_only=finished_only,
        analysis=analysis if answered else None,
        **(PRESENTATION.context(result, link) if analysis and answered else {}),
    )
