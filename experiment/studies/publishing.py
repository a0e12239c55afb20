"""Adding a closed study's applications to its data set's site, and taking them back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.community.freezing import queue_freeze
from experiment.community.imported import import_of
from experiment.community.models import Application, Member, Removal
from experiment.community.rulings import Rulings, rulings_of
from experiment.community.tagging import apply_tags, take_back
from experiment.jobs import queue
from experiment.studies.models import Participant, Study, Task
from experiment.studies.models.people import keyed_hash
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress

_PEOPLE_AT_ONCE = 50  # in one transaction, so that other writers get their turn


@dataclass(frozen=True)
class Preview:
    people: int
    applications: Counter[str]  # by tag
    items: dict[str, set[str]]  # by tag


def preview(study: Study, rulings: Rulings | None = None) -> Preview:
    """As it would show on the site, under the data set's own rulings unless others are given."""
    from seeding.folksonomy import tag_key

    rulings = rulings or rulings_of(study.dataset_id)
    spellings = {tag_key(tag): tag for tag in study.seed_tags.values_list("tag", flat=True)}
    seen: set[tuple[int, str, str]] = set()
    people: set[int] = set()
    applications: Counter[str] = Counter()
    items = defaultdict(set)
    pages = Task.objects.counted(study).values_list("participant", "tag", "chosen")
    for person, tag, chosen in pages.iterator():
        key = rulings.kept(tag_key(tag))
        chosen = [i for i in chosen if i not in rulings.items and (person, key, i) not in seen]
        if chosen and key not in rulings.barred:
            tag = spellings.get(key, key) if len(rulings.keys_of(key)) > 1 else tag
            seen.update((person, key, item) for item in chosen)
            people.add(person)
            applications[tag] += len(chosen)
            items[tag].update(chosen)
    return Preview(len(people), applications, dict(items))


def obstacle_to_publishing(study: Study) -> str:
    """Blank if there is none."""
    if study.simulated:
        return "A simulated study's answers are made up, so they never go on a site."
    if study.state != Study.State.CLOSED:
        return "A study can be published once it has closed."
    if study.opens_at:
        return "The study is scheduled to open again. Clear that time first."
    if not Task.objects.counted(study).exclude(chosen=[]).exists():
        return "Nobody whose answers count applied a tag, so there is nothing to publish."
    return ""


def published_applications(study: Study) -> QuerySet[Application]:
    return Application.objects.filter(
        dataset=study.dataset_id, origin__startswith=f"{_origin(study)}:"
    )


@transaction.atomic
def queue_publishing(study: Study, owner: Any) -> None:
    if _mark_published(study):
        details = {"title": f"Publish {study}", "subject": study.subject, "owner": owner}
        queue.enqueue(add_applications, **details, study=study.pk)


def add_applications(*, study: int, progress: Progress) -> str:
    found = Study.of_job(study)
    people = list(found.participants.exclude(started_at=None).defer("plan").order_by("number"))
    people = _recognised(found, people)
    for start in range(0, len(people), _PEOPLE_AT_ONCE):
        progress(start / len(people), "Adding applications to the site")
        with transaction.atomic():
            # Read under the lock, as a withdrawal or unpublishing may have come meanwhile.
            if (current := found.locked()).published_at:
                _add(current, people[start : start + _PEOPLE_AT_ONCE])
    return page_url(found, "lasting")


@transaction.atomic
def unpublish(study: Study) -> None:
    _take_back(study.locked(), _origin(study))
    study.published_at = None
    study.save(update_fields=["published_at"])


@transaction.atomic
def published_elsewhere(study: Study, day: date | None, later_logs: Dataset | None = None) -> None:
    """Record when the researcher put the applications on another site; None forgets it."""
    current = study.locked()
    if day:
        _require_publishable(current)
        assert current.closed_at
        closed, today = current.closed_at.astimezone(UTC).date(), timezone.now().date()
        if not closed <= day <= today:
            raise InputError(f"Give a day from {closed}, when the study closed, to {today} (UTC).")
    study.published_elsewhere_on, study.later_logs = day, later_logs if day else None
    study.save(update_fields=["published_elsewhere_on", "later_logs"])


def _take_back(study: Study, origin: str) -> None:
    """A snapshot frozen since publishing has them too, and the next study would pin that."""
    frozen_at = study.dataset.latest_corpus().created_at
    if (
        take_back(study.dataset_id, origin)
        and study.published_at
        and frozen_at > study.published_at
    ):
        transaction.on_commit(lambda: queue_freeze(study.dataset))


def follow_participant(study: Study, participant: Participant) -> None:
    """After a withdrawal or a change of exclusion, under the study's lock."""
    if study.published_at:
        person = Participant.objects.get(pk=participant.pk)
        if person.withdrawn_at or person.exclusion:
            _take_back(study, _origin(study, person.number))
        else:
            _add(study, _recognised(study, [person]))


def guest_id(participant: Participant) -> str:
    """For someone the site does not know. It leads to no address, link or pseudonym."""
    return "guest-" + keyed_hash(f"published/{participant.seal}")[:16]


@transaction.atomic
def _mark_published(study: Study) -> bool:
    """False if it was published already."""
    current = study.locked()
    study.published_at = current.published_at
    if current.published_at:
        return False
    _require_publishable(current)
    study.published_at = timezone.now()
    study.save(update_fields=["published_at"])
    return True


def _require_publishable(study: Study) -> None:
    if obstacle := obstacle_to_publishing(study):
        raise InputError(obstacle)


def _recognised(study: Study, people: list[Participant]) -> list[Participant]:
    """Erased ids are found again among the site's, in memory only, so tags go under them still."""
    if any("member" in person.erased for person in people):
        joined = Member.objects.filter(site=study.dataset_id).values_list("external_id", flat=True)
        ids = {keyed_hash(one): one for one in (*import_of(study.dataset_id).members, *joined)}
        for person in people:
            person.member = ids.get(person.erased.get("member"), "")
    return people


def _add(study: Study, people: Sequence[Participant]) -> None:
    from seeding.folksonomy import tag_key

    applied: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    pages = Task.objects.counted(study).filter(participant__in=people).order_by("position")
    for pk, tag, chosen in pages.values_list("participant", "tag", "chosen"):
        applied[pk] += [(item, tag) for item in chosen]
    # An uploaded list may hold ids that the site never had, such as addresses or staff numbers.
    members = Member.objects.filter(
        site=study.dataset_id, external_id__in=[person.member for person in people]
    )
    kept = rulings_of(study.dataset_id).kept
    signed_up = set(members.values_list("external_id", flat=True))
    for person in people:
        known = person.has_history or person.member in signed_up
        member = person.member if known and person.member else guest_id(person)
        if applied[person.pk]:
            # A removal from before the study says nothing about what they chose in it.
            removals = Removal.objects.filter(
                dataset=study.dataset_id, member=member, time__gte=person.started_at
            )
            removed = {(item, kept(key)) for item, key in removals.values_list("item", "key")}
            rows = [
                (member, item, tag, study.published_at)
                for item, tag in applied[person.pk]
                if (item, kept(tag_key(tag))) not in removed
            ]
            origin = _origin(study, person.number)
            apply_tags(study.dataset_id, rows, Application.Source.STUDY, origin)


def _origin(study: Study, *number: int) -> str:
    return ":".join(map(str, ("study", study.pk, *number)))
