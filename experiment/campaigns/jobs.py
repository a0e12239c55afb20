"""Carrying a study's mail on in the background, for as long as any is to come."""

from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from experiment.campaigns import recipients, sending, status
from experiment.campaigns.models import Campaign
from experiment.campaigns.smtp import current_obstacle
from experiment.jobs import queue
from experiment.studies.models import Study
from seeding.progress import Progress

# Nothing wakes the job when the study opens, or the server restarts with new settings.
LOOK_AGAIN = timedelta(seconds=20)
LONGEST_WAIT = timedelta(minutes=30)
SECOND = timedelta(seconds=1)


def wake(study: Study, owner: Any = None) -> None:
    """Have a worker look at the study's mail now."""
    title = f"Send the mail of {study}"
    queue.enqueue(send_mail, title=title, subject=study.subject, owner=owner, study=study.pk)


def send_mail(*, study: int, progress: Progress) -> None:
    waits = []
    for campaign in Study.of_job(study).campaigns.filter(paused=False):
        progress(status.share_done(campaign), str(campaign))
        if not sending.send_round(campaign):  # another sender has it
            waits.append((timezone.now() + SECOND, "Sending"))
        elif wait := _next_visit(campaign):
            waits.append(wait)
    if waits:
        at, step = min(waits)
        # Never in the past, which would put it ahead of the jobs that it gives way to.
        raise queue.Again(max(at, timezone.now()), step)


def _next_visit(campaign: Campaign) -> tuple[datetime, str] | None:
    """When to look at it again, and what the job says meanwhile; None if nothing is to come."""
    study, now = campaign.study, timezone.now()
    due, gathering = sending.next_due(campaign), recipients.next_gathering(campaign)
    at = min(filter(None, (due, gathering)), default=None)
    if at is None or campaign.paused:
        return None
    if not study.is_open:
        if study.may_send:
            soon = min(now + LOOK_AGAIN, max(study.opens_at or now + LOOK_AGAIN, now + SECOND))
            return max(at, soon), "Waiting for the study to open"
        # Opening it again should not set off mail that everyone has forgotten.
        Campaign.objects.filter(pk=campaign.pk).update(paused=True)
        return None
    if status.is_overdue(campaign):
        return None
    if obstacle := current_obstacle():
        return max(at, now + LOOK_AGAIN), obstacle
    if campaign.trouble_since:
        wait = min(max(now - campaign.trouble_since, LOOK_AGAIN), LONGEST_WAIT)
        return max(at, now + wait), campaign.trouble
    return at, str(campaign)
