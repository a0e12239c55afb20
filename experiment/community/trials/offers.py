"""What the running trials may put before a visitor."""

from datetime import datetime, timedelta

from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, OuterRef, QuerySet

from experiment.community.models import (
    Application,
    Trial,
    TrialAnswer,
    TrialPair,
    TrialTag,
)
from experiment.community.rulings import is_gone, is_weeded_item
from seeding.dealing import recycling
from seeding.protocol import Protocol

PROTOCOL = Protocol()
WEEK = timedelta(weeks=1)


def showable_pairs(dataset_id: int, way: str) -> QuerySet[TrialPair]:
    """Of seeded tags and items that still show, whether or not their trial still runs."""
    pairs = TrialPair.objects.filter(
        tag__trial__dataset=dataset_id, tag__trial__way=way, tag__seeded=True
    )
    return pairs.exclude(is_gone(dataset_id, "tag__key") | is_weeded_item(dataset_id))


def _applications(dataset_id: int) -> QuerySet[Application]:
    """Those of the outer query's pair."""
    pair = {"item": OuterRef("item"), "key": OuterRef("tag__key")}
    return Application.objects.filter(dataset=dataset_id, **pair)


def on_item(dataset_id: int, way: str, item: str) -> QuerySet[TrialPair]:
    """The item's pairs that have not retired."""
    pairs = showable_pairs(dataset_id, way).filter(item=item, tag__trial__stopped_at=None)
    counted = _applications(dataset_id).values("key").annotate(n=Count("pk"))
    retired = Exists(counted.filter(n__gt=PROTOCOL.retire_above))
    return pairs.filter(~retired).select_related("tag__trial")


def new_to(pairs: QuerySet[TrialPair], dataset_id: int, member: str) -> QuerySet[TrialPair]:
    """The offerable ones that the member has neither applied nor answered, in any trial."""
    answered = TrialAnswer.objects.filter(
        member=member,
        pair__item=OuterRef("item"),
        pair__tag__key=OuterRef("tag__key"),
        pair__tag__trial__dataset=dataset_id,
    )
    applied = _applications(dataset_id).filter(member=member)
    return pairs.filter(~Exists(answered), ~Exists(applied), rank__isnull=False)


def weeks_begun(trial: Trial, now: datetime) -> int:
    return (now - trial.started_at) // WEEK + 1 if trial.started_at else 0


def tag_of_week(dataset_id: int, now: datetime) -> TrialTag | None:
    """Tags take their turns best first, then go round again. One that is gone leaves a gap."""
    running = TrialTag.objects.filter(
        trial__dataset=dataset_id, trial__way=Trial.Way.WEEK, trial__stopped_at=None, seeded=True
    )
    hidden = ExpressionWrapper(is_gone(dataset_id, "key"), BooleanField())
    if not (tags := list(running.annotate(hidden=hidden).select_related("trial"))):
        return None
    tag = tags[(weeks_begun(tags[0].trial, now) - 1) % len(tags)]
    return None if tag.hidden else tag


def tiles_for(tag: TrialTag, member: str) -> list[str]:
    dataset_id = tag.trial.dataset_id
    made = Application.objects.filter(dataset=dataset_id, key=tag.key)
    applied = dict(made.values_list("item").annotate(n=Count("pk")))
    pairs = tag.pairs.exclude(is_weeded_item(dataset_id)).order_by("rank")
    items = new_to(pairs, dataset_id, member).values_list("item", flat=True)
    # Enough for a page, even if every item that has an application has retired.
    enough = list(items[: len(applied) + PROTOCOL.items_per_page])
    return recycling.offer(recycling.Stock(enough, applied), PROTOCOL)
