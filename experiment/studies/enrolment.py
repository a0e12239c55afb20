"""Adding people to a study and assigning them to its arms. Nobody is ever reassigned."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from random import Random, SystemRandom

import numpy as np
from django.db import transaction

from experiment.catalogue import store
from experiment.studies import arms
from experiment.studies.models import Participant, Study, Wave
from experiment.studies.models.design import new_seed
from experiment.studies.models.people import keyed_hash
from seeding.errors import InputError
from seeding.folksonomy import NO_MEMBER, Folksonomy
from seeding.readers.roles.people import Person


@dataclass(frozen=True)
class Sample:
    """Which of the people not yet enrolled to draw, without replacement."""

    size: int | None = None  # all of them, if None
    active_since: date | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Enrolment:
    participants: list[Participant]
    notes: list[str]


def enrol(
    study: Study,
    people: Sequence[Person] | None,
    *,
    source: str = "a list",
    sample: Sample | None = None,
    notes: Sequence[str] = (),
) -> Enrolment:
    """Enrol a wave from a list or, given None, from the data set's members, who have no address.

    Personalized's people still need their seed sets afterwards. `notes` are the list reader's.
    """
    folksonomy = store.open_corpus(study.corpus).folksonomy
    if people is None:
        if not folksonomy.members:
            raise InputError("This data set names no members to sample. Upload a list instead.")
        people = [Person("", member) for member in folksonomy.members]
    with transaction.atomic():
        study = study.locked()
        if study.genome_id is None:
            raise InputError("People can be enrolled once the seed sets are chosen.")
        if study.state == Study.State.CLOSED:
            raise InputError("The study is closed. Open it again to add people.")
        addressed = give_addresses(study, people)
        new = _not_yet_enrolled(study, people)
        wave = Wave(study=study, number=study.waves.count() + 1, source=source[:300])
        drawn = _draw(new, sample, folksonomy, wave) if sample else new

        taggers = set(folksonomy.members)
        arrivals = [
            Participant(
                wave=wave,
                email=person.email,
                name=person.name,
                member=person.member,
                has_history=person.member in taggers,
            )
            for person in drawn
        ]
        placed = arms.place(study, arrivals)
        # Numbers in the order of the list, or of a seeded draw, would give the pseudonyms away.
        numbers = SystemRandom().sample([person.number for person in placed], len(placed))
        for person, number in zip(placed, numbers, strict=True):
            person.number = number
        counts = {
            "Already enrolled, and now given an address": addressed,
            "Already enrolled or withdrawn": len(people) - len(new) - addressed,
            "Not enrolled, as the only arm needs tagging history": len(drawn) - len(placed),
            "Enrolled with a member id that has no tags in this data set": sum(
                bool(person.member) and not person.has_history for person in placed
            ),
        }
        wave.size = len(placed)
        wave.notes = [*notes, *(f"{what}: {n:,}." for what, n in counts.items() if n)]
        if placed:
            wave.save()
            Participant.objects.bulk_create(placed)
        arms.note_who_can_enter(study)
    return Enrolment(placed, wave.notes)


def _draw(people: list[Person], sample: Sample, folksonomy: Folksonomy, wave: Wave) -> list[Person]:
    """Records on the wave how it was drawn."""
    if since := sample.active_since:
        if np.isnat(folksonomy.time).all():
            raise InputError("This data set has no times, so it cannot tell who was active.")
        recent = set(folksonomy.member[folksonomy.time >= np.datetime64(since)].tolist())
        active = {folksonomy.members[member] for member in recent - {NO_MEMBER}}
        people = [person for person in people if person.member in active]
    size = len(people) if sample.size is None else sample.size
    if not 0 < size <= len(people):
        who = f"tagged since {since:%d %B %Y} and are" if since else "are"
        raise InputError(f"Only {len(people):,} people {who} not yet enrolled. Ask for fewer.")
    wave.seed = new_seed() if sample.seed is None else sample.seed
    wave.population, wave.active_since = len(people), since
    # Sorted, so that the seed alone decides, whatever the order of the file.
    return Random(wave.seed).sample(sorted(people, key=lambda one: (one.member, one.email)), size)


@transaction.atomic
def give_addresses(study: Study, people: Sequence[Person]) -> int:
    """Members who were sampled from the data set get theirs from a later list. Gives how many."""
    study = study.locked()
    taken = _known(study, "email") | {""}
    erased = _erased(study)
    listed = {one.member: one for one in people if one.member and one.email not in taken}
    found = [
        participant
        for participant in study.participants.filter(email="").exclude(member="")
        if (person := listed.get(participant.member)) and keyed_hash(person.email) not in erased
    ]
    for participant in found:
        participant.email = listed[participant.member].email
        participant.name = listed[participant.member].name
    return Participant.objects.bulk_update(found, ["email", "name"], batch_size=200)


def _not_yet_enrolled(study: Study, people: Sequence[Person]) -> list[Person]:
    emails, members, erased = _known(study, "email"), _known(study, "member"), _erased(study)
    return [
        one
        for one in people
        if one.email not in emails
        and one.member not in members
        and not (erased and erased & {keyed_hash(one.email), keyed_hash(one.member)})
    ]


def _known(study: Study, field: str) -> set[str]:
    return set(study.participants.values_list(field, flat=True)) - {""}


def _erased(study: Study) -> set[str]:
    withdrawn = study.participants.exclude(withdrawn_at=None)
    return {key for keys in withdrawn.values_list("erased", flat=True) for key in keys.values()}
