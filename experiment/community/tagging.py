"""Adding and removing applications and thumbs. Each can be repeated safely."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.community import tag_rules
from experiment.community.imported import import_of
from experiment.community.models import (
    Application,
    Field,
    Member,
    Removal,
    Retraction,
    Showing,
    TrialTag,
    Vote,
)
from experiment.community.rulings import Rulings, rulings_of
from experiment.community.suggestions import fitting
from experiment.community.tag_rules import Triple
from seeding.errors import InputError

_BATCH = 500  # well within SQLite's limit on a statement's parameters


def apply_tags(
    dataset_id: int,
    rows: Iterable[tuple[str, str, str, datetime | None]],
    source: str,
    origin: str = "",
) -> int:
    """Store (member, item, tag, time) rows, and count those that were new.

    A blank tag is skipped, as is what the member has applied already, live or in the import.
    But their own application replaces one published from a study, so that it outlasts the study.
    Also skipped is whatever would pass the limit on a member's tags on an item.
    """
    from seeding.folksonomy import tag_key, tidy_tag

    applied_by, now = cache(import_of(dataset_id).applied_by), timezone.now()
    shared = {"dataset_id": dataset_id, "source": source, "origin": origin}
    new: dict[Triple, Application] = {}
    for member, item, tag, time in rows:
        key = tag_key(tag)
        if key and (member, item, key) not in new and key not in applied_by(member, item):
            new[member, item, key] = Application(
                member=member, item=item, tag=tidy_tag(tag), key=key, time=time or now, **shared
            )
    live = Application.objects.filter(dataset=dataset_id)
    with transaction.atomic():
        for surplus in tag_rules.past_the_limit(dataset_id, list(new)):
            del new[surplus]
        if source != Application.Source.STUDY:
            delete_matching(live.filter(source=Application.Source.STUDY), list(new))
        for found in _matching(live, list(new)):
            for existing in found.values():
                del new[existing]
        Application.objects.bulk_create(new.values(), _BATCH, ignore_conflicts=True)
    if new:
        fitting.after_adding(dataset_id)
    return len(new)


def take_back(dataset_id: int, origin_prefix: str) -> int:
    """Delete by origin, in whole parts: "study:3" takes "study:3:17" but not "study:30:1"."""
    whole = origin_prefix.removesuffix(":")
    if not whole:
        raise ValueError("A blank origin would take back what members added themselves.")
    rows = Application.objects.filter(dataset=dataset_id)
    rows = rows.filter(origin=whole) | rows.filter(origin__startswith=f"{whole}:")
    taken = delete_applications(dataset_id, rows)
    if taken:
        fitting.after_taking_away(dataset_id)
    return taken


@transaction.atomic
def delete_applications(dataset_id: int, rows: QuerySet[Application]) -> int:
    """With the thumbs that rested on them alone."""
    rulings = rulings_of(dataset_id)
    pairs = {(item, rulings.kept(key)) for item, key in rows.values_list("item", "key").distinct()}
    deleted, _ = rows.delete()
    _drop_stranded_thumbs(dataset_id, pairs, rulings)
    return deleted


def add_tag(
    member: Member,
    item: str,
    text: str,
    source: str = Application.Source.SITE,
    origin: str = "",
    field: str = "",
) -> None:
    from seeding.folksonomy import tag_key

    tag = tag_rules.checked_tag(text)
    rulings = rulings_of(member.site_id)
    if tag_key(tag) in rulings.hidden:
        raise InputError("A moderator has hidden that tag. Choose another.")
    if tag_key(tag) in rulings.barred:
        raise InputError("That tag is no longer used on this site. Choose another.")
    dataset, added = member.site_id, [(member.external_id, item, tag_key(tag))]
    seeded = TrialTag.objects.filter(trial__dataset=dataset, key=tag_key(tag), seeded=True)
    prompted = source == Application.Source.PROMPTED and seeded.exists()
    imported = in_import(dataset, added)
    with transaction.atomic():
        tag_rules.check(dataset, added, added if prompted else ())
        restore(dataset, imported)
        apply_tags(dataset, [(member.external_id, item, tag, None)], source, origin)
        if field:
            place(dataset, added, field, Application.Source.SITE)
        settle_showings(dataset, added, source, field)


def restore(dataset_id: int, imported: Sequence[Triple]) -> int:
    """Bring back those that were removed, and count them. One that has a field is still there."""
    live = _matching(Application.objects.filter(dataset=dataset_id), imported)
    gone = set(imported).difference(*(found.values() for found in live))
    return len(delete_matching(Retraction.objects.filter(dataset=dataset_id), sorted(gone)))


def move_tag(member: Member, item: str, key: str, field: str) -> None:
    if field not in Field.values:
        raise InputError("Choose one of the four fields.")
    place(member.site_id, [(member.external_id, item, key)], field, Application.Source.SITE)


def place(dataset_id: int, triples: Sequence[Triple], field: str, source: str) -> None:
    """Put those that stand in a field. The import never changes, so one of its applications is
    retracted for a live twin, which `history` reads as the same application."""
    triples = _with_merged(triples, rulings_of(dataset_id))
    live, imported = Application.objects.filter(dataset=dataset_id), in_import(dataset_id, triples)
    with transaction.atomic():
        retracted = _matching(Retraction.objects.filter(dataset=dataset_id), imported)
        if standing := sorted(set(imported).difference(*(found.values() for found in retracted))):
            # Dated so, it falls within no trial.
            time = Dataset.objects.get(pk=dataset_id).imported_at
            spelt = import_of(dataset_id).spellings
            named = [
                {"dataset_id": dataset_id, "member": m, "item": i, "key": k} for m, i, k in standing
            ]
            twins = [
                Application(tag=spelt[str(one["key"])], time=time, source=source, **one)
                for one in named
            ]
            Retraction.objects.bulk_create(
                [Retraction(**one) for one in named], ignore_conflicts=True
            )
            Application.objects.bulk_create(twins, ignore_conflicts=True)
        for found in _matching(live, triples):
            # Under a new id, since freezing and searching tell what has changed by ids alone.
            moved = list(live.filter(pk__in=found).exclude(field=field).order_by("id"))
            live.filter(pk__in=[one.pk for one in moved]).delete()
            for one in moved:
                one.pk, one.field = None, field
            Application.objects.bulk_create(moved, ignore_conflicts=True)


def settle_showings(dataset_id: int, added: Sequence[Triple], source: str, field: str = "") -> None:
    """Note how these tags were added, where they had been suggested. The first way stands."""
    accepted = source == Application.Source.SUGGESTED
    outcome = Showing.Outcome.ACCEPTED if accepted else Showing.Outcome.TYPED
    rows = Showing.objects.filter(dataset=dataset_id, field=field)
    kept = rulings_of(dataset_id).kept
    added = [(member, item, kept(key)) for member, item, key in added]
    for found in _matching(rows.order_by("id"), added):
        # A tag that was shown again after a change of methods belongs to the later one.
        latest = {triple: pk for pk, triple in found.items()}
        unsettled = rows.filter(pk__in=latest.values(), outcome="")
        unsettled.update(outcome=outcome, added_at=timezone.now())


def remove_tag(member: Member, item: str, key: str) -> None:
    remove_tags(member.site_id, [(member.external_id, item, key)], Application.objects.all())


def remove_tags(dataset_id: int, triples: Sequence[Triple], among: QuerySet[Application]) -> int:
    """Remove for their members those that are imported or `among` these, and count them.

    Removing a tag removes those merged into it too.
    """
    rulings = rulings_of(dataset_id)
    triples = _with_merged(triples, rulings)
    imported = in_import(dataset_id, triples)
    retractions = Retraction.objects.filter(dataset=dataset_id)
    with transaction.atomic():
        before = retractions.count()
        Retraction.objects.bulk_create(
            [Retraction(dataset_id=dataset_id, member=m, item=i, key=k) for m, i, k in imported],
            ignore_conflicts=True,
        )
        live = delete_matching(among.filter(dataset=dataset_id), triples)
        Removal.objects.bulk_create(
            [Removal(dataset_id=dataset_id, member=m, item=i, key=k) for m, i, k in live],
            update_conflicts=True,
            unique_fields=["dataset", "member", "item", "key"],
            update_fields=["time"],
        )
        pairs = {(item, rulings.kept(key)) for _, item, key in (*imported, *live)}
        _drop_stranded_thumbs(dataset_id, pairs, rulings)
        return retractions.count() - before + len(live)


def _with_merged(triples: Sequence[Triple], rulings: Rulings) -> list[Triple]:
    return list(dict.fromkeys((m, i, k) for m, i, key in triples for k in rulings.keys_of(key)))


def in_import(dataset_id: int, triples: Sequence[Triple]) -> list[Triple]:
    applied_by = import_of(dataset_id).applied_by
    return [(member, item, key) for member, item, key in triples if key in applied_by(member, item)]


def delete_matching(rows: QuerySet[Any], triples: Sequence[Triple]) -> list[Triple]:
    deleted: list[Triple] = []
    for found in _matching(rows, triples):
        rows.filter(pk__in=found).delete()
        deleted += found.values()
    return deleted


def _matching(rows: QuerySet[Any], triples: Sequence[Triple]) -> Iterator[dict[int, Triple]]:
    """By primary key, a batch at a time."""
    for start in range(0, len(triples), _BATCH):
        some = set(triples[start : start + _BATCH])
        members, items, _ = map(set, zip(*some, strict=True))
        near = rows.filter(member__in=members, item__in=items)
        found = near.values_list("pk", "member", "item", "key")
        yield {row[0]: row[1:] for row in found if row[1:] in some}


def _drop_stranded_thumbs(dataset_id: int, pairs: set[tuple[str, str]], rulings: Rulings) -> None:
    """Those on an (item, key) with no application left, which nobody could see or take back."""
    imported, items = import_of(dataset_id), sorted({item for item, _ in pairs})
    for start in range(0, len(items), _BATCH):
        near = {"dataset": dataset_id, "item__in": items[start : start + _BATCH]}
        left = Counter(Application.objects.filter(**near).values_list("item", "key"))
        left.subtract(Retraction.objects.filter(**near).values_list("item", "key"))
        voted = Vote.objects.filter(**near).values_list("item", "key")
        for item, kept in pairs.intersection((item, rulings.kept(key)) for item, key in voted):
            keys, before = rulings.keys_of(kept), imported.tags_on(item)
            if sum(left[item, key] + before.get(key, 0) for key in keys) <= 0:
                Vote.objects.filter(dataset=dataset_id, item=item, key__in=keys).delete()


def vote(member: Member, item: str, key: str, value: int) -> None:
    """A thumb up is 1 and down is -1; 0 takes it back."""
    which = _own(member, item, key)
    if value:
        Vote.objects.update_or_create(defaults={"value": value, "time": timezone.now()}, **which)
    else:
        which["key__in"] = rulings_of(member.site_id).keys_of(which.pop("key"))
        Vote.objects.filter(**which).delete()


def _own(member: Member, item: str, key: str) -> dict[str, Any]:
    return {"dataset_id": member.site_id, "item": item, "key": key, "member": member.external_id}
