"""The list of jobs, and a job's page with its progress."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.naming import Named
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_url, render_page, researcher, visible


def job_page(request: HttpRequest, job: Job) -> HttpResponse:
    if request.method == "POST":
        (queue.retry if "retry" in request.POST else queue.cancel)(job)
        return redirect(page_url(job))
    return render_page(request, "jobs/job.html", job)


def job_progress(request: HttpRequest, job: Job) -> HttpResponse:
    step = "Stopping" if job.cancelling else job.step
    return JsonResponse(
        {
            "state": job.state,
            "overdue": job.overdue,
            "share": job.share_done,
            "step": step,
            "link": job.link,
        }
    )


@admin.register(Job)
class JobAdmin(PagesAdmin):
    list_template = "jobs/list.html"
    pages = {"change": ("change/", job_page), "progress": ("progress/", job_progress)}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        """A job about a study or a data set is shared with it; any other is its owner's."""
        jobs = super().get_queryset(request)
        if researcher(request).is_superuser:
            return jobs
        own, shared = Q(owner=request.user), []
        for model in Named.__subclasses__():
            own &= ~Q(subject__startswith=f"{model._meta.model_name}:")
            shared += [one.subject for one in visible(request, model).only("pk")]
        return jobs.filter(own | Q(scope__in=shared))

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"states": Job.State.choices})

    def listed(self, request: HttpRequest) -> QuerySet[Job]:
        jobs, state = self.get_queryset(request), request.GET.get("state")
        return jobs.filter(state=state) if state in Job.State.values else jobs
