"""Creating a study, changing its protocol, opening it and closing it."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.studies import texts
from experiment.studies.models import Condition, Participant, Question, SeedSet, Study
from experiment.studies.models.design import new_seed
from seeding.errors import InputError
from seeding.protocol import PERSONALIZED, STRATEGY_LABELS, Protocol


@transaction.atomic
def create_study(
    name: str,
    dataset: Dataset,
    strategies: Iterable[str] = STRATEGY_LABELS,
    *,
    protocol: Protocol | None = None,
    seed: int | None = None,
    researcher: str = "",
    contact: str = "",
    simulated: bool = False,
) -> Study:
    Study.check_name(name)
    study = Study.objects.create(
        name=name,
        dataset=dataset,
        corpus=dataset.latest_corpus(),
        noun=dataset.noun,
        # Every value, so that a later change of a default leaves this study as it was.
        settings=asdict(protocol or Protocol()),
        seed=new_seed() if seed is None else seed,
        researcher=researcher,
        contact=contact,
        simulated=simulated,
        **texts.default_texts(dataset.noun),
    )
    chosen = set(strategies)
    Condition.objects.bulk_create(
        Condition(study=study, strategy=name) for name in STRATEGY_LABELS if name in chosen
    )
    set_questions(study, texts.default_questions(dataset.noun))
    return study


@transaction.atomic
def set_questions(study: Study, questions: Iterable[str]) -> None:
    _require_draft(study)
    study.questions.all().delete()
    Question.objects.bulk_create(
        Question(study=study, position=position, text=text)
        for position, text in enumerate(questions, 1)
    )


@transaction.atomic
def change_protocol(study: Study, protocol: Protocol) -> None:
    """The seed sets go, and must be chosen again. People keep their arms."""
    _require_draft(study)
    SeedSet.objects.filter(condition__study=study).delete()
    study.seed_tags.all().delete()
    Study.objects.filter(pk=study.pk).update(settings=asdict(protocol), genome=None, shortfalls=[])


def lacking_seed_sets(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(condition__strategy=PERSONALIZED, seed_set=None)


def obstacle_to_opening(study: Study) -> str:
    """What must happen before the study can open; blank if nothing."""
    if study.simulated:
        return "A simulated study cannot take real participants."
    if study.genome_id is None or lacking_seed_sets(study).exists():
        return "The seed sets are not chosen yet."
    if not study.participants.exists():
        return "Nobody is enrolled yet."
    for condition in study.conditions.exclude(left_out=""):
        if condition.participants.exists():
            return f"{condition} has people but no tags to show them. Loosen the protocol."
    return ""


@transaction.atomic
def open_study(study: Study) -> None:
    """Links work from now on, and the protocol is locked. A closed study may open again."""
    current = study.locked()
    if obstacle := obstacle_to_opening(current):
        raise InputError(f"The study cannot open. {obstacle}")
    study.state, study.closed_at = Study.State.OPEN, None
    study.opened_at = current.opened_at or timezone.now()
    study.save(update_fields=["state", "opened_at", "closed_at"])


def close_study(study: Study) -> None:
    still_open = Study.objects.filter(pk=study.pk, state=Study.State.OPEN)
    still_open.update(state=Study.State.CLOSED, closed_at=timezone.now())
    study.refresh_from_db()


def _require_draft(study: Study) -> None:
    if not study.locked().is_draft:
        raise InputError("The study has opened, so its protocol and survey are locked.")
