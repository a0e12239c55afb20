"""Attention checks: a page that says which tile to pick. Failing one flags, and never excludes."""

from collections.abc import Collection

from django.db import transaction

from experiment.studies import dealing, tagging
from experiment.studies.models import Participant, Task
from experiment.studies.tagging import StaleStep, Step


def current_check(participant: Participant) -> tuple[Task, str]:
    """The page just answered, whose tiles the check reuses, and the item to pick."""
    last = participant.tasks.filter(answered_at__isnull=False).order_by("position").last()
    if last is None:
        raise StaleStep
    rng = participant.study.rng("check", participant.number, last.position)
    return last, rng.choice(last.shown)


@transaction.atomic
def answer_check(participant: Participant, ticked: Collection[str]) -> None:
    last, asked = current_check(participant)
    outcome = "checks_passed" if set(ticked) == {asked} else "checks_failed"
    count = {outcome: getattr(participant, outcome) + 1}
    tagging.advance(participant, Step.CHECK, Step.TAGS, **count)
    dealing.deal_after(last.position, participant)
