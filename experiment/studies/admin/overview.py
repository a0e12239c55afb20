"""A study's home page: where it stands, and opening and closing it."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.jobs import queue
from experiment.studies import jobs, lifecycle
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, render_page


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        if "open" in request.POST:
            lifecycle.open_study(study)
            messages.success(request, "The study is open, and its links work.")
        elif "close" in request.POST:
            lifecycle.close_study(study)
            messages.success(request, "The study is closed.")
        else:
            jobs.queue_seed_sets(study, request.user)
        return redirect(page_url(study))

    arms = study.conditions.order_by("pk").annotate(
        enrolled=Count("participants"),
        with_history=Count("participants", filter=Q(participants__has_history=True)),
        started=Count("participants__started_at"),
        finished=Count("participants__finished_at"),
    )
    chosen = study.genome_id is not None and not lifecycle.lacking_seed_sets(study).exists()
    return render_page(
        request,
        "studies/overview.html",
        study,
        tab="change",
        arms=arms,
        enrolled=sum(arm.enrolled for arm in arms),
        chosen=chosen,
        job=None if chosen else queue.latest(jobs.prepare, study.subject),
        obstacle=lifecycle.obstacle_to_opening(study),
    )
