"""Finding and deleting live rows by member, item and key, for one tag or for ten thousand."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from experiment.statements import fetch

Triple = tuple[str, str, str]  # member, item, key
Entry = TypeVar("Entry")

_BATCH = 400  # well within SQLite's limit on a statement's parameters


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    remaining = iter(entries)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def of_posts(model: type[Model], dataset_id: int, wanted: Iterable[Triple]) -> dict[int, Triple]:
    """By id, every row of these members on these items, whatever its key."""
    found = {}
    for posts in batches({one[:2] for one in wanted}):
        # The ORM cannot join to a list, and SQLite keeps to the order of a cross join.
        rows = fetch(
            f"SELECT id, member, item, key FROM (VALUES {', '.join(['(%s, %s)'] * len(posts))}) "
            f"AS posts CROSS JOIN {model._meta.db_table} "
            "WHERE dataset_id = %s AND member = column1 AND item = column2",
            *chain.from_iterable(posts),
            dataset_id,
        )
        found.update({row[0]: row[1:] for row in rows})
    return found


def matching(model: type[Model], dataset_id: int, wanted: Collection[Triple]) -> dict[int, Triple]:
    """By id, the rows that are among those wanted."""
    wanted = set(wanted)
    return {pk: row for pk, row in of_posts(model, dataset_id, wanted).items() if row in wanted}


def delete_among(rows: QuerySet[Any], found: dict[int, Triple]) -> list[Triple]:
    """Delete those found that are among `rows`, and give them."""
    deleted = []
    for ids in batches(found):
        if allowed := list(rows.filter(pk__in=ids).values_list("pk", flat=True)):
            rows.model.objects.filter(pk__in=allowed).delete()
            deleted += [found[pk] for pk in allowed]
    return deleted
