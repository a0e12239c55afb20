"""The live page. Its script asks for the panels alone, and swaps in those that have changed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analytics.monitor.page import panels
from experiment.studies.models import Study
from experiment.workbench.pages import render_page


def live(request: HttpRequest, study: Study) -> HttpResponse:
    if "panels" in request.GET:
        return render(request, "analytics/monitor/panels.html", {"study": study, **panels(study)})
    return render_page(
        request, "analytics/monitor/page.html", study, tab="monitor", **panels(study)
    )
