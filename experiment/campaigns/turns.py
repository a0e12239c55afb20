"""One sender to a campaign at a time. The lock dies with its holder, so there is no lease."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from experiment.campaigns.models import Campaign, Message

_MAIL_LOCKS = 25  # sets these apart from other advisory locks


@contextmanager
def turn_at(campaign: Campaign) -> Iterator[bool]:
    """Gives whether the campaign was free. If so, a message still on its way lost its sender."""
    lock = _session_lock if connection.vendor == "postgresql" else _file_lock
    with lock(campaign.pk) as held:
        abandoned = campaign.messages.filter(state=Message.State.SENDING)
        if held and abandoned.exists():
            note = "The sender stopped while this message was on its way."
            abandoned.update(state=Message.State.UNCERTAIN, note=note)
        yield held


def settle_abandoned(campaign: Campaign) -> None:
    if campaign.messages.filter(state=Message.State.SENDING).exists():
        with turn_at(campaign):
            pass


@contextmanager
def _session_lock(key: int) -> Iterator[bool]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", [_MAIL_LOCKS, key])
        held = cursor.fetchone()[0]
        try:
            yield held
        finally:
            if held:
                cursor.execute("SELECT pg_advisory_unlock(%s, %s)", [_MAIL_LOCKS, key])


@contextmanager
def _file_lock(key: int) -> Iterator[bool]:
    try:
        lock = FileLock(settings.TAGSEED_HOME / "locks" / f"campaign-{key}").acquire(blocking=False)
    except Timeout:
        yield False
        return
    with lock:
        yield True
