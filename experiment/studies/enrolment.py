"""Adding people to a study and assigning them to its arms. Nobody is ever reassigned."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max

from experiment.catalogue import store
from experiment.studies.models import Participant, Study
from seeding.assignment import assign
from seeding.errors import InputError
from seeding.protocol import PERSONALIZED
from seeding.readers.people import Person

NO_HISTORY = "Nobody enrolled has tagging history in this data set."


@dataclass(frozen=True)
class Wave:
    participants: list[Participant]
    notes: list[str]


def enrol(study: Study, people: Sequence[Person]) -> Wave:
    """Personalized's people still need their seed sets afterwards."""
    taggers = set(store.open_corpus(study.corpus).folksonomy.members)
    with transaction.atomic():
        study = study.locked()
        if study.genome_id is None:
            raise InputError("People can be enrolled once the seed sets are chosen.")
        if study.state == Study.State.CLOSED:
            raise InputError("The study is closed. Open it again to add people.")
        new = _not_yet_enrolled(study, people)
        arms = {arm.strategy: arm for arm in study.conditions.filter(left_out__in=["", NO_HISTORY])}
        last = study.participants.aggregate(last=Max("number"))["last"] or 0
        histories = [person.member in taggers for person in new]
        rng = study.rng("assignment", last)
        strategies = assign(histories, list(arms), arm_sizes(study), study.protocol, rng)
        placed = [entry for entry in zip(new, histories, strategies, strict=True) if entry[2]]
        participants = Participant.objects.bulk_create(
            Participant(
                study=study,
                number=number,
                condition=arms[strategy or ""],
                email=person.email,
                name=person.name,
                member=person.member,
                has_history=history,
            )
            for number, (person, history, strategy) in enumerate(placed, last + 1)
        )
        if personalized := arms.get(PERSONALIZED):
            anyone = study.participants.filter(has_history=True).exists()
            personalized.left_out = "" if anyone else NO_HISTORY
            personalized.save(update_fields=["left_out"])

    unknown = sum(bool(person.member) and not history for person, history, _ in placed)
    counts = {
        "Already enrolled, and left as they were": len(people) - len(new),
        "Not enrolled, as the only arm needs tagging history": len(new) - len(placed),
        "Enrolled with a member id that has no tags in this data set": unknown,
    }
    return Wave(participants, [f"{what}: {n:,}." for what, n in counts.items() if n])


def arm_sizes(study: Study) -> dict[tuple[str, bool], int]:
    """People by strategy and by whether they have tagging history."""
    rows = study.participants.values_list("condition__strategy", "has_history")
    return {(strategy, history): n for strategy, history, n in rows.annotate(Count("id"))}


def _not_yet_enrolled(study: Study, people: Sequence[Person]) -> list[Person]:
    emails = set(study.participants.values_list("email", flat=True)) - {""}
    members = set(study.participants.values_list("member", flat=True)) - {""}
    return [one for one in people if one.email not in emails and one.member not in members]
