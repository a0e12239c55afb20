from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from analytics import reports
from analytics.models import Analysis
from experiment.studies.models import Study
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import attachment, page_about, render_page


def results(request: HttpRequest, study: Study) -> HttpResponse:
    from analytics import presentation

    finished_only = "finished" in request.GET
    analysis = Analysis.objects.filter(study=study, finished_only=finished_only).first()
    if analysis and "download" in request.GET:
        html = presentation.standalone_html(analysis)
        return attachment(f"{study.name}-results.html", "text/html; charset=utf-8", html)

    inputs = reports.inputs_of(study)
    outdated = analysis is None or analysis.inputs != inputs
    job = None
    # The reload that follows an analysis must not start another, or a busy study never settles.
    if outdated and inputs["pages"] and "settled" not in request.GET:
        job = reports.refresh(study, finished_only, request.user)
    return render_page(
        request,
        "analytics/results.html",
        study,
        tab="results",
        job=job,
        outdated=outdated,
        answered=inputs["pages"],
        finished_only=finished_only,
        **(presentation.page_context(analysis) if analysis and inputs["pages"] else {}),
    )


@admin.register(Analysis)
class AnalysisAdmin(PagesAdmin):
    """Lends its addresses to the pages that analyse studies; it has no list of its own."""

    def get_urls(self) -> list[URLPattern]:
        return [page_about(Study, "study/<int:pk>/", "results", results)]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
