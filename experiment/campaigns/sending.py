"""Sending a campaign's messages. Each row is marked first, so that none can go twice."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment import outages, statements
from experiment.campaigns import letters, recipients, status
from experiment.campaigns.models import Campaign, Message
from experiment.campaigns.smtp import Courier, Outcome, Result, current_obstacle
from experiment.locks import lock
from experiment.mail_addresses import wire_address
from experiment.studies.models import Suppression

State = Message.State

BACK_OFF = [timedelta(seconds=wait) for wait in (1, 3, 60, 300, 1800, 7200, 21600)]
GIVE_UP_AFTER = timedelta(days=5)  # RFC 5321, 4.5.4.1
# This many failures in a row are put down to the server, and not to the recipients.
FAILURES_IN_A_ROW = 5
ROUND_SECONDS = 5
# Recipients are read a batch at a time, and soon again, so that unsubscribing takes effect.
BATCH, FRESH_SECONDS = 25, 0.25


def send_round(campaign: Campaign) -> bool:
    """Send what is due, for a few seconds at most. False if another sender is at work on it."""
    with _turn_at(campaign) as free:
        if free:
            _refresh(campaign)
            if campaign.study.is_open and not campaign.paused:
                recipients.gather(campaign)
                if not current_obstacle() and not status.is_overdue(campaign):
                    with closing(Courier()) as courier:
                        _Round(campaign, courier).run()
        return free


def settle_abandoned(campaign: Campaign) -> None:
    """Mark as uncertain any message whose sender died while it was on its way."""
    if campaign.messages.filter(state=State.SENDING).exists():
        with _turn_at(campaign):
            pass


@contextmanager
def _turn_at(campaign: Campaign) -> Iterator[bool]:
    """Gives whether the campaign was free. If so, a message still on its way lost its sender."""
    with lock(f"campaign-{campaign.pk}", wait=False) as held:
        abandoned = campaign.messages.filter(state=State.SENDING)
        if held and abandoned.exists():
            note = "The sender stopped while this message was on its way."
            abandoned.update(state=State.UNCERTAIN, note=note)
        yield held


def next_due(campaign: Campaign) -> datetime | None:
    """When the next of its rows may go."""
    first = _pending(campaign).values_list("due_at", flat=True).first()
    return first and max(first, campaign.next_slot or first)


def _pending(campaign: Campaign) -> QuerySet[Message]:
    return campaign.messages.filter(state=State.PENDING).order_by("due_at", "id")


def _refresh(campaign: Campaign) -> None:
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_related("study"))


class _Round:
    """A few seconds of sending, which ends by deciding whose fault any failures were."""

    def __init__(self, campaign: Campaign, courier: Courier) -> None:
        self.campaign, self.courier = campaign, courier
        self.failures: list[tuple[Message, Result]] = []  # since the server last behaved
        self.server_works = False
        # The last outcome. It shares a commit with marking the next message, to save a disk write.
        self.unrecorded: tuple[Message, Result] | None = None

    @property
    def given_up(self) -> bool:
        """Fewer tries at a server that is away, as each may take the whole timeout."""
        away = sum(result.outcome is Outcome.UNAVAILABLE for _, result in self.failures)
        return away >= 2 or len(self.failures) >= FAILURES_IN_A_ROW

    def run(self) -> None:
        ends = time.monotonic() + ROUND_SECONDS
        try:
            while (self.failures or time.monotonic() < ends) and not self.given_up:
                if not self.send_batch():
                    break
        finally:
            # An outage ends the round, as the turn is lost with the connection. What the mail
            # server last said is still worth recording.
            outages.persist(self.record)
        outcomes = {result.outcome for _, result in self.failures}
        first_time = any(message.attempts == 0 for message, _ in self.failures)
        never_got_in = Outcome.BLOCKED in outcomes and first_time and not self.server_works
        if self.given_up or never_got_in:
            self.blame_server()
            return
        if self.failures and self.campaign.messages.filter(state=State.SENT).exists():
            self.blame_recipients()
        if self.campaign.trouble and self.server_works:
            self.update(trouble="", trouble_since=None)

    def send_batch(self) -> bool:
        """Gives whether there was anything to send."""
        campaign, now = self.campaign, timezone.now()
        _refresh(campaign)
        if campaign.paused or not campaign.study.is_open or (campaign.next_slot or now) > now:
            return False
        due = _pending(campaign).filter(due_at__lte=now).select_related("participant")
        batch = list(due[: 1 if campaign.per_hour else BATCH])
        keys = [Suppression.key_of(message.participant.email) for message in batch]
        listed = Suppression.objects.in_bulk(keys, field_name="key")
        stale = time.monotonic() + FRESH_SECONDS
        tried = False
        for message, key in zip(batch, keys, strict=True):
            reason = recipients.reason_to_skip(campaign, message.participant)
            if reason or key in listed:
                note = reason or f"On the suppression list: {str(listed[key]).lower()}."
                _move(message, State.PENDING, State.SUPPRESSED, note=note)
            else:
                tried |= self.send(message)
            if self.given_up or time.monotonic() > stale:
                break
        self.record()
        if tried:
            self.update(worked_at=timezone.now())
        return bool(batch)

    def send(self, message: Message) -> bool:
        """Gives whether the server was asked to take it."""
        person = message.participant
        if not (to := wire_address(person.email)):
            note = "The address has characters that mail servers do not take."
            _move(message, State.PENDING, State.FAILED, note=note)
            return False
        letter = letters.letter_to(self.campaign, person)
        content = letters.encode(letter, to, self.campaign.study.contact)
        with transaction.atomic():
            if self.unrecorded:
                _record(*self.unrecorded)
            marked = _move(message, State.PENDING, State.SENDING)
        self.unrecorded = None
        if not marked:
            return False
        result = self.courier.deliver(to, content)
        self.unrecorded = (message, result)
        if result.outcome in (Outcome.ACCEPTED, Outcome.BOUNCED, Outcome.DEFERRED):
            self.blame_recipients()
            self.failures, self.server_works = [], True
        else:
            self.failures.append((message, result))
        return result.outcome is not Outcome.UNAVAILABLE

    def record(self) -> None:
        if self.unrecorded:
            _record(*self.unrecorded)
            self.unrecorded = None

    def blame_recipients(self) -> None:
        """A bare refusal suppresses an address only once the server is seen to take others."""
        for message, result in self.failures:
            if result.outcome is Outcome.REFUSED:
                Suppression.add(message.participant.email, Suppression.Reason.BOUNCED)

    def blame_server(self) -> None:
        for message, result in self.failures:
            final = result.outcome in (Outcome.REFUSED, Outcome.REJECTED)
            if final and message.attempts < len(BACK_OFF):
                _move(message, State.FAILED, State.PENDING, due_at=timezone.now())
        last = self.failures[-1][1]
        explained = last.outcome in (Outcome.UNAVAILABLE, Outcome.BUSY)
        remedy = "" if explained else " Check EMAIL_URL and EMAIL_FROM."
        since = self.campaign.trouble_since or timezone.now()
        self.update(trouble=last.note + remedy, trouble_since=since)

    def update(self, **changes: Any) -> None:
        Campaign.objects.filter(pk=self.campaign.pk).update(**changes)
        _refresh(self.campaign)


def _record(message: Message, result: Result) -> None:
    # Another sender may have given this one up for dead. A researcher's "Send again" changes the
    # due time, and then the row is no longer this sender's.
    ours = "id = %s AND state IN (%s, %s) AND due_at = %s"
    due_at = connection.ops.adapt_datetimefield_value(message.due_at)
    values = (message.pk, State.SENDING, State.UNCERTAIN, due_at)
    if result.outcome is Outcome.UNAVAILABLE:
        statements.update(Message, ours, *values, state=State.PENDING, note=message.note)
        return
    now = timezone.now()
    attempts = message.attempts + 1
    first = message.first_tried_at or now
    changes = {"attempts": attempts, "first_tried_at": first, "note": result.note}
    match result.outcome:
        case Outcome.ACCEPTED:
            state, changes["sent_at"] = State.SENT, now
        case Outcome.UNCERTAIN:
            state = State.UNCERTAIN
        case Outcome.BOUNCED:
            Suppression.add(message.participant.email, Suppression.Reason.BOUNCED)
            state = State.FAILED
        case Outcome.REFUSED | Outcome.REJECTED:
            state = State.FAILED
        case _ if attempts > len(BACK_OFF) and now - first > GIVE_UP_AFTER:
            state, changes["note"] = State.FAILED, f"{result.note} We gave up trying."
        case _:
            state = State.PENDING
            changes["due_at"] = now + BACK_OFF[min(attempts, len(BACK_OFF)) - 1]
    statements.update(Message, ours, *values, state=state, **changes)


def _move(message: Message, before: str, after: str, **changes: Any) -> bool:
    where = "id = %s AND state = %s"
    return bool(statements.update(Message, where, message.pk, before, state=after, **changes))
