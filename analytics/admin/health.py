from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.waiting import job_for
from analytics.health.measuring import check_health, stored_health
from analytics.health.page import health_html, page_context
from experiment.catalogue.models import Dataset
from experiment.community import freezing
from experiment.workbench.pages import attachment, render_page


def health(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if "freeze" in request.POST:
        freezing.queue_freeze(dataset, request.user)
        return redirect(request.path)
    report = stored_health(dataset)
    if report is None:
        title, subject = f"Check the health of {dataset}", f"{dataset.subject}:health"
        job = job_for(request, check_health, title, subject, dataset=dataset.pk)
        return render_page(request, "analytics/waiting.html", dataset, tab="health", job=job)
    if "download" in request.GET:
        html = health_html(report.result)
        return attachment(f"{dataset.name}-health.html", "text/html; charset=utf-8", html)
    context = page_context(report.result) | {
        "newer_tagging": freezing.has_newer_tagging(dataset),
        "freezing": freezing.latest_freeze(dataset),
    }
    return render_page(request, "analytics/health/page.html", dataset, tab="health", **context)
