from django.http import Http404, HttpRequest, HttpResponse

from analytics import presentation, reports
from analytics.models import Analysis
from analytics.tables import Result
from experiment.studies.models import Study, Task
from experiment.workbench.pages import attachment, render_page


def results(request: HttpRequest, study: Study) -> HttpResponse:
    finished_only = "finished" in request.GET
    analysis, result = reports.stored(study, finished_only) or (None, {})
    if analysis and "download" in request.GET:
        stem = study.name + "-finishers" * finished_only
        return _download(request.GET["download"], stem, analysis, result)

    def link(name: str) -> str:
        return f"?{'finished&' * finished_only}download={name}"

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
        **(presentation.page_context(analysis, result, link) if analysis and answered else {}),
    )


def _download(name: str, stem: str, analysis: Analysis, result: Result) -> HttpResponse:
    if name == "report.html":
        html = presentation.standalone_html(analysis, result)
        return attachment(f"{stem}-results.html", "text/html; charset=utf-8", html)
    if name == "tables.zip":
        response = attachment(f"{stem}-{name}", "application/zip")
        response.content = presentation.tables_archive(result)
        return response
    for file, text in presentation.table_files(result):
        if file == name:
            kind = "text/csv" if name.endswith(".csv") else "text/x-tex"
            return attachment(f"{stem}-{name}", f"{kind}; charset=utf-8", text)
    raise Http404("The report has no such file.")
