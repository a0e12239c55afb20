"""Made-up answers, written straight into a study: pages would take hours to collect so many.

This alone knows tagseed's tables, and runs in `tagseed shell`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random
from typing import Any

from django.db import connection, transaction

from experiment.campaigns.control import campaigns_of
from experiment.campaigns.models import Message
from experiment.studies.models import Participant, Response, Study, Tally, Task

PAGES, TILES, TICKS = 20, 6, 3
OPENED = datetime(2024, 6, 1, tzinfo=UTC)  # amid the generated events
PAGE_TIME, OPEN_FOR = timedelta(seconds=15), timedelta(days=14)


@transaction.atomic
def fill(name: str, starting: float, finishing: float, seed: int) -> None:
    """These shares of those enrolled answer. The study then closes, and is published elsewhere."""
    study, rng = Study.objects.get(name=name), Random(seed)
    tags = [tag for tag in study.seed_tags.all() if len(tag.items) >= TILES]
    tallies = {
        arm.pk: Tally.objects.bulk_create(Tally(condition=arm, seed_tag=tag) for tag in tags)
        for arm in study.conditions.all()
    }
    people = list(study.participants.values_list("pk", "condition_id"))
    starters = rng.sample(people, round(starting * len(people)))
    finishers = {pk for pk, _ in starters[: round(finishing * len(people))]}
    applied, progress = defaultdict[int, Counter](Counter), []
    stamp = connection.ops.adapt_datetimefield_value

    def pages() -> Iterator[Sequence[Any]]:
        for person, arm in starters:
            plan = rng.sample(tallies[arm], min(PAGES, len(tags)))
            began = OPENED + OPEN_FOR * rng.random() ** 2
            done = plan if person in finishers else plan[: rng.randrange(1, len(plan))]
            times = [stamp(began + PAGE_TIME * page) for page in range(len(done) + 1)]
            for page, tally in enumerate(done):
                shown = rng.sample(tally.seed_tag.items, TILES)
                applied[tally.pk].update(shown[:TICKS])
                tiles = json.dumps(shown), json.dumps(shown[:TICKS]), "[]"
                place = person, page + 1, tally.pk, tally.seed_tag.tag, ""
                yield *place, *tiles, *times[page : page + 2]
            planned = json.dumps([tally.seed_tag.tag for tally in plan])
            end = ("done", times[-1], times[-1], 15) if done is plan else ("tags", None, None, None)
            progress.append((planned, times[0], *end, person))

    columns = "participant_id position tally_id tag replaces shown chosen unseen"
    _insert(Task, f"{columns} dealt_at answered_at", pages())
    changed = "plan", "started_at", "step", "finished_at", "surveyed_at", "median_seconds"
    changes = ", ".join(f"{column} = %s" for column in changed)
    update = f"UPDATE {Participant._meta.db_table} SET {changes} WHERE id = %s"
    connection.cursor().executemany(update, progress)
    for tally, counts in applied.items():
        Tally.objects.filter(pk=tally).update(applied=counts)
    questions = list(study.questions.values_list("pk", flat=True))
    replies = ((pk, question, rng.randint(1, 5)) for pk in finishers for question in questions)
    _insert(Response, "participant_id question_id value", replies)
    sent = {"campaign": campaigns_of(study)[0], "state": "sent", "due_at": OPENED}
    mail = (
        Message(participant_id=p, condition_id=arm, sent_at=OPENED, **sent) for p, arm in people
    )
    Message.objects.bulk_create(mail, 2000)
    study.state, study.opened_at, study.closed_at = Study.State.CLOSED, OPENED, OPENED + OPEN_FOR
    study.published_elsewhere_on = (study.closed_at + timedelta(days=1)).date()
    study.save()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have by now


def _insert(model: Any, columns: str, rows: Iterator[Sequence[Any]]) -> None:
    names = columns.split()
    start = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES "
    while chunk := list(islice(rows, 900 // len(names))):
        places = ", ".join([f"({', '.join(['%s'] * len(names))})"] * len(chunk))
        connection.cursor().execute(start + places, [cell for row in chunk for cell in row])
