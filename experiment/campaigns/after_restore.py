"""Holding mail after a restore, as the rows cannot know what was sent since the backup."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.campaigns import control, recipients
from experiment.campaigns.models import Campaign, Message
from experiment.campaigns.status import RESTORED, is_held
from experiment.studies.models import Study

State = Message.State


def hold_mail() -> dict[str, int]:
    """Whatever has fallen due is uncertain, and nothing more goes until a researcher resumes it."""
    # Even a closed study, and mail that is finished or was never set up: it may have gone since.
    studies = Study.objects.filter(erased_at=None, simulated=False)
    for study in studies:
        for campaign in control.campaigns_of(study):
            if study.state != Study.State.CLOSED or study.opens_at:
                recipients.gather(campaign)
    live = Campaign.objects.filter(study__in=studies)
    return {
        "uncertain_messages": _doubt(Message.objects.all()),
        "paused_campaigns": live.update(paused=True, trouble=RESTORED, trouble_since=None),
    }


@transaction.atomic
def doubt_the_rest(campaign: Campaign) -> None:
    """Mark every recipient uncertain, for mail that was first asked for after the backup."""
    if is_held(campaign):
        recipients.add_newcomers(campaign, timezone.now())
        _doubt(campaign.messages.all())


def _doubt(messages: QuerySet[Message]) -> int:
    unsent = messages.filter(state__in=(State.PENDING, State.SENDING))
    note = "Restored from a backup, after which it may have gone."
    return unsent.update(state=State.UNCERTAIN, note=note)
