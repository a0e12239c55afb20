"""The steps before the first tag: joining by the open link, consent, and naming known tags."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from experiment.limits import rates
from experiment.studies import arms, dealing, prolific, tagging
from experiment.studies.models import Participant, Study, Task
from experiment.studies.models.people import keyed_hash
from experiment.studies.tagging import StaleStep, Step
from seeding.strategies import PERSONALIZED

PLACE_KEPT = timedelta(minutes=30)


class NoPlace(Exception):
    """The open link has let in as many as it may, or no arm suits a newcomer."""


class AlreadyJoined(Exception):
    """This Prolific ID came before, with another submission."""


def recruited(study: Study, ids: Mapping[str, str]) -> Participant | None:
    """The person who came with these ids, even if they have withdrawn."""
    if not (recruit_id := ids.get("PROLIFIC_PID")) or study.erased_at:
        return None
    erased = Q(withdrawn_at__isnull=False, erased__icontains=keyed_hash(recruit_id))
    known = study.participants.filter(Q(recruit_id=recruit_id) | erased).first()
    if known and not prolific.same_submission(known.recruit_details, ids):
        raise AlreadyJoined
    return known


def is_full(study: Study) -> bool:
    """A place is taken by finishing, and is kept meanwhile for someone who is still at work."""
    lately = timezone.now() - PLACE_KEPT
    turned_a_page = Exists(Task.objects.filter(participant=OuterRef("pk"), dealt_at__gt=lately))
    placed = Q(finished_at__isnull=False) | Q(started_at__gt=lately) | turned_a_page
    return study.participants.filter(placed, wave=None).count() >= study.join_limit


@transaction.atomic
def join(
    study: Study, version: str, visit: str, ids: Mapping[str, str], client: str
) -> Participant:
    """Enrol, assign and start someone who has just consented.

    `visit` is a random text from the consent form, so that posting it twice makes one person.
    """
    study, recruit_id = study.locked(), ids.get("PROLIFIC_PID", "")
    token = keyed_hash(f"{study.pk}/{visit}/{recruit_id}")[:32]
    if known := recruited(study, ids) or study.participants.filter(token=token).first():
        return known
    rates.JOINS_BY_CLIENT.spend(study.pk, client)
    newcomer = Participant(token=token, recruit_id=recruit_id, recruit_details=dict(ids))
    if is_full(study) or not arms.place(study, [newcomer]):
        raise NoPlace
    newcomer.save()
    consent(newcomer, version)
    return newcomer


@transaction.atomic
def consent(participant: Participant, version: str) -> None:
    """`version` is that of the text on the person's screen, which may since have been edited."""
    study = participant.study
    versions = {str(n): n for n in study.consents.values_list("version", flat=True)}
    asks = study.protocol.known_tags_offered and not participant.has_history
    tagging.advance(
        participant,
        Step.CONSENT,
        Step.KNOWN_TAGS if asks else Step.TAGS,
        started_at=timezone.now(),
        declined_at=None,
        consent_version=versions.get(version, len(versions)),
    )
    if not asks:
        dealing.begin_pages(participant)


def decline(participant: Participant) -> None:
    waiting = Participant.objects.filter(pk=participant.pk, step=Step.CONSENT)
    if not waiting.update(declined_at=timezone.now()):
        raise StaleStep


def tags_to_offer(study: Study) -> list[str]:
    """The most applied candidates: the same list in every arm."""
    most_applied = study.seed_tags.order_by("-applications", "pk").values_list("tag", flat=True)
    return sorted(most_applied[: study.protocol.known_tags_offered], key=str.casefold)


def name_known_tags(participant: Participant, ticked: Collection[str]) -> None:
    known = [tag for tag in tags_to_offer(participant.study) if tag in ticked]
    if len(known) != len(set(ticked)):
        raise ValidationError("Please choose among the tags on this page.")
    seed_set = None
    if participant.condition.strategy == PERSONALIZED:
        from experiment.studies.seed_sets import seed_set_from_known

        seed_set = seed_set_from_known(participant, known)
    with transaction.atomic():
        tagging.advance(participant, Step.KNOWN_TAGS, Step.TAGS, known_tags=known)
        if seed_set:
            seed_set.save()
        dealing.begin_pages(participant)
