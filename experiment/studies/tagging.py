"""Where a participant is in the study, and recording their answer to a page of tiles."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils import timezone

from experiment.statements import fetch, select, update
from experiment.studies import adapting, dealing
from experiment.studies.models import Participant, Study, Tally, Task
from experiment.studies.models.people import sealed

Step = Participant.Step


class StaleStep(Exception):
    """The step was already taken, as by a double click, an old tab or the Back button."""


def find(token: str) -> tuple[Participant | None, Task | None]:
    """Whose link this is, and the page that they have open."""
    found = select(Participant, "token = %s", token)
    participant = found[0] if found else _erased(token)
    if participant is None:
        return None, None
    [participant.study] = select(Study, "id = %s", participant.study_id)
    if participant.step != Step.TAGS:
        return participant, None
    for task in select(Task, "participant_id = %s AND answered_at IS NULL", participant.pk):
        task.participant = participant
        return participant, task
    return find(token)  # another tab has just answered the last page


def _erased(token: str) -> Participant | None:
    """We no longer have their link, but they may, and can still withdraw by it."""
    if participant := Participant.objects.filter(token=sealed(token)).first():
        participant.token = token
    return participant


def advance(participant: Participant, leaving: str, to: str, **changes: Any) -> None:
    """Move on from a step, unless that has happened already. Call it in a transaction."""
    take_turn(participant)
    if not Participant.objects.filter(pk=participant.pk, step=leaving).update(step=to, **changes):
        raise StaleStep


def answer(task: Task, ticked: Collection[str], unseen: Collection[str] = ()) -> None:
    """Store the ticks, whatever has retired since the page was dealt, and deal the next."""
    participant, protocol = task.participant, task.participant.study.protocol
    if not {*ticked, *unseen} <= set(task.shown):
        raise ValidationError(f"Please choose among the {participant.study.noun}s on this page.")
    chosen = [item for item in task.shown if item in ticked]
    marked = [item for item in task.shown if item in unseen and protocol.mark_unseen]
    with transaction.atomic():
        take_turn(participant)
        given = {"chosen": chosen, "unseen": marked, "answered_at": timezone.now()}
        if not update(Task, "id = %s AND answered_at IS NULL", task.pk, **given):
            raise StaleStep
        count(task, participant, Counter(chosen))
        if participant.checks_done < protocol.checks_due(task.position, len(participant.plan)):
            Participant.objects.filter(pk=participant.pk).update(step=Step.CHECK)
        else:
            dealing.deal_after(task.position, participant)


def count(task: Task, participant: Participant, change: Counter[str]) -> None:
    """Bring the running counts up to date with an answer or, given negatives, its removal."""
    if not change:
        return
    [tally] = select(Tally, "id = %s", task.tally_id)
    applied = Counter(tally.applied) + change
    update(Tally, "id = %s", tally.pk, applied=applied, spent=False)
    if participant.adapts:
        adapting.learn(participant, task.tag, applied, change)


def take_turn(participant: Participant) -> None:
    """One at a time within an arm, so that counts and holds are exact. SQLite is so already."""
    if connection.features.has_select_for_update:
        arm = participant.condition_id
        fetch("SELECT id FROM studies_condition WHERE id = %s FOR NO KEY UPDATE", arm)
