"""Adding and removing applications and thumbs. Each can be repeated safely."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection, transaction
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
from experiment.community.triples import Triple, batches, delete_among, matching
from seeding.errors import InputError

# Building a model for each row would take most of a large batch's time.
_ADD = f"""
    INSERT INTO {Application._meta.db_table}
        (member, item, key, tag, time, dataset_id, source, origin, field)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, '') ON CONFLICT DO NOTHING
"""
_NOTE_REMOVAL = f"""
    INSERT INTO {Removal._meta.db_table} (member, item, key, dataset_id, time)
    VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (dataset_id, member, item, key) DO UPDATE SET time = excluded.time
"""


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

    applied_by, now = import_of(dataset_id).applied_by, timezone.now()
    as_stored = cache(connection.ops.adapt_datetimefield_value)
    new: dict[Triple, tuple[str, Any]] = {}
    for member, item, tag, time in rows:
        key = tag_key(tag)
        if key and (member, item, key) not in new and key not in applied_by(member, item):
            new[member, item, key] = tidy_tag(tag), as_stored(time or now)
    if not new:
        return 0
    with transaction.atomic(), connection.cursor() as cursor:
        for surplus in tag_rules.past_the_limit(dataset_id, list(new)):
            del new[surplus]
        existing = matching(Application, dataset_id, new)
        published = Application.objects.filter(source=Application.Source.STUDY)
        replaced = [] if source == Application.Source.STUDY else delete_among(published, existing)
        for one in set(existing.values()).difference(replaced):
            del new[one]
        shared = dataset_id, str(source), origin
        cursor.executemany(_ADD, [(*one, *details, *shared) for one, details in new.items()])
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
    """Also the thumbs on any tag that this takes off its item."""
    rulings = rulings_of(dataset_id)
    pairs = {(item, rulings.kept(key)) for item, key in rows.values_list("item", "key").distinct()}
    deleted, _ = rows.delete()
    _drop_stranded_thumbs(dataset_id, pairs, rulings)
    return deleted


def add_tag(
    member: Member, item: str, text: str, source: str = Application.Source.SITE, field: str = ""
) -> None:
    """A member's own, on our site."""
    from seeding.folksonomy import tag_key

    tag, dataset = tag_rules.checked_tag(text), member.site_id
    key, rulings = tag_key(tag), rulings_of(dataset)
    if key in rulings.hidden:
        raise InputError("A moderator has hidden that tag. Choose another.")
    if key in rulings.barred:
        raise InputError("That tag is no longer used on this site. Choose another.")
    added = [(member.external_id, item, key)]
    prompted = (
        source == Application.Source.PROMPTED
        and TrialTag.objects.filter(trial__dataset=dataset, key=key, seeded=True).exists()
    )
    imported = in_import(dataset, added)
    with transaction.atomic():
        tag_rules.check(dataset, added, added if prompted else ())
        restore(dataset, imported)
        apply_tags(dataset, [(member.external_id, item, tag, None)], source)
        if field:
            place(dataset, added, field, Application.Source.SITE)
        settle_showings(dataset, added, source, field)


def restore(dataset_id: int, imported: Sequence[Triple]) -> int:
    """Undo the removal of imported applications, and count them.

    One that `place` gave a live twin was never removed, and keeps its retraction.
    """
    gone = set(imported).difference(matching(Application, dataset_id, imported).values())
    return len(delete_among(Retraction.objects.all(), matching(Retraction, dataset_id, gone)))


def move_tag(member: Member, item: str, key: str, field: str) -> None:
    if field not in Field.values:
        raise InputError("Choose one of the four fields.")
    place(member.site_id, [(member.external_id, item, key)], field, Application.Source.SITE)


def place(dataset_id: int, triples: Sequence[Triple], field: str, source: str) -> None:
    """Move these applications to a field.

    The import never changes, so an imported one is retracted and gets a live twin in that field.
    `history` reads the two as the same application.
    """
    triples = _with_merged(triples, rulings_of(dataset_id))
    live, imported = Application.objects.filter(dataset=dataset_id), in_import(dataset_id, triples)
    with transaction.atomic():
        retracted = matching(Retraction, dataset_id, imported).values()
        if standing := sorted(set(imported).difference(retracted)):
            # With the import's date, a twin falls within no trial.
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
        for found in batches(sorted(matching(Application, dataset_id, triples))):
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
    if not added:
        return
    kept = rulings_of(dataset_id).kept
    found = matching(Showing, dataset_id, [(m, i, kept(key)) for m, i, key in added])
    in_field = (
        pk
        for ids in batches(sorted(found))
        for pk in Showing.objects.filter(pk__in=ids, field=field).values_list("pk", flat=True)
    )
    # A tag that was shown again after a change of methods belongs to the later one.
    latest = {found[pk]: pk for pk in sorted(in_field)}
    for ids in batches(latest.values()):
        unsettled = Showing.objects.filter(pk__in=ids, outcome="")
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
    with transaction.atomic(), connection.cursor() as cursor:
        retracted = set(imported).difference(matching(Retraction, dataset_id, imported).values())
        Retraction.objects.bulk_create(
            [Retraction(dataset_id=dataset_id, member=m, item=i, key=k) for m, i, k in imported],
            ignore_conflicts=True,
        )
        live = delete_among(among, matching(Application, dataset_id, triples))
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.executemany(_NOTE_REMOVAL, [(*one, dataset_id, now) for one in live])
        pairs = {(item, rulings.kept(key)) for _, item, key in (*imported, *live)}
        _drop_stranded_thumbs(dataset_id, pairs, rulings)
        return len(retracted) + len(live)


def _with_merged(triples: Sequence[Triple], rulings: Rulings) -> list[Triple]:
    return list(dict.fromkeys((m, i, k) for m, i, key in triples for k in rulings.keys_of(key)))


def in_import(dataset_id: int, triples: Sequence[Triple]) -> list[Triple]:
    applied_by = import_of(dataset_id).applied_by
    return [(member, item, key) for member, item, key in triples if key in applied_by(member, item)]


def _drop_stranded_thumbs(dataset_id: int, pairs: set[tuple[str, str]], rulings: Rulings) -> None:
    """Delete thumbs on an (item, key) with no application left: nobody could take them back."""
    imported = import_of(dataset_id)
    for items in batches({item for item, _ in pairs}):
        voted = Vote.objects.filter(dataset=dataset_id, item__in=items).values_list("item", "key")
        if not (at_risk := pairs.intersection((item, rulings.kept(key)) for item, key in voted)):
            continue
        near = {"dataset": dataset_id, "item__in": {item for item, _ in at_risk}}
        left = Counter(Application.objects.filter(**near).values_list("item", "key"))
        left.subtract(Retraction.objects.filter(**near).values_list("item", "key"))
        for item, kept in at_risk:
            keys, before = rulings.keys_of(kept), imported.tags_on(item)
            if sum(left[item, key] + before.get(key, 0) for key in keys) <= 0:
                Vote.objects.filter(dataset=dataset_id, item=item, key__in=keys).delete()


def vote(member: Member, item: str, key: str, value: int) -> None:
    """A thumb up is 1 and down is -1; 0 takes it back."""
    which: dict[str, Any] = {"dataset_id": member.site_id, "member": member.external_id}
    which["item"] = item
    if value:
        Vote.objects.update_or_create({"value": value, "time": timezone.now()}, key=key, **which)
    else:
        Vote.objects.filter(key__in=rulings_of(member.site_id).keys_of(key), **which).delete()
