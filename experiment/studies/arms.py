"""Placing newcomers in a study's arms. Callers hold the study's lock."""

from collections.abc import Sequence

from django.db.models import Count, Max

from experiment.studies.models import Participant, Study
from seeding.assignment import assign
from seeding.strategies import PERSONALIZED

NO_HISTORY = "Nobody enrolled has tagging history in this data set."


def place(study: Study, arrivals: Sequence[Participant]) -> list[Participant]:
    """Give each an arm and a number, unsaved. Anyone whom no arm suits is left out."""
    arms = {arm.strategy: arm for arm in study.conditions.filter(left_out__in=["", NO_HISTORY])}
    last = study.participants.aggregate(last=Max("number"))["last"] or 0
    rows = study.participants.values_list("condition__strategy", "has_history")
    sizes = {(strategy, history): n for strategy, history, n in rows.annotate(Count("id"))}
    histories = [person.has_history for person in arrivals]
    drawn = assign(histories, list(arms), sizes, study.protocol, study.rng("assignment", last))
    placed: list[Participant] = []
    for person, strategy in zip(arrivals, drawn, strict=True):
        if strategy:
            person.study, person.condition = study, arms[strategy]
            person.number = last + len(placed) + 1
            placed.append(person)
    return placed


def note_who_can_enter(study: Study) -> None:
    """Personalized is left out for as long as nobody could enter it."""
    anyone = (
        study.protocol.known_tags_offered or study.participants.filter(has_history=True).exists()
    )
    arm = study.conditions.filter(strategy=PERSONALIZED, left_out__in=["", NO_HISTORY])
    arm.update(left_out="" if anyone else NO_HISTORY)
