"""The import, arranged for pages. It never changes, so each process reads it once."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from experiment.catalogue.models import Dataset, Item, Snapshot
from experiment.community.rulings import Rulings
from experiment.community.text_search import Texts, unaccented
from experiment.statements import fetch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from seeding.folksonomy import Folksonomy

_reading = Lock()
_IMPORTED = f"""
    SELECT digest FROM {Snapshot._meta.db_table} WHERE dataset_id = %s AND kind = %s
    ORDER BY id LIMIT 1
"""


class Imported:
    """Who applied what in the import, looked up by tag, by item or by post."""

    def __init__(self, folksonomy: "Folksonomy") -> None:
        self.folksonomy = folksonomy
        self._followed: tuple[Rulings, Imported] | None = None
        keys, ids = folksonomy.keys, folksonomy.items
        self._tags = {key: place for place, key in enumerate(keys)}
        self._items = {item: place for place, item in enumerate(ids)}
        self._members = {member: place for place, member in enumerate(folksonomy.members)}
        self._by_tag = folksonomy.pair_counts
        self._by_item = self._by_tag.T.tocsr()
        posts = self._post(folksonomy.member, folksonomy.item.astype("int64"))
        order = posts.argsort()
        self._posts, self._post_tags = memoryview(posts[order]), memoryview(folksonomy.tag[order])

        self.spellings = dict(zip(keys, folksonomy.tags, strict=True))
        counts = zip(keys, folksonomy.tag_applications.tolist(), strict=True)
        # By key, the most applied first.
        self.applications: dict[str, int] = dict(sorted(counts, key=lambda pair: -pair[1]))
        self.plain_keys = Texts({key: unaccented(key) for key in self.applications})
        self.accented: dict[str, list[str]] = {}
        for key, plain in self.plain_keys.items():
            if plain != key:
                self.accented.setdefault(plain, []).append(key)

    def following(self, rulings: Rulings) -> "Imported":
        """As it stands after weeding and merging. Each process works that out once."""
        if not rulings.changes:
            return self
        with _reading:
            if not self._followed or self._followed[0] is not rulings:
                from seeding.gardening.changes import gardened_folksonomy

                after = gardened_folksonomy(self.folksonomy, rulings.changes)
                self._followed = rulings, Imported(after)
            return self._followed[1]

    @property
    def members(self) -> list[str]:
        return list(self._members)

    def has_member(self, member: str) -> bool:
        return member in self._members

    def tags_on(self, item: str) -> dict[str, int]:
        return _row(self._by_item, self._items.get(item), self.folksonomy.keys)

    def items_with(self, key: str) -> dict[str, int]:
        return _row(self._by_tag, self._tags.get(key), self.folksonomy.items)

    def applied_by(self, member: str, item: str) -> set[str]:
        """The keys of this member's tags on this item."""
        if member not in self._members or item not in self._items:
            return set()
        post = self._post(self._members[member], self._items[item])
        rows = slice(bisect_left(self._posts, post), bisect_right(self._posts, post))
        return {self.folksonomy.keys[tag] for tag in self._post_tags[rows]}

    def _post(self, member: Any, item: Any) -> Any:
        """One number for a member and an item, or for arrays of them. No member is -1."""
        return item * (len(self._members) + 1) + member


def import_of(dataset_id: int) -> Imported:
    """Never a later snapshot: those hold live rows too, which pages would count twice."""
    ((digest,),) = fetch(_IMPORTED, dataset_id, Snapshot.Kind.CORPUS.value)
    with _reading:
        return _read(digest)


@lru_cache(maxsize=8)
def _read(digest: str) -> Imported:
    from experiment.catalogue import store

    return Imported(store.open_corpus(Snapshot(digest=digest)).folksonomy)


def titles_of(dataset: Dataset, without: frozenset[str]) -> Texts:
    """By id, the most popular first, in the form that searches match."""
    with _reading:
        changes = map(dataset.summary.get, ("frozen_at", "photos_at"))
        return _titles(dataset.pk, without, dataset.imported_at, *changes)


@lru_cache(maxsize=8)
def _titles(dataset_id: int, without: frozenset[str], *version: object) -> Texts:
    """Read again after a freeze or an upload of photos, which can bring new items."""
    items = Item.objects.filter(dataset=dataset_id).order_by("-popularity", "pk")
    rows = items.values_list("external_id", "title", "year")
    shown = (row for row in rows if row[0] not in without)
    return Texts({item: unaccented(f"{title} {year}".casefold()) for item, title, year in shown})


def _row(counts: "csr_array", place: int | None, names: list[str]) -> dict[str, int]:
    if place is None:
        return {}
    row = slice(counts.indptr[place], counts.indptr[place + 1])
    named = map(names.__getitem__, counts.indices[row].tolist())
    return dict(zip(named, counts.data[row].tolist(), strict=True))
