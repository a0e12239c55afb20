"""The participant's one address. It shows the step that they are on, and takes its answer."""

import logging
from typing import Any

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from experiment.studies import pages, survey, tagging
from experiment.studies.models import Participant, Task

logger = logging.getLogger(__name__)


# The token in the address is the only credential. No cookie is read, so there is nothing for a
# forged request to ride on, and two people can share a browser.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def participate(request: HttpRequest, token: str) -> HttpResponse:
    participant, task = tagging.find(token)
    if participant is None:
        return unknown_link(request)
    if participant.surveyed_at or not participant.study.is_open:
        return _private(_ending(request, participant))
    if request.method == "POST":
        return _private(_take_step(request, participant, task))
    return _private(_show_step(request, participant, task, stale="stale" in request.GET))


@csrf_exempt
def unknown_link(request: HttpRequest) -> HttpResponse:
    return _private(pages.page("unknown_link", None, status=404))


def _step(participant: Participant, task: Task | None) -> str:
    return f"page-{task.position}" if task else "survey" if participant.started_at else "consent"


def _show_step(
    request: HttpRequest, participant: Participant, task: Task | None, **context: Any
) -> HttpResponse:
    study = participant.study
    context |= {"step": _step(participant, task), "action": request.path}
    if task:
        total = len(participant.plan)
        return pages.tiles_page(
            study, task.tag, task.shown, task.position, total, request.POST, **context
        )
    if participant.started_at:
        return pages.survey_page(study, request.POST, **context)
    if participant.declined_at and "again" not in request.GET and request.method != "POST":
        return pages.page("declined", study)
    return pages.consent_page(study, **context)


def _take_step(request: HttpRequest, participant: Participant, task: Task | None) -> HttpResponse:
    try:
        if request.POST.get("step") != _step(participant, task):
            raise tagging.StaleStep
        if task:
            tagging.answer(task, request.POST.getlist(pages.ticks_field(task.position)))
        elif participant.started_at:
            survey.record_survey(participant, request.POST)
        elif "decline" in request.POST:
            tagging.decline(participant)
        else:
            tagging.start(participant)
    except tagging.StaleStep:
        return HttpResponseRedirect(f"{request.path}?stale")
    except ValidationError as error:
        return _show_step(request, participant, task, problem=error.message, status=400)
    except OperationalError:
        logger.exception("An answer could not be stored")
        problem = "We couldn't save that just now. Your choices are still here: please try again."
        return _show_step(request, participant, task, problem=problem, status=503)
    return HttpResponseRedirect(request.path)


def _ending(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.study
    if not participant.surveyed_at:
        return pages.page("not_open", study, unsaved=request.method == "POST")
    if request.method == "POST":
        return HttpResponseRedirect(f"{request.path}?stale")
    applications = sum(map(len, participant.tasks.values_list("chosen", flat=True)))
    return pages.page("thanks", study, applications=applications, stale="stale" in request.GET)


def _private(response: HttpResponse) -> HttpResponse:
    response["Referrer-Policy"] = "no-referrer"
    response["Cache-Control"] = "private, no-cache"
    response["X-Robots-Tag"] = "noindex"
    return response
