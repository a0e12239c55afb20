"""What a researcher can do with a study's mail."""

import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.campaigns import jobs, letters, sending, status, suppression, texts
from experiment.campaigns.models import INVITATION, Campaign, Message
from experiment.campaigns.smtp import Courier, Outcome, current_obstacle
from experiment.mail_addresses import wire_address
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress, silent

State = Message.State

MOST_REMINDERS = 5
# A command stays for a retry that is this close, and leaves later ones to the worker.
PATIENCE = timedelta(seconds=5)


def campaigns_of(study: Study) -> list[Campaign]:
    """The invitation and then the reminders, written when first asked for."""
    if not study.campaigns.exists():
        if study.cloned_from:
            wording = [
                {"subject": c.subject, "body": c.body} for c in campaigns_of(study.cloned_from)
            ]
        else:
            wording = [texts.default_texts(study.noun, reminder) for reminder in (False, True)]
        rows = [Campaign(study=study, number=n, **one) for n, one in enumerate(wording, INVITATION)]
        Campaign.objects.bulk_create(rows, ignore_conflicts=True)
    return list(study.campaigns.all())


def add_reminder(study: Study, number: int) -> Campaign:
    """Takes the number, so that asking twice adds one."""
    existing = campaigns_of(study)
    if not 0 < number <= min(len(existing), MOST_REMINDERS):
        raise InputError(f"A study can have reminders 1 to {MOST_REMINDERS}, added in order.")
    fields: dict[str, Any] = {"subject": existing[-1].subject, "body": existing[-1].body}
    if any(map(status.is_held, existing)):  # it may have been added and sent since the backup
        fields |= {"paused": True, "trouble": status.RESTORED}
    return study.campaigns.get_or_create(number=number, defaults=fields)[0]


def send_now(campaign: Campaign, owner: Any = None) -> None:
    """To everyone who has not had it. A draft's mail goes when the study opens."""
    _require_future(campaign.study)
    if status.is_held(campaign):
        raise InputError(status.RESTORED)
    _ask_for_now(campaign)
    jobs.wake(campaign.study, owner)


def plan(
    campaign: Campaign,
    send_at: datetime | None,
    per_hour: int | None,
    days_after: int | None = None,
    owner: Any = None,
) -> None:
    if send_at and send_at != campaign.send_at:
        _require_future(campaign.study)
        if send_at <= timezone.now():
            zone = campaign.study.time_zone
            raise InputError(f"That time has passed in {zone}. Choose a later one, or send now.")
        if campaign.study.closes_at and send_at >= campaign.study.closes_at:
            raise InputError("The study closes before then. Choose an earlier time.")
    changes: dict[str, Any] = {"send_at": send_at, "per_hour": per_hour, "days_after": days_after}
    if days_after != campaign.days_after and not status.is_overdue(campaign):
        # Reminders that this makes due at once are wanted, however old their invitations.
        changes["confirmed_at"] = timezone.now()
    _change(campaign, **changes)
    jobs.wake(campaign.study, owner)


def pause(campaign: Campaign) -> None:
    _change(campaign, paused=True)


def resume(campaign: Campaign, owner: Any = None) -> None:
    _require_future(campaign.study)
    _change(campaign, paused=False, trouble="", trouble_since=None)
    jobs.wake(campaign.study, owner)


def confirm_overdue(campaign: Campaign, owner: Any = None) -> None:
    _change(campaign, confirmed_at=timezone.now())
    jobs.wake(campaign.study, owner)


@transaction.atomic
def send_again(campaign: Campaign, messages: QuerySet[Message], owner: Any = None) -> int:
    """The suppression list still applies to them. Gives how many."""
    _require_future(campaign.study)
    unsent = messages.filter(state__in=(State.UNCERTAIN, State.FAILED, State.SUPPRESSED))
    fresh = {"attempts": 0, "first_tried_at": None, "sent_at": None, "note": ""}
    jobs.wake(campaign.study, owner)
    return unsent.update(state=State.PENDING, due_at=timezone.now(), **fresh)


@transaction.atomic
def count_as_sent(campaign: Campaign, messages: QuerySet[Message], owner: Any = None) -> int:
    jobs.wake(campaign.study, owner)  # they may now be due an automatic reminder
    return messages.filter(state=State.UNCERTAIN).update(
        state=State.SENT, sent_at=timezone.now(), note="Counted as sent by a researcher."
    )


def send_and_wait(
    campaign: Campaign, *, even_if_overdue: bool = False, progress: Progress = silent
) -> None:
    """Send in this process, and return when nothing more can go for now."""
    study = campaign.study
    if not study.is_open:
        state = "a draft" if study.is_draft else "closed"
        raise InputError(f"{study} is {state}, so it sends no mail. Open it in the admin first.")
    if campaign.paused:
        reason = status.RESTORED if status.is_held(campaign) else f"{campaign} is paused."
        raise InputError(f"{reason} Resume is on the study's Mail tab in the admin.")
    if settings.EMAIL_URL and (obstacle := current_obstacle()):
        raise InputError(obstacle)
    if even_if_overdue:
        _change(campaign, confirmed_at=timezone.now())
    if settings.EMAIL_URL and status.is_overdue(campaign):
        raise InputError(f"{status.OVERDUE} To send it, add --overdue.")
    _ask_for_now(campaign)
    while True:
        progress(status.share_done(campaign), f"Sending: {campaign}")
        if not sending.send_round(campaign):
            time.sleep(0.1)
            continue
        due, now = sending.next_due(campaign), timezone.now()
        halted = campaign.paused or campaign.trouble or not campaign.study.is_open
        if due is None or halted or current_obstacle() or status.is_overdue(campaign):
            break
        if due > max(now, campaign.next_slot or now) + PATIENCE:
            break
        time.sleep(min(max((due - now).total_seconds(), 0), 1))
    if due or study.campaigns.exclude(days_after=None).exists():
        jobs.wake(study)


def send_test(to: str, letter: texts.Letter) -> None:
    if obstacle := current_obstacle():
        raise InputError(obstacle)
    if suppression.entry_for(to):
        raise InputError("That address is on the suppression list. Choose another.")
    if not (address := wire_address(to)):
        raise InputError("That address has characters that mail servers do not take.")
    content = letters.encode(replace(letter, subject=f"[Test] {letter.subject}"), address)
    with closing(Courier()) as courier:
        result = courier.deliver(address, content)
    if result.outcome is not Outcome.ACCEPTED:
        raise InputError(result.note)


def _ask_for_now(campaign: Campaign) -> None:
    now = timezone.now()
    # An earlier time stays, so that asking again does not pass for confirming overdue mail.
    _change(campaign, send_at=min(now, campaign.send_at or now), trouble="", trouble_since=None)
    campaign.messages.filter(state=State.PENDING, due_at__gt=now).update(due_at=now)


def _require_future(study: Study) -> None:
    if not study.may_send:
        raise InputError("The study is closed, so it sends no mail. Open it again first.")


def _change(campaign: Campaign, **changes: Any) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(**changes)
    campaign.refresh_from_db(fields=list(changes))
