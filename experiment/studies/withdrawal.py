"""Taking someone's answers out: for good at their wish, or reversibly at a researcher's."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from experiment.studies import publishing, tagging
from experiment.studies.models import Participant, SeedSet, Study, Suppression
from experiment.studies.models.people import keyed_hash
from seeding.errors import InputError


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Only a number and an arm remain, so that the report can count who left."""
    study = participant.study.locked()
    tagging.take_turn(participant)
    person = Participant.objects.get(pk=participant.pk)
    if person.withdrawn_at:
        return
    for task in person.tasks.all():
        tagging.count(task, person, Counter(dict.fromkeys(task.chosen, -1)))
    person.tasks.all().delete()
    person.responses.all().delete()
    SeedSet.objects.filter(participant=person).delete()
    if person.email:
        Suppression.add(person.email, Suppression.Reason.WITHDREW)
    # Built afresh, so that a field added later is erased unless it is named here.
    kept = ("id", "study_id", "number", "condition_id", "wave_id", "token", "has_history")
    Participant(
        **{field: getattr(person, field) for field in kept},
        enrolled_at=person.enrolled_at,
        erased=[keyed_hash(one) for one in (person.email, person.member, person.recruit_id) if one],
        step=Participant.Step.WITHDRAWN,
        withdrawn_at=timezone.now(),
    ).save(force_update=True)
    publishing.follow_participant(study, person)
    _discard_derived(study)
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_journal, robust=True)


def _empty_journal() -> None:
    """SQLite's journal still holds the old rows. It is not worth making answers wait for."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0.5)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def exclude(participant: Participant, reason: str) -> None:
    """Results leave their answers out. What they retired stays retired, as others saw it so."""
    if not reason.strip():
        raise InputError("Give the reason for the exclusion; it goes into the export.")
    _set_exclusion(participant, " ".join(reason.split())[:300])


def include(participant: Participant) -> None:
    _set_exclusion(participant, "")


@transaction.atomic
def _set_exclusion(participant: Participant, reason: str) -> None:
    study = participant.study.locked()
    if Participant.objects.filter(pk=participant.pk, withdrawn_at=None).update(exclusion=reason):
        publishing.follow_participant(study, participant)
        _discard_derived(study)


def _discard_derived(study: Study) -> None:
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
    study.derived.all().delete()
    shutil.rmtree(study.folder, ignore_errors=True)
