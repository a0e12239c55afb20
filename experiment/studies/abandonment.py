"""Studies that nobody closes, whose addresses would otherwise stay for ever."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from experiment.jobs.compacting import queue_compacting
from experiment.studies import lifecycle, retention
from experiment.studies.models import Participant, Study, Task

LONGEST_IDLE = timedelta(days=365)
_TIME_TO_ANSWER = timedelta(days=30)  # after the last automatic reminder


def abandoned_at(study: Study) -> datetime | None:
    """When it will count as abandoned, if nothing more happens in it."""
    if study.simulated or study.state == Study.State.CLOSED or not study.participants.exists():
        return None
    signs = [study.attended_at, study.opens_at, study.closes_at]
    unfinished = study.participants.filter(finished_at=None)
    for rows, times in (
        (study.participants, ("enrolled_at", "started_at", "finished_at", "surveyed_at")),
        # A finisher's last answer is dated above, which spares reading most of the pages.
        (Task.objects.filter(participant__in=unfinished), ("answered_at",)),
        (study.campaigns, ("send_at", "worked_at")),
    ):
        signs += rows.aggregate(*(Max(time) for time in times)).values()
    reminding = timedelta(study.campaigns.aggregate(days=Max("days_after", default=0))["days"])
    return max(filter(None, signs)) + max(LONGEST_IDLE, reminding + _TIME_TO_ANSWER)


def wind_up_abandoned() -> None:
    long_ago = timezone.now() - LONGEST_IDLE
    for study in Study.objects.filter(attended_at__lte=long_ago, closed_at=None):
        _wind_up(study)


@transaction.atomic
def _wind_up(study: Study) -> None:
    """Closing can be undone until the retention time is up. A draft has no answers to lose."""
    study = study.locked()
    if not (due := abandoned_at(study)) or due > timezone.now():
        return
    if study.is_draft:
        retention.erase_mentions(study)
        lifecycle.remove_everyone(study)
        queue_compacting(Participant._meta.db_table)
    else:
        lifecycle.close_study(study)
