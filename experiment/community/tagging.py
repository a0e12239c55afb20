"""Adding and removing applications and thumbs. Each can be repeated safely."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

from django.db import transaction
from django.utils import timezone

from experiment.community.imported import import_of
from experiment.community.models import Application, HiddenTag, Member, Retraction, Vote
from seeding.errors import InputError

LONGEST_TAG = 100
_BATCH = 500


def apply_tags(
    dataset_id: int,
    rows: Iterable[tuple[str, str, str, datetime | None]],
    source: str,
    origin: str = "",
) -> int:
    """Store (member, item, tag, time) rows, and count those that were new.

    A blank tag is skipped, as is what the member has applied already, live or in the import.
    """
    from seeding.folksonomy import tag_key, tidy_tag

    in_import, now = cache(import_of(dataset_id).applied_by), timezone.now()
    shared = {"dataset_id": dataset_id, "source": source, "origin": origin}
    new: dict[tuple[str, str, str], Application] = {}
    for member, item, tag, time in rows:
        key = tag_key(tag)
        if key and (member, item, key) not in new and key not in in_import(member, item):
            new[member, item, key] = Application(
                member=member, item=item, tag=tidy_tag(tag), key=key, time=time or now, **shared
            )
    wanted = list(new)
    with transaction.atomic():
        for start in range(0, len(wanted), _BATCH):
            members, items, _ = map(set, zip(*wanted[start : start + _BATCH], strict=True))
            near = Application.objects.filter(
                dataset=dataset_id, item__in=items, member__in=members
            )
            for existing in near.values_list("member", "item", "key"):
                new.pop(existing, None)
        Application.objects.bulk_create(new.values(), _BATCH, ignore_conflicts=True)
    return len(new)


def take_back(dataset_id: int, origin_prefix: str) -> int:
    """Delete by origin, in whole parts: "study:3" takes "study:3:17" but not "study:30:1"."""
    whole = origin_prefix.removesuffix(":")
    if not whole:
        raise ValueError("A blank origin would take back what members added themselves.")
    rows = Application.objects.filter(dataset=dataset_id)
    return (rows.filter(origin=whole) | rows.filter(origin__startswith=f"{whole}:")).delete()[0]


def add_tag(
    member: Member, item: str, text: str, source: str = Application.Source.SITE, origin: str = ""
) -> None:
    from seeding.folksonomy import tag_key, tidy_tag

    tag = tidy_tag(text)
    # The two joiners belong to ordinary Persian words and to emoji.
    visible = tag.replace("\u200c", "").replace("\u200d", "").strip()
    if not visible or not visible.isprintable() or len(tag) > LONGEST_TAG:
        raise InputError(f"A tag needs 1 to {LONGEST_TAG} visible characters.")
    if HiddenTag.objects.filter(dataset=member.site_id, key=tag_key(tag)).exists():
        raise InputError("A moderator has hidden that tag. Choose another.")
    Retraction.objects.filter(**_own(member, item, tag_key(tag))).delete()
    apply_tags(member.site_id, [(member.external_id, item, tag, None)], source, origin)


def remove_tag(member: Member, item: str, key: str) -> None:
    Application.objects.filter(**_own(member, item, key)).delete()
    if key in import_of(member.site_id).applied_by(member.external_id, item):
        Retraction.objects.get_or_create(**_own(member, item, key))


def vote(member: Member, item: str, key: str, value: int) -> None:
    """A thumb up is 1 and down is -1; 0 takes it back."""
    which = _own(member, item, key)
    if value:
        Vote.objects.update_or_create(defaults={"value": value, "time": timezone.now()}, **which)
    else:
        Vote.objects.filter(**which).delete()


def _own(member: Member, item: str, key: str) -> dict[str, Any]:
    return {"dataset_id": member.site_id, "item": item, "key": key, "member": member.external_id}
