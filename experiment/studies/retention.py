"""Erasing who took part, a set time after a study closes. Their answers stay, by number."""

import json
import re
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db import connection, transaction
from django.utils import timezone

from experiment.jobs import queue
from experiment.jobs.compacting import queue_compacting
from experiment.jobs.models import Job
from experiment.studies.models import Participant, Study
from experiment.studies.models.people import SEALED
from experiment.studies.withdrawal import discard_derived
from experiment.workbench import staging
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress, silent

REMOVED = "[removed]"
_ADDRESS = re.compile(r"[\w.%+'-]+@[\w.-]*\w")
_LINK_OR_RECRUIT_ID = re.compile(r"\b[0-9a-f]{24,}\b", re.IGNORECASE)
_PEOPLE_AT_ONCE = 500  # in one transaction, so that other studies' answers get their turn
_SEAL = "UPDATE studies_participant SET token = %s, erased = %s, exclusion = %s WHERE id = %s"
_BLANK: dict[str, Any] = dict.fromkeys(("email", "name", "member", "recruit_id"), "")


@transaction.atomic
def set_retention(study: Study, days: int) -> None:
    current = study.locked()
    if days > current.retention_days and current.participants.exclude(started_at=None).exists():
        raise InputError(
            f"People have agreed to {current.retention_days} days, so it can only be shortened."
        )
    study.retention_days = current.retention_days = days
    if current.erases_at and current.erases_at <= timezone.now():
        raise InputError("That time has passed. Give more days, or choose Erase now.")
    study.save(update_fields=["retention_days"])
    study.note_attention()
    schedule_erasure(current)


def schedule_erasure(study: Study) -> None:
    """Call it whenever `erases_at` may have changed."""
    if not study.erases_at:
        queue.unschedule(erase_on_time, study.subject)
        return
    details = {"title": f"Erase the addresses of {study}", "subject": study.subject}
    queue.enqueue(erase_on_time, **details, owner=None, due_at=study.erases_at, study=study.pk)


def is_scheduled(study: Study) -> bool:
    return queue.under_way(erase_on_time, study.subject) is not None


def reschedule_overdue() -> None:
    """People were promised the date, so a cancelled or failed job does not end the matter."""
    for study in Study.objects.filter(erased_at=None).exclude(closed_at=None):
        if study.erases_at and study.erases_at <= timezone.now() and not is_scheduled(study):
            schedule_erasure(study)


def erase_on_time(*, study: int, progress: Progress) -> str:
    found = Study.of_job(study)
    if found.erases_at and found.erases_at > timezone.now():
        raise queue.Again(found.erases_at)
    if found.erases_at:
        erase(found, progress)
    return page_url(found, "retention")


def obstacle_to_erasing(study: Study) -> str:
    if study.state != Study.State.CLOSED:
        return "Addresses can be erased once the study has closed."
    if study.opens_at and study.opens_at > timezone.now():
        return "The study is scheduled to open again. Clear that time first."
    return ""


def erase(study: Study, progress: Progress = silent) -> None:
    """If it is cut short, the scheduled job is still there to finish it."""
    with transaction.atomic():
        study = study.locked()
        if study.erased_at:
            return
        if obstacle := obstacle_to_erasing(study):
            raise InputError(obstacle)
        erase_mentions(study)
    ids = list(study.participants.values_list("pk", flat=True))
    for start in range(0, len(ids), _PEOPLE_AT_ONCE):
        progress(start / len(ids), "Erasing addresses")
        _erase_people(study, ids[start : start + _PEOPLE_AT_ONCE])
    with transaction.atomic():
        Study.objects.filter(pk=study.pk).update(erased_at=timezone.now(), joinable=False)
        discard_derived(study)
        staging.discard_all(study.subject)
        queue.unschedule(erase_on_time, study.subject)
        queue_compacting(Participant._meta.db_table)


def has_begun(study: Study) -> bool:
    return study.participants.filter(token__startswith=SEALED).exists()


@transaction.atomic
def _erase_people(study: Study, ids: list[int]) -> None:
    if obstacle := obstacle_to_erasing(study.locked()):
        raise InputError(obstacle)
    people = Participant.objects.filter(pk__in=ids)
    rows = [
        (one.seal, json.dumps(one.hashes()), one.exclusion and _without(one, one.exclusion), one.pk)
        for one in people.only(*_BLANK, "token", "erased", "exclusion")
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_SEAL, rows)
    people.update(**_BLANK, recruit_details={})


def _without(person: Participant, text: str) -> str:
    text = _masked(text)
    for word in filter(None, (person.recruit_id, person.member, *person.name.split())):
        text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", REMOVED, text, flags=re.IGNORECASE)
    return text[:300]


def _masked(text: str) -> str:
    return _LINK_OR_RECRUIT_ID.sub(REMOVED, _ADDRESS.sub(REMOVED, text))


def erase_mentions(study: Study) -> None:
    """Wherever a researcher, a file's name or a server may have quoted someone."""
    for wave in study.waves.all():
        wave.source, wave.notes = _masked(wave.source)[:300], [*map(_masked, wave.notes)]
        wave.save(update_fields=["source", "notes"])
    for campaign in study.campaigns.all():
        campaign.subject, campaign.body = _masked(campaign.subject)[:200], _masked(campaign.body)
        campaign.trouble = ""
        campaign.save(update_fields=["subject", "body", "trouble"])
        campaign.messages.exclude(note="").update(note="")
    jobs = Job.objects.filter(scope=study.subject)
    jobs.exclude(state__in=Job.UNFINISHED).delete()
    jobs.update(step="")
    addresses = set(study.participants.values_list("email", flat=True))
    for entry in LogEntry.objects.all():
        said = f"{entry.object_repr} {entry.change_message}".lower()
        if any(found.strip("'") in addresses for found in _ADDRESS.findall(said)):
            entry.delete()
