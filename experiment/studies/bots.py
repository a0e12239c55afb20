"""Filling a study that is marked as simulated with simulated participants."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from experiment.catalogue import genomes
from experiment.studies import dealing
from experiment.studies.models import Participant, Response, Study, Tally, Task
from seeding.errors import InputError
from seeding.simulation.participants import Page, simulate_adaptive_arm, simulate_arm
from seeding.strategies import ADAPTIVE

_PAGE_TIME = timedelta(seconds=12)
_BETWEEN_PEOPLE = timedelta(hours=1)


@transaction.atomic
def play_out(study: Study) -> None:
    """Have everyone enrolled finish, then close the study."""
    if not (study.simulated and study.is_draft and study.genome):
        raise InputError("Simulated participants may only fill a new, simulated study.")
    candidates = genomes.open_candidates(study.corpus, study.genome, study.protocol)
    study.closed_at = timezone.now()
    study.opened_at = study.closed_at - (study.participants.count() + 2) * _BETWEEN_PEOPLE
    for condition in study.conditions.all():
        people = list(condition.participants.order_by("pk"))
        rng = study.rng("bots", condition.strategy)
        if condition.strategy in ADAPTIVE:
            answers = simulate_adaptive_arm(candidates, condition.strategy, len(people), rng)
        else:
            answers = simulate_arm(candidates, map(dealing.ranking_of, people), rng)
        for person, number in zip(people, sorted(one.number for one in people), strict=True):
            person.started_at = study.opened_at + number * _BETWEEN_PEOPLE
        _store_pages(study, condition.pk, dict(zip(people, answers, strict=True)))

    rng, questions = study.rng("survey"), list(study.questions.all())
    Response.objects.bulk_create(
        Response(participant=person, question=question, value=round(rng.triangular(1, 5, 4)))
        for person in study.participants.all()
        for question in questions
    )
    study.state = Study.State.CLOSED
    study.save(update_fields=["state", "opened_at", "closed_at"])


def _store_pages(study: Study, condition: int, answers: dict[Participant, list[Page]]) -> None:
    applied: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pages in answers.values():
        for page in pages:
            applied[page.tag].update(page.chosen)
    seed_tags = dict(study.seed_tags.values_list("tag", "pk"))
    tallies = {
        tag: Tally(condition_id=condition, seed_tag_id=seed_tags[tag], applied=counts)
        for tag, counts in applied.items()
    }
    Tally.objects.bulk_create(tallies.values())

    tasks = []
    for person, pages in answers.items():
        clock = person.started_at or timezone.now()
        for page in pages:
            tasks.append(
                Task(
                    participant=person,
                    position=page.position,
                    tally=tallies[page.tag],
                    tag=page.tag,
                    replaces="" if page.tag == page.planned else page.planned,
                    shown=page.shown,
                    chosen=page.chosen,
                    dealt_at=clock,
                    answered_at=(clock := clock + _PAGE_TIME),
                )
            )
        person.plan = [page.planned for page in pages]
        person.finished_at = person.surveyed_at = clock
        person.step, person.median_seconds = Participant.Step.DONE, _PAGE_TIME.total_seconds()
    Task.objects.bulk_create(tasks)
    changed = ["plan", "step", "median_seconds", "started_at", "finished_at", "surveyed_at"]
    Participant.objects.bulk_update(answers, changed)
