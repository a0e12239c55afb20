from django.http import HttpRequest, HttpResponse

from analytics import reports
from analytics.models import Analysis
from experiment.studies.models import Study, Task
from experiment.workbench.pages import attachment, render_page


def results(request: HttpRequest, study: Study) -> HttpResponse:
    from analytics import presentation

    finished_only = "finished" in request.GET
    analysis = Analysis.objects.filter(study=study, finished_only=finished_only).first()
    if analysis and "download" in request.GET:
        html = presentation.standalone_html(analysis)
        return attachment(f"{study.name}-results.html", "text/html; charset=utf-8", html)

    inputs = reports.inputs_of(study)
    outdated = analysis is None or analysis.inputs != inputs
    answered, job = Task.objects.counted(study).exists(), None
    # The reload that follows an analysis must not start another, or a busy study never settles.
    if outdated and answered and "settled" not in request.GET:
        job = reports.refresh(study, finished_only, request.user)
    return render_page(
        request,
        "analytics/results.html",
        study,
        tab="results",
        job=job,
        outdated=outdated,
        answered=answered,
        finished_only=finished_only,
        **(presentation.page_context(analysis) if analysis and answered else {}),
    )
