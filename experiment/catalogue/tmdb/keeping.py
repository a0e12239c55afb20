"""Putting TMDB's details on tiles, and taking them off before its terms run out."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset, Item, TmdbKey
from experiment.jobs import queue
from seeding.progress import Progress

DETAILS = ("poster", "synopsis", "actors", "directors")
# Where HetRec's posters were in 2011.
DEAD_POSTER = r"^http://ia\.media-imdb\.com/"
# TMDB's terms allow six months.
KEPT_FOR = timedelta(days=180)
RENEWABLE_AFTER = timedelta(days=90)
_NEVER_ASKED = {"lookup": "", "looked_up_at": None}


def subject(dataset: int) -> str:
    return f"dataset:{dataset}"


def linked(dataset: int) -> QuerySet[Item]:
    return Item.objects.filter(dataset=dataset).exclude(imdb="", tmdb="")


def to_look_up(dataset: int) -> QuerySet[Item]:
    old = Q(looked_up_at__lt=timezone.now() - RENEWABLE_AFTER)
    return linked(dataset).filter(Q(looked_up_at=None) | old)


def keep(item: Item, lookup: Item.Lookup, details: dict[str, str]) -> None:
    """What was imported stays, unless it is blank or a dead poster."""
    imported = {name: getattr(item, name) for name in DETAILS} | item.before_tmdb
    gaps = {name for name in DETAILS if not imported[name]}
    if re.match(DEAD_POSTER, imported["poster"]):
        gaps.add("poster")
    taken = {name: text for name, text in details.items() if name in gaps}
    Item.objects.filter(pk=item.pk).update(
        **imported | taken,
        before_tmdb={name: imported[name] for name in taken},
        lookup=lookup,
        looked_up_at=timezone.now(),
        lookup_faults=0,
    )


def remove(items: QuerySet[Item]) -> None:
    """Back to what was imported."""
    with transaction.atomic():
        for pk, before in list(items.exclude(lookup="").values_list("pk", "before_tmdb")):
            Item.objects.filter(pk=pk).update(**before, before_tmdb={}, **_NEVER_ASKED)


def expires_at(dataset: int) -> datetime | None:
    oldest = Item.objects.filter(dataset=dataset).aggregate(at=Min("looked_up_at"))["at"]
    return oldest and oldest + KEPT_FOR


def schedule_expiry(dataset: Dataset, owner: Any) -> None:
    queue.enqueue(
        expire,
        title=f"Remove TMDB's details from {dataset} after six months",
        subject=subject(dataset.pk),
        owner=owner,
        due_at=expires_at(dataset.pk) or timezone.now() + KEPT_FOR,
        dataset=dataset.pk,
    )


def expire(progress: Progress, dataset: int) -> None:
    # A day early, so that films that were filled together go together.
    cutoff = timezone.now() - KEPT_FOR + timedelta(days=1)
    remove(Item.objects.filter(dataset=dataset, looked_up_at__lte=cutoff))
    if later := expires_at(dataset):
        raise queue.Again(later)
    TmdbKey.objects.filter(dataset=dataset).delete()  # left by a job that nobody retried
