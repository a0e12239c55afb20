"""How addresses get on and off the list that no study writes to."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from experiment.campaigns.models import Message
from experiment.studies.models import Participant, Suppression
from seeding.errors import InputError

Reason = Suppression.Reason
# Providers have given up on a message by then, so a later report is of other mail.
BOUNCES_WITHIN = timedelta(days=5)


def entry_for(address: str) -> Suppression | None:
    return Suppression.objects.filter(key=Suppression.key_of(address)).first()


def lift(address: str) -> None:
    entry = Suppression.objects.filter(key=Suppression.key_of(address))
    entry.filter(reason__in=Suppression.LIFTABLE).delete()
    if entry.exists():
        raise InputError("They asked for no more mail themselves, so the address stays listed.")


@transaction.atomic
def record_bounce(address: str, *, permanent: bool) -> None:
    """Providers rewrite message ids, so a bounce is taken to be of the address's latest message.

    A soft one may be of other mail, or the provider may yet deliver, so a researcher decides
    whether to send again.
    """
    if permanent:
        Suppression.add(address, Reason.BOUNCED)
    theirs = Message.objects.filter(participant__email=address.strip().lower())
    # One that has bounced keeps its time, so a repeated report finds it again and not the last.
    recent = theirs.filter(sent_at__gt=timezone.now() - BOUNCES_WITHIN).order_by("sent_at")
    latest = recent.last()
    if latest and (permanent or latest.state == Message.State.SENT):
        theirs.filter(pk=latest.pk, state=latest.state).update(
            state=Message.State.FAILED if permanent else Message.State.UNCERTAIN,
            note="It bounced after the mail server had accepted it.",
        )


def unsubscribe_link(person: Participant) -> str:
    # Among this app's addresses only: loading all of them would import the whole admin.
    path = reverse("unsubscribe", "experiment.campaigns.urls", [_token(person)])
    return settings.TAGSEED_URL + path


def unsubscribe(person: Participant) -> None:
    """By the hash, which outlasts the address."""
    if key := person.hashes().get("email"):
        Suppression.add_key(key, Reason.UNSUBSCRIBED)


def is_unsubscribed(person: Participant) -> bool:
    key = person.hashes().get("email")
    lasting = Suppression.objects.exclude(reason__in=Suppression.LIFTABLE)
    return not key or lasting.filter(key=key).exists()


def owner_of(token: str) -> Participant | None:
    person = Participant.objects.filter(pk=int(token[:8], 16)).first()
    return person if person and constant_time_compare(token, _token(person)) else None


def _token(person: Participant) -> str:
    """Derived, so that it is stored nowhere; it cannot be turned back into their study link."""
    signature = salted_hmac("unsubscribe", person.seal, algorithm="sha256").hexdigest()
    return f"{person.pk:08x}{signature[:24]}"
