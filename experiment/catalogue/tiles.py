"""A corpus's items as the rows that tiles show."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise
from typing import Any

import numpy as np
from django.db import connection

from experiment.catalogue.models import Dataset, Item
from experiment.statements import fetch, marks
from seeding.corpus import Corpus
from seeding.folksonomy import Folksonomy

TAGS_ON_A_TILE = 4
NAMES_ON_A_TILE = 3
SYNOPSIS_LENGTH = 400
_COLUMNS = (
    *("external_id", "title", "year", "synopsis", "genres", "actors", "directors", "poster"),
    *("imdb", "tmdb", "popularity", "tags"),
)
Row = tuple[str | float, ...]  # in the order of _COLUMNS


def add_tiles(corpus: Corpus, dataset: Dataset) -> None:
    """For the items that have no row yet."""
    stored = list(dataset.items.values_list("external_id", flat=True))
    lacking = corpus.items["showable"] & ~corpus.items.index.isin(stored)
    if lacking.any():
        store_tiles(
            tile_rows(replace(corpus, items=corpus.items.assign(showable=lacking))), dataset
        )


def tile_rows(corpus: Corpus) -> Iterator[Row]:
    shown = corpus.items["showable"].to_numpy()
    items = {name: column[shown].tolist() for name, column in corpus.items.items()}
    return zip(
        compress(corpus.folksonomy.items, shown),
        (_shortened(title, 300) for title in items["title"]),
        (year[:20] for year in items["year"]),
        (_shortened(synopsis, SYNOPSIS_LENGTH) for synopsis in items["synopsis"]),
        *(map(line_of_names, items[names]) for names in ("genres", "actors", "directors")),
        (poster if len(poster) <= 2000 else "" for poster in items["poster"]),
        *(items[name] for name in ("imdb", "tmdb", "popularity")),
        compress(_most_applied_as_json(corpus.folksonomy), shown),
        strict=True,
    )


def _most_applied_as_json(folksonomy: Folksonomy) -> Iterator[str]:
    by_item = folksonomy.pair_counts.T.tocsr().tocoo()
    order = np.lexsort((-by_item.data, by_item.row))
    quoted = np.array([json.dumps(tag) for tag in folksonomy.tags], dtype=object)
    tags = quoted[by_item.col[order]].tolist()
    starts = np.searchsorted(by_item.row, np.arange(len(folksonomy.items) + 1)).tolist()
    for start, end in pairwise(starts):
        yield f"[{', '.join(tags[start : min(end, start + TAGS_ON_A_TILE)])}]"


def store_tiles(rows: Iterable[Row], dataset: Dataset) -> None:
    # Plain SQL, as a log may have millions of items.
    into, rest = _insertion(dataset)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"{into} VALUES ({marks(len(_COLUMNS) + len(rest))}) ON CONFLICT DO NOTHING",
            [row + rest for row in rows],
        )


@contextmanager
def ready_to_store(rows: Iterable[Row]) -> Iterator[Callable[[Dataset], None]]:
    """Gives a `store_tiles` for these rows that keeps its transaction short.

    SQLite lets nobody else write meanwhile, so the rows wait in a private table, which needs
    no lock, and are copied from there in one statement.
    """
    if connection.vendor != "sqlite":
        yield partial(store_tiles, list(rows))
        return

    def copy(dataset: Dataset) -> None:
        into, rest = _insertion(dataset)
        waiting = f"SELECT *, {marks(len(rest))} FROM temp.tiles ORDER BY rowid"
        fetch(f"{into} {waiting} ON CONFLICT DO NOTHING", *rest)

    [(usual_cache,)] = fetch("PRAGMA cache_size")
    fetch(f"CREATE TEMP TABLE tiles ({', '.join(_COLUMNS)})")
    try:
        fetch("SAVEPOINT tiles")  # unlike our transactions, it does not take the write lock
        try:
            insert = f"INSERT INTO temp.tiles VALUES ({', '.join('?' * len(_COLUMNS))})"
            with connection.wrap_database_errors:
                connection.connection.executemany(insert, rows)
        finally:
            if connection.connection.in_transaction:  # a full disk may have ended it
                fetch("RELEASE tiles")
        fetch("PRAGMA cache_size = -256000")  # kilobytes at most, to hold the index of ids
        yield copy
    finally:
        fetch(f"PRAGMA cache_size = {usual_cache}")
        fetch("DROP TABLE temp.tiles")


def _insertion(dataset: Dataset) -> tuple[str, tuple[Any, ...]]:
    """How the statement starts, and the values that follow each row's own."""
    blank = Item(dataset=dataset)
    alike = {
        field.column: field.get_db_prep_save(getattr(blank, field.attname), connection)
        for field in Item._meta.fields
        if not (field.primary_key or field.name in _COLUMNS)
    }
    columns = ", ".join(map(connection.ops.quote_name, [*_COLUMNS, *map(str, alike)]))
    return f"INSERT INTO catalogue_item ({columns})", tuple(alike.values())


def line_of_names(names: list[str]) -> str:
    return ", ".join(names[:NAMES_ON_A_TILE])[:200]


def _shortened(text: str, length: int) -> str:
    """Cut between words if one ends nearby; Chinese has no spaces, and links are long."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    end = text.rfind(" ", length - 30, length)
    return text[: end if end > 0 else length - 1] + "…"
