"""Which items carry which tags now. Each process holds the import, and reads only what changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from threading import Lock
from time import monotonic
from typing import Any

import numpy as np
from django.db.models import Count, QuerySet, Sum
from scipy import sparse

from experiment.community.browsing import Shelf
from experiment.community.models import Field, Retraction
from seeding.structured.search import TagIndex

BITS = {field: 1 << place for place, field in enumerate(Field.values)}
# With more (tag, item) pairs than this, an item page does not look for changes every time.
SMALL, LAG_SECONDS = 20_000, 5
MOST_KEPT = 8

_lock = Lock()
_followers: dict[int, "_Follower"] = {}


@dataclass(frozen=True)
class Searchable:
    """The index and the names of its rows and columns. Later changes make another."""

    index: TagIndex
    keys: list[str]
    rows: Mapping[str, int]
    items: list[str]  # the most popular first, which settles the last ties
    columns: Mapping[str, int]

    def __contains__(self, key: object) -> bool:
        """Whether any item carries this tag."""
        return key in self.rows and bool(self.index.spread[self.rows[str(key)]])


def searchable(shelf: Shelf, may_lag: bool = False) -> Searchable:
    """Hiding, blocking and gardening never lag."""
    version = shelf.imported_at, shelf.imported, shelf.titles, shelf.rulings
    with _lock:
        follower = _followers.pop(shelf.dataset_id, None)
        if follower is None or follower.version != version:
            follower = _Follower(shelf, version)
        follower.version = version  # equal titles, read again by a freeze, are slow to compare
        # Put back only once it has caught up, so that a failed read leaves nothing half done.
        current = follower.current(shelf, may_lag)
        _followers[shelf.dataset_id] = follower
        if len(_followers) > MOST_KEPT:
            del _followers[next(iter(_followers))]
    return current


class _Follower:
    """Keeps one data set's `Searchable` in step with its live rows."""

    def __init__(self, shelf: Shelf, version: object) -> None:
        self.version, self._rulings, self._items = version, shelf.rulings, list(shelf.titles)
        self._columns = {item: place for place, item in enumerate(self._items)}
        self._rows: dict[str, int] = {}

        folksonomy = shelf.original.folksonomy
        rows = np.array([self._row(key) for key in folksonomy.keys], np.int32)
        columns = np.array([self._columns.get(item, -1) for item in folksonomy.items], np.int32)
        self._imported = self._counts(rows[folksonomy.tag], columns[folksonomy.item])
        # Live applications and retractions, a row each: id, tag, item and the bit of its field.
        self._added = self._retracted = np.empty((0, 4), np.int64)
        self._latest: Searchable | None = None
        self._checked_at, self._blocked = 0.0, shelf.blocked

    def current(self, shelf: Shelf, may_lag: bool) -> Searchable:
        recent = monotonic() - self._checked_at < LAG_SECONDS and self._blocked == shelf.blocked
        if self._latest and may_lag and recent and self._latest.index.carried.nnz > SMALL:
            return self._latest
        self._checked_at, self._blocked = monotonic(), shelf.blocked
        retractions = Retraction.objects.filter(dataset=shelf.dataset_id)
        added = self._caught_up(self._added, shelf.applications, shelf.applications_after, "field")
        retracted = self._caught_up(
            self._retracted, retractions, lambda last: retractions.filter(id__gt=last)
        )
        if not self._latest or added is not self._added or retracted is not self._retracted:
            self._added, self._retracted = added, retracted
            self._latest = self._searchable()
        return self._latest

    def _caught_up(
        self,
        known: np.ndarray,
        table: QuerySet[Any],
        after: Callable[[int], QuerySet[Any]],
        *more: str,
    ) -> np.ndarray:
        """`known` itself if nothing has changed. Rows come and go, but are never altered."""
        totals = table.aggregate(count=Count("*"), sum=Sum("id", default=0))
        stamp = totals["count"], int(totals["sum"])  # PostgreSQL's sum is a Decimal
        if stamp == (len(known), known[:, 0].sum()):
            return known

        def with_rows_after(known: np.ndarray, last: int) -> np.ndarray:
            rows = after(last).values_list("id", "key", "item", *more)
            new = [
                (pk, self._row(key), self._columns.get(item, -1), BITS.get("".join(field), 0))
                for pk, key, item, *field in rows
            ]
            return np.vstack(
                [known.compress(known[:, 0] <= last, 0), np.array(new, np.int64).reshape(-1, 4)]
            )

        known = with_rows_after(known, int(known[:, 0].max(initial=0)))
        # One removal is the usual case. The sums then differ by its id, which saves reading all.
        gone = int(known[:, 0].sum() - stamp[1])
        if len(known) == stamp[0] + 1 and not table.filter(id=gone).exists():
            known = known.compress(known[:, 0] != gone, 0)
        if stamp != (len(known), known[:, 0].sum()):
            ids = np.fromiter(table.values_list("id", flat=True), np.int64)
            known = known[np.isin(known[:, 0], ids)]
            # An unblocked member's, or those of a transaction that a later one overtook.
            if len(missed := ids[~np.isin(ids, known[:, 0])]):
                known = with_rows_after(known, int(missed.min()) - 1)
        return known

    def _searchable(self) -> Searchable:
        _, rows, columns, bits = self._added.T
        change = self._counts(rows, columns) - self._counts(*self._retracted.T[1:3])
        self._imported.resize(change.shape)
        # A sum stores no zeros, and none is negative, as only what was imported can be retracted.
        carried = self._imported + change
        carried.data = np.ones(carried.nnz)
        fields = self._fields(rows, columns, bits)
        if len(self._retracted):
            fields = fields.multiply(carried).astype(np.int32)
        index = TagIndex(carried, fields)
        if self._latest and len(self._latest.keys) == len(self._rows):
            return replace(self._latest, index=index)
        return Searchable(index, list(self._rows), self._rows.copy(), self._items, self._columns)

    def _fields(self, rows: np.ndarray, columns: np.ndarray, bits: np.ndarray) -> sparse.csr_array:
        """For each tag and item, the sum of its distinct bits."""
        shape = len(self._rows), len(self._items)
        placed = (rows >= 0) & (columns >= 0) & (bits > 0)
        # As one sorted number each, repeats lie together and SciPy has nothing left to sort.
        size = shape[0] + 1, shape[1] + 1, max(BITS.values()) + 1  # never 0
        codes = np.sort(np.ravel_multi_index((rows[placed], columns[placed], bits[placed]), size))
        distinct = np.array(np.unravel_index(codes[np.diff(codes, prepend=-1) > 0], size), np.int32)
        return sparse.coo_array((distinct[2], (distinct[0], distinct[1])), shape=shape).tocsr()

    def _row(self, key: str) -> int:
        """-1 for a tag that the site does not show."""
        if key in self._rulings.barred:
            return -1
        return self._rows.setdefault(self._rulings.kept(key), len(self._rows))

    def _counts(self, rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
        shown = (rows >= 0) & (columns >= 0)
        places = rows[shown].astype(np.int32), columns[shown].astype(np.int32)
        shape = len(self._rows), len(self._items)
        return sparse.coo_array((np.ones(len(places[0]), np.int32), places), shape=shape).tocsr()
