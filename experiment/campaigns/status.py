"""How far a study's mail has got, and what is in its way."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from experiment.campaigns.models import INVITATION, Campaign, Message
from experiment.studies.models import Study

State = Message.State

TOTALS = ("sent", "failed", "suppressed", "uncertain", "pending")
LONG_OVERDUE = timedelta(days=2)
STALLED_AFTER = timedelta(minutes=5)
NO_SERVER = "EMAIL_URL is not set, so mail is kept for preview and nothing is sent."
OVERDUE = (
    f"This mail is over {LONG_OVERDUE.days} days late, so it waits for confirmation. "
    "If the database was restored from a backup, some people may have had it already."
)
RESTORED = (
    "Paused by a restore from a backup. Mail that went after the backup shows here as not sent, "
    "and people would get it twice, so check the mail server's log before you resume."
)


def totals(campaign: Campaign) -> dict[str, int]:
    """They add up to the campaign's recipients."""
    counts = dict(campaign.messages.values_list("state").annotate(n=Count("*")))
    counts[State.PENDING] = counts.get(State.PENDING, 0) + counts.get(State.SENDING, 0)
    return {state: counts.get(state, 0) for state in TOTALS}


def share_done(campaign: Campaign) -> float:
    counts = totals(campaign)
    return 1 - counts["pending"] / max(sum(counts.values()), 1)


def delivered_by_condition(study: Study) -> dict[int, tuple[int, int]]:
    """(invited, delivered) by condition's id.

    Invited: the invitation was sent, failed or is uncertain. Delivered: the server accepted it,
    and it has not bounced.
    """
    invitation = study.campaigns.filter(number=INVITATION).first()
    tried = (State.SENT, State.FAILED, State.UNCERTAIN)
    rows = Message.objects.filter(campaign=invitation, state__in=tried)
    counts = {
        (state, arm): count
        for state, arm, count in rows.values_list("state", "condition").annotate(n=Count("*"))
    }
    return {
        arm: (sum(counts.get((state, arm), 0) for state in tried), counts.get((State.SENT, arm), 0))
        for arm in study.conditions.values_list("pk", flat=True)
    }


def mail_health(study: Study) -> dict[int, dict[str, Any]]:
    """`health` by campaign number, the invitation first. Empty until mail is first looked at."""
    return {campaign.number: health(campaign) for campaign in study.campaigns.all()}


def health(campaign: Campaign) -> dict[str, Any]:
    """Its label, state, five totals, recipients, and `problem`: a sentence, or blank."""
    counts = totals(campaign)
    state, problem = _state_and_problem(campaign, counts)
    if not problem and counts["uncertain"]:
        problem = "Some messages may or may not have gone. Decide whether to send them again."
    summary = {"label": str(campaign), "state": state, "problem": problem}
    return summary | counts | {"recipients": sum(counts.values())}


def is_overdue(campaign: Campaign) -> bool:
    """A queue that keeps moving, as under a rate limit, is slow and not overdue."""
    long_ago = timezone.now() - LONG_OVERDUE
    activity = (campaign.worked_at, campaign.confirmed_at, campaign.study.opened_at)
    if any(moment and moment > long_ago for moment in activity):
        return False
    return campaign.messages.filter(state=State.PENDING, due_at__lt=long_ago).exists()


def is_held(campaign: Campaign) -> bool:
    """By a restore, until a researcher resumes it."""
    return campaign.paused and campaign.trouble == RESTORED


def _state_and_problem(campaign: Campaign, counts: dict[str, int]) -> tuple[str, str]:
    study, now = campaign.study, timezone.now()
    # A closed study's hold needs nobody's attention until it opens again.
    if campaign.paused and (study.may_send or not is_held(campaign)):
        return "paused", RESTORED if is_held(campaign) else ""
    if not counts["pending"] and not (campaign.send_at and campaign.send_at <= now):
        if campaign.send_at:
            return "scheduled", ""
        if campaign.days_after and study.state != Study.State.CLOSED:
            return "automatic", ""
        return "done" if any(counts.values()) else "not sent", ""
    if not study.is_open:
        return "waiting", "" if study.is_draft else "The study is closed, so nothing is sent."
    if not settings.EMAIL_URL:
        return "waiting", NO_SERVER
    if is_overdue(campaign):
        return "overdue", OVERDUE
    if campaign.trouble:
        return "waiting", campaign.trouble
    pending = campaign.messages.filter(state=State.PENDING).order_by("due_at")
    due = pending.values_list("due_at", flat=True).first() or campaign.send_at or now
    activity = (due, campaign.worked_at, campaign.confirmed_at, campaign.next_slot, study.opened_at)
    if max(filter(None, activity)) < now - STALLED_AFTER:
        return "waiting", "Sending has stopped. Send again, and check that a worker is running."
    return "retrying" if due > now else "sending", ""
