"""Taking a member's answers to what a trial asked."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from experiment.community.models import Application, TrialAnswer
from experiment.community.tagging import apply_tags
from experiment.community.trials import offers
from seeding.errors import InputError

# A page that was open when its trial stopped can still be answered for this long.
GRACE = timedelta(minutes=offers.PROTOCOL.hold_minutes)


@transaction.atomic
def record(
    dataset_id: int, way: str, tag_id: int, member: str, fits: Mapping[str, bool | None]
) -> None:
    """`fits` is by item. The first answer stands, and counts even if its pair has since retired."""
    still_open = Q(tag__trial__stopped_at=None) | Q(
        tag__trial__stopped_at__gt=timezone.now() - GRACE
    )
    asked = offers.showable_pairs(dataset_id, way).filter(
        still_open, tag=tag_id, item__in=list(fits), rank__isnull=False
    )
    pairs = list(asked.select_related("tag").order_by("pk"))
    if not pairs or len(pairs) != len(fits):
        raise InputError("That question is no longer being asked, so nothing changed.")
    agreed = []
    for pair in pairs:
        said = {"fits": fits[pair.item]}
        answer, new = TrialAnswer.objects.get_or_create(pair=pair, member=member, defaults=said)
        if new and answer.fits:
            agreed.append((member, pair.item, pair.tag.tag, None))
    origin = f"trial:{pairs[0].tag.trial_id}:"
    apply_tags(dataset_id, agreed, Application.Source.PROMPTED, origin)
