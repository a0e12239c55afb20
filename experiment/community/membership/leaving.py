"""A member deleting their account, with all that they did on the site."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from experiment.community import activity, freezing, tagging
from experiment.community.models import (
    Activity,
    Application,
    Member,
    Removal,
    Showing,
    SignInLink,
    TrialAnswer,
    Vote,
)
from experiment.community.suggestions import fitting
from experiment.jobs import queue
from experiment.jobs.compacting import queue_compacting
from seeding.progress import Progress

_UNTIL_ALL_IS_COUNTED = timedelta(minutes=1)  # other processes may still hold counts


def delete_account(member: Member) -> None:
    """Retractions stay, or imported tags that they had removed would come back."""
    activity.flush()
    dataset = member.site.dataset
    theirs = {"dataset": dataset.pk, "member": member.external_id}
    with transaction.atomic():
        tagging.delete_applications(dataset.pk, Application.objects.filter(**theirs))
        for model in (Vote, Removal, Showing, Activity):
            model.objects.filter(**theirs).delete()
        answers = TrialAnswer.objects.filter(pair__tag__trial__dataset=dataset)
        answers.filter(member=member.external_id).delete()
        SignInLink.objects.filter(site=member.site, email=member.email).delete()
        row = Member.objects.filter(pk=member.pk)
        # A block also keeps imported tags out, so it outlasts the address.
        nobody = f"{member.pk}@deleted.invalid"
        if not row.filter(blocked=True).update(email=nobody, sign_outs=F("sign_outs") + 1):
            row.delete()
        queue.enqueue(
            finish_deleting,
            title=f"Finish deleting an account of {dataset}",
            subject=f"{dataset.subject}:leaver:{member.pk}",
            due_at=timezone.now() + _UNTIL_ALL_IS_COUNTED,
            dataset=dataset.pk,
            member=member.external_id,
        )
        fitting.after_taking_away(dataset.pk)
        queue_compacting(Member._meta.db_table, within=timedelta(days=1))
    if "frozen_at" in dataset.summary:
        freezing.queue_freeze(dataset)


def finish_deleting(*, dataset: int, member: str, progress: Progress) -> None:
    Activity.objects.filter(dataset=dataset, member=member).delete()
