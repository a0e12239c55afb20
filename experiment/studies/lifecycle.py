"""Creating a study, changing its protocol, opening it and closing it."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset, Snapshot
from experiment.studies import arms, retention, texts, weeding
from experiment.studies.models import Condition, Lead, Participant, Question, SeedSet, Study
from experiment.studies.models.design import new_seed
from seeding.errors import InputError
from seeding.protocol import Protocol
from seeding.strategies import PAPER_STRATEGIES, PERSONALIZED, STRATEGY_LABELS

TEXT_FIELDS = ("title", "researcher", "contact", "consent", "instructions", "thanks")


@transaction.atomic
def create_study(
    name: str,
    dataset: Dataset,
    strategies: Iterable[str] = PAPER_STRATEGIES,
    *,
    protocol: Protocol | None = None,
    seed: int | None = None,
    researcher: str = "",
    contact: str = "",
    simulated: bool = False,
) -> Study:
    Study.check_name(name)
    if not dataset.summary["applications"]:
        raise InputError(f"{dataset} has no tags yet. Have members add some, then freeze it.")
    study = Study.objects.create(
        name=name,
        dataset=dataset,
        corpus=dataset.latest_corpus(),
        noun=dataset.noun,
        credit=dataset.credit,
        # Every value, so that a later change of a default leaves this study as it was.
        settings=asdict(protocol or Protocol()),
        seed=new_seed() if seed is None else seed,
        researcher=researcher,
        contact=contact,
        simulated=simulated,
        **texts.default_texts(dataset.noun),
    )
    _set_conditions(study, strategies)
    set_questions(study, texts.default_questions(dataset.noun))
    record_consent(study)
    return study


@transaction.atomic
def clone_study(study: Study, name: str, dataset: Dataset) -> Study:
    """A draft with the same design and texts, a new seed and no people."""
    strategies = study.conditions.values_list("strategy", flat=True)
    clone = create_study(name, dataset, strategies, protocol=study.protocol)
    for field in (*TEXT_FIELDS, "time_zone", "retention_days"):
        setattr(clone, field, getattr(study, field))
    clone.cloned_from = study
    clone.save()
    clone.consents.all().delete()
    record_consent(clone)
    set_questions(clone, [question.text for question in study.questions.all()])
    return clone


@transaction.atomic
def save_texts(study: Study) -> None:
    # As browsers send it, an unchanged text would pass for a new version.
    study.consent = study.consent.replace("\r\n", "\n")
    study.save(update_fields=TEXT_FIELDS)
    study.note_attention()
    record_consent(study)


def record_consent(study: Study) -> None:
    """Keep the consent page as it now reads, if that is not its latest version already."""
    page = {"text": study.consent, "researcher": study.researcher, "contact": study.contact}
    versions = study.consents.count()
    if not study.consents.filter(version=versions, **page).exists():
        study.consents.create(version=versions + 1, **page)


def _set_conditions(study: Study, strategies: Iterable[str]) -> None:
    chosen = set(strategies)
    study.conditions.all().delete()
    Condition.objects.bulk_create(
        Condition(study=study, strategy=name) for name in STRATEGY_LABELS if name in chosen
    )


@transaction.atomic
def set_questions(study: Study, questions: Iterable[str]) -> None:
    _require_draft(study)
    study.note_attention()
    study.questions.all().delete()
    Question.objects.bulk_create(
        Question(study=study, position=position, text=text)
        for position, text in enumerate(questions, 1)
    )


@transaction.atomic
def change_protocol(study: Study, protocol: Protocol, strategies: Iterable[str]) -> None:
    """The seed sets go, and must be chosen again. People keep their arms."""
    _require_draft(study)
    if set(strategies) != set(study.conditions.values_list("strategy", flat=True)):
        if study.participants.exists():
            raise InputError("People are assigned, so the conditions are fixed. Clone the study.")
        _set_conditions(study, strategies)
    Study.objects.filter(pk=study.pk).update(settings=asdict(protocol))
    study.note_attention()
    _drop_seed_sets(study)


@transaction.atomic
def move_draft(study: Study, corpus: Snapshot) -> None:
    """To another snapshot, without its seed sets. A study that has opened keeps its own."""
    current = study.locked()
    if current.is_draft and current.corpus_id != corpus.pk:
        _drop_seed_sets(study)
        Study.objects.filter(pk=study.pk).update(corpus=corpus)
    study.refresh_from_db(fields=["corpus", "genome", "shortfalls"])


def _drop_seed_sets(study: Study) -> None:
    SeedSet.objects.filter(condition__study=study).delete()
    study.seed_tags.all().delete()
    Lead.objects.filter(condition__study=study).delete()
    Study.objects.filter(pk=study.pk).update(genome=None, shortfalls=[])


@transaction.atomic
def remove_everyone(study: Study) -> None:
    """For a wrong list. All at once, since removing chosen people would bias the assignment."""
    _require_draft(study)
    study.waves.all().delete()
    study.conditions.filter(left_out=arms.NO_HISTORY).update(left_out="")


def lacking_seed_sets(study: Study) -> QuerySet[Participant]:
    """People without history get theirs when they say which tags they know."""
    return study.participants.filter(
        condition__strategy=PERSONALIZED, has_history=True, withdrawn_at=None, seed_set=None
    )


def obstacle_to_opening(study: Study) -> str:
    """What must happen before the study can open; blank if nothing."""
    if study.simulated:
        return "A simulated study cannot take real participants."
    if study.erased_at or (study.closed_at and retention.has_begun(study)):
        return "Its addresses and links are erased. Clone it instead."
    if study.published_on:
        return "It is published. Undo that under Lasting effect first."
    if study.genome_id is None or lacking_seed_sets(study).exists():
        return "The seed sets are not chosen yet."
    if study.is_draft and (outdated := weeding.outdated(study)) and outdated.matters:
        return "Its seed sets hold what has since been weeded, merged or hidden. Choose them again."
    if not (study.joinable or study.participants.exists()):
        return "Nobody is enrolled yet, and the open link is off."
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
    now = timezone.now()
    study.opened_at, study.opens_at = current.opened_at or now, None
    study.closes_at = current.closes_at if current.closes_at and current.closes_at > now else None
    study.save(update_fields=["state", "opened_at", "closed_at", "opens_at", "closes_at"])
    study.note_attention()
    arms.note_who_can_enter(current)
    retention.schedule_erasure(study)


@transaction.atomic
def close_study(study: Study) -> None:
    still_open = Study.objects.filter(pk=study.pk, state=Study.State.OPEN)
    still_open.update(state=Study.State.CLOSED, closed_at=timezone.now(), closes_at=None)
    study.refresh_from_db()
    retention.schedule_erasure(study)


def _require_draft(study: Study) -> None:
    if not study.locked().is_draft:
        raise InputError("The study has opened, so its protocol, survey and assignment are locked.")
