"""For each step of a study, the page that shows it and the function that takes its form."""

from typing import Any

from django.http import HttpResponse, QueryDict

from experiment.studies import arrival, attention, pages, survey, tagging
from experiment.studies.models import Participant, Task
from experiment.studies.tagging import StaleStep, Step


def name_of(participant: Participant, task: Task | None) -> str:
    """Sent with each form, so that one from an earlier step is recognised."""
    if task:
        return f"page-{task.position}"
    if participant.step == Step.CHECK:
        return f"check-{participant.checks_done + 1}"
    return participant.step


def show(
    participant: Participant, task: Task | None, posted: QueryDict, **context: Any
) -> HttpResponse:
    study, total = participant.study, len(participant.plan)
    context |= {"step": name_of(participant, task), "participant": participant}
    if task:
        return pages.tiles_page(
            study, task.tag, task.shown, task.position, total, posted, **context
        )
    match participant.step:
        case Step.KNOWN_TAGS:
            return pages.known_tags_page(study, posted, **context)
        case Step.CHECK:
            last, asked = attention.current_check(participant)
            return pages.check_page(
                study, last.shown, asked, done=last.position, total=total, **context
            )
        case Step.SURVEY:
            return pages.survey_page(study, posted, **context)
    return pages.consent_page(study, **context)


def take(participant: Participant, task: Task | None, posted: QueryDict) -> None:
    if posted.get("step") != name_of(participant, task):
        raise StaleStep
    if task:
        fields = pages.ticks_field(task.position), pages.unseen_field(task.position)
        return tagging.answer(task, *map(posted.getlist, fields))
    match participant.step:
        case Step.KNOWN_TAGS:
            return arrival.name_known_tags(participant, posted.getlist("known"))
        case Step.CHECK:
            return attention.answer_check(participant, posted.getlist("check"))
        case Step.SURVEY:
            return survey.record_survey(participant, posted)
    if "decline" in posted:
        return arrival.decline(participant)
    return arrival.consent(participant, str(posted.get("version")))
