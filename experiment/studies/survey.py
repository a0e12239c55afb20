"""The closing survey. Any question may be skipped."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from experiment.studies.models import Participant, Response
from experiment.studies.tagging import Step, advance

_VALUES = {str(value): value for value in range(1, len(Response.SCALE) + 1)}


@transaction.atomic
def record_survey(participant: Participant, form: Mapping[str, object]) -> None:
    """`form` has a value from "1" to "5" under "q1", "q2" and so on."""
    given = {
        question: str(form[name])
        for question in participant.study.questions.all()
        if form.get(name := f"q{question.position}")
    }
    if not set(given.values()) <= set(_VALUES):
        raise ValidationError("Please choose one of the five answers for each statement.")
    advance(participant, Step.SURVEY, Step.DONE, surveyed_at=timezone.now())
    Response.objects.bulk_create(
        Response(participant=participant, question=question, value=_VALUES[value])
        for question, value in given.items()
    )
