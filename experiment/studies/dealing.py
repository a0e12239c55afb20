"""Choosing a participant's next page. Callers hold the arm's turn, in a transaction.

A page is dealt when the step before it is posted, so that merely opening a link holds nothing.
"""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from statistics import median

from django.core.exceptions import ValidationError
from django.utils import timezone

from experiment.statements import fetch, insert, select, update
from experiment.studies import adapting
from experiment.studies.models import Participant, SeedSet, SeedTag, Tally, Task
from seeding.dealing import recycling
from seeding.strategies import ADAPTIVE, PERSONALIZED

_TALLY_OF_TAG = """
    SELECT tally.id, seed.items, tally.applied
    FROM studies_tally tally JOIN studies_seedtag seed ON seed.id = tally.seed_tag_id
    WHERE tally.condition_id = %s AND seed.study_id = %s AND seed.tag = %s
"""
_OPEN_PAGES = """
    SELECT shown FROM studies_task WHERE tally_id = %s AND answered_at IS NULL AND dealt_at > %s
"""
_SEEN_OR_SPENT = """
    SELECT tag FROM studies_task WHERE participant_id = %s UNION ALL
    SELECT seed.tag
    FROM studies_tally tally JOIN studies_seedtag seed ON seed.id = tally.seed_tag_id
    WHERE tally.condition_id = %s AND tally.spent
"""


def begin_pages(participant: Participant) -> None:
    study = participant.study
    rng = study.rng("pages", participant.number)
    participant.plan = recycling.plan_pages(ranking_of(participant), study.protocol, rng)
    if participant.condition.strategy in ADAPTIVE:
        participant.plan = [""] * len(participant.plan)
    Participant.objects.filter(pk=participant.pk).update(plan=participant.plan)
    deal_after(0, participant)


def ranking_of(participant: Participant) -> list[str]:
    has_tags = participant.has_history or participant.study.protocol.known_tags_offered
    if has_tags and participant.condition.strategy == PERSONALIZED:
        found = select(SeedSet, "participant_id = %s", participant.pk)
    else:
        shared = "condition_id = %s AND participant_id IS NULL"
        found = select(SeedSet, shared, participant.condition_id)
    if not found:
        raise ValidationError("Your pages are still being prepared. Please try again in a minute.")
    return found[0].tags


def deal_after(answered: int, participant: Participant) -> None:
    protocol = participant.study.protocol
    now = timezone.now()
    tallies: dict[str, int] = {}

    def stock_of(tag: str) -> recycling.Stock:
        tallies[tag], items, applied = _tally_of(participant, tag)
        open_pages = fetch(
            _OPEN_PAGES, tallies[tag], now - timedelta(minutes=protocol.hold_minutes)
        )
        held = Counter(item for (shown,) in open_pages for item in json.loads(shown))
        if participant.adapts:
            items = adapting.best_items(participant.condition_id, tag, applied, protocol)
        stock = recycling.Stock(items, applied, held)
        if recycling.is_spent(stock, protocol):
            update(Tally, "id = %s AND NOT spent", tallies[tag], spent=True)
        return stock

    for position, planned in enumerate(participant.plan[answered:], answered + 1):
        planned = planned or adapting.next_tag(participant, position)
        reserves = () if participant.adapts else _reserves(participant)
        if planned and (dealt := recycling.deal(planned, reserves, stock_of, protocol)):
            tag, shown = dealt
            task = Task(
                participant_id=participant.pk,
                position=position,
                tally_id=tallies[tag],
                tag=tag,
                replaces="" if tag == planned else planned,
                shown=shown,
                dealt_at=now,
            )
            return insert(task)
    answers = select(Task, "participant_id = %s", participant.pk)
    seconds = [task.seconds for task in answers if task.seconds is not None]
    Participant.objects.filter(pk=participant.pk).update(
        step=Participant.Step.SURVEY,
        finished_at=now,
        median_seconds=median(seconds) if seconds else None,
    )


def _tally_of(participant: Participant, tag: str) -> tuple[int, list[str], dict[str, int]]:
    arm, study = participant.condition_id, participant.study_id
    for pk, items, applied in fetch(_TALLY_OF_TAG, arm, study, tag):
        return pk, json.loads(items), json.loads(applied)
    seed_tag = SeedTag.objects.get(study=study, tag=tag)
    created = Tally.objects.create(condition_id=arm, seed_tag=seed_tag)
    return created.pk, seed_tag.items, {}


def _reserves(participant: Participant) -> Iterator[str]:
    """The next tags in rank. A generator, so that only a page that needs one asks for them."""
    ruled_out = fetch(_SEEN_OR_SPENT, participant.pk, participant.condition_id)
    used = {*participant.plan, *(tag for (tag,) in ruled_out)}
    yield from (tag for tag in ranking_of(participant) if tag not in used)
