"""What the site shows: the import plus live rows, as moderators and gardeners have ruled."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import merge
from itertools import chain, islice
from time import monotonic
from zlib import crc32

from django.db.models import Count, F, Min, QuerySet

from experiment.catalogue.models import Dataset
from experiment.community.imported import import_of, titles_of
from experiment.community.models import Application, Member, Retraction
from experiment.community.rulings import rulings_of
from experiment.community.text_search import unaccented
from experiment.community.triples import Triple
from experiment.statements import fetch, marks

# Beyond this many live applications, lists of tags may lag this long. Clouds never do.
ALWAYS_RANKED_AFRESH, RANKING_SECONDS = 2000, 30
_rankings: dict[int, tuple[object, dict[str, tuple[str, int]]]] = {}
_BLOCKED = f"SELECT external_id FROM {Member._meta.db_table} WHERE site_id = %s AND blocked"
_LIVE_ROWS = f"""
    SELECT id, 1, member, item, key FROM {Application._meta.db_table} WHERE {{0}} UNION ALL
    SELECT id, -1, member, item, key FROM {Retraction._meta.db_table} WHERE {{0}}
"""
_ITEM, _KEY = 1, 2  # places in a triple


@dataclass
class ShownTag:
    key: str
    text: str
    count: int
    prompted: bool = False


class Shelf:
    """One request's view of a data set's tags and items, without blocked members' live tags."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset_id, self.imported_at = dataset.pk, dataset.imported_at
        self.rulings = rulings_of(dataset.pk)
        self.original = import_of(dataset.pk)
        self.imported = self.original.following(self.rulings)  # after weeding and merging
        self.titles = titles_of(dataset, self.rulings.items)
        self._clouds: dict[str, dict[str, int]] = {}
        self._read: dict[tuple[str, ...], tuple[list[Triple], list[Triple]]] = {}

    @cached_property
    def blocked(self) -> list[str]:
        return sorted(member for (member,) in fetch(_BLOCKED, self.dataset_id))

    @property
    def applications(self) -> QuerySet[Application]:
        return Application.objects.filter(dataset=self.dataset_id).exclude(member__in=self.blocked)

    def applications_after(self, newest: int) -> QuerySet[Application]:
        """Those with a later id, the latest first."""
        # Adding 0 keeps SQLite off the indexes by data set, where it would read every row.
        rows = Application.objects.alias(of=F("dataset") + 0).filter(of=self.dataset_id)
        return rows.filter(id__gt=newest).exclude(member__in=self.blocked).order_by("-id")

    def tags(self, containing: str = "") -> Iterator[tuple[str, int]]:
        """Keys and their applications, the most applied first."""
        live, containing = self._live_ranking, unaccented(containing)
        changed = ((-count, key) for key, (plain, count) in live.items() if containing in plain)
        found, counts = (
            self.imported.plain_keys.containing([containing]),
            self.imported.applications,
        )
        unchanged = ((-counts[key], key) for key in found if key not in live)
        ranked = merge(changed, unchanged)
        return ((key, -less) for less, key in ranked if less and key not in self.rulings.gone)

    def completions(self, start: str, count: int, without: Collection[str] = ()) -> list[str]:
        """Among the most applied keys that contain it, first those that begin so."""
        found = islice((key for key, _ in self.tags(start) if key not in without), 5 * count)
        return sorted(found, key=lambda key: not key.startswith(start))[:count]

    def tag_meant(self, asked: str) -> tuple[str, int] | None:
        """The tag in use with this key or, failing that, one that differs only in accents."""
        asked = self.rulings.kept(asked)
        wanted = unaccented(asked)
        live = (key for key, (plain, _) in self._live_ranking.items() if plain == wanted)
        keys = chain(dict.fromkeys([asked, wanted]), self.imported.accented.get(wanted, ()), live)
        kept = map(self.rulings.kept, keys)
        return next(((key, count) for key in kept if (count := self.tag_count(key))), None)

    @cached_property
    def _live_ranking(self) -> dict[str, tuple[str, int]]:
        """Unaccented keys and totals of tags changed since the import, the most applied first."""
        version = self.imported_at, self.rulings, self.blocked, monotonic() // RANKING_SECONDS
        kept_version, ranking = _rankings.get(self.dataset_id, (None, {}))
        if kept_version != version:
            changes, imported = self._all_changes(), self.imported.applications
            totals = sorted((-count - imported.get(key, 0), key) for key, count in changes.items())
            ranking = {key: (unaccented(key), -less) for less, key in totals}
            if changes.total() > ALWAYS_RANKED_AFRESH:
                _rankings[self.dataset_id] = version, ranking
        return ranking

    def tag_count(self, key: str) -> int:
        if key in self.rulings.gone:
            return 0
        return self.imported.applications.get(key, 0) + self._changes_to_tag(key).total()

    def items(self, containing: str = "") -> Iterator[str]:
        """Ids of those whose title and year hold every word, the most popular first."""
        return self.titles.containing([word.strip("()") for word in unaccented(containing).split()])

    def items_with(self, key: str) -> tuple[list[str], dict[str, int]]:
        """The items that carry it, the most often tagged first, and their counts."""
        key = self.rulings.kept(key)
        counts = _changed(self.imported.items_with(key), self._changes_to_tag(key))
        shown = filter(self.titles.__contains__, counts)
        return sorted(shown, key=counts.__getitem__, reverse=True), counts

    def tags_on(self, item: str) -> dict[str, int]:
        """Counts by key, the highest first and, among equals, those applied since the import."""
        if item not in self._clouds:
            live = self._changes(_KEY, *self._live_rows("item", item))
            counts = _changed(self.imported.tags_on(item), live)
            # Breaking ties by the alphabet would give its first letters most of the views.
            keys = sorted(
                counts.keys() - self.rulings.gone, key=lambda k: crc32(f"{k}:{item}".encode())
            )
            keys.sort(key=(+live).__contains__, reverse=True)
            keys.sort(key=counts.__getitem__, reverse=True)
            self._clouds[item] = {key: counts[key] for key in keys}
        return self._clouds[item]

    def spelt(self, counts: Iterable[tuple[str, int]]) -> list[ShownTag]:
        counts = list(counts)
        spellings = self._spellings([key for key, _ in counts])
        return [ShownTag(key, spellings.get(key, key), count) for key, count in counts]

    def as_kept(self, tags: Sequence[str]) -> list[str]:
        """Tidy tags, with each merged one replaced by the tag that was kept."""
        ends = [self.rulings.merged.get(tag.casefold()) for tag in tags]
        spellings = self._spellings({end for end in ends if end})
        return [spellings.get(e, e) if e else tag for tag, e in zip(tags, ends, strict=True)]

    def _spellings(self, keys: Collection[str]) -> dict[str, str]:
        known = self.imported.spellings
        live: Iterable[tuple[str, str]] = ()
        if new := [key for key in keys if key not in known]:
            live = self.applications.filter(key__in=new).values_list("key").annotate(Min("tag"))
        return dict(chain(live, ((key, known[key]) for key in keys if key in known)))

    def own_keys(self, item: str, member: str) -> list[str]:
        """Those imported, then the others in the order added."""
        if not member or item in self.rulings.items:
            return []
        added, removed = (
            [key for who, _, key in rows if who == member] for rows in self._live_rows("item", item)
        )
        imported = sorted(self.original.applied_by(member, item).difference(removed))
        return self.rulings.shown([*imported, *added])

    def _live_rows(self, column: str, *values: str) -> tuple[list[Triple], list[Triple]]:
        """The applications and the retractions with one of these values, each in the order made."""
        if (column, *values) not in self._read:
            where = f"dataset_id = %s AND {column} IN ({marks(len(values))})"
            # Sorted here: asked to order them, SQLite may pick an index that reads every row.
            rows = sorted(fetch(_LIVE_ROWS.format(where), *[self.dataset_id, *values] * 2))
            added, removed = ([row[2:] for row in rows if row[1] == sign] for sign in (1, -1))
            self._read[column, *values] = added, removed
        return self._read[column, *values]

    def _changes_to_tag(self, key: str) -> Counter[str]:
        """By item."""
        return self._changes(_ITEM, *self._live_rows("key", *self.rulings.keys_of(key)))

    def _all_changes(self) -> Counter[str]:
        """By key."""
        tables = self.applications, Retraction.objects.filter(dataset=self.dataset_id)
        if self.rulings.changes:
            added, removed = (list(rows.values_list("member", "item", "key")) for rows in tables)
            return self._changes(_KEY, added, removed)
        changes, less = (Counter(dict(t.values_list("key").annotate(n=Count("*")))) for t in tables)
        changes.subtract(less)
        return changes

    def _changes(self, by: int, added: list[Triple], removed: list[Triple]) -> Counter[str]:
        """Applications added since the import, less those removed from it, by item or by key."""
        blocked = set(self.blocked)
        added = [row for row in added if row[0] not in blocked]
        if self.rulings.changes:
            return self._ruled_changes(by, added, set(removed))
        changes = Counter(sorted(row[by] for row in added))
        changes.subtract(row[by] for row in removed)
        return changes

    def _ruled_changes(self, by: int, added: list[Triple], removed: set[Triple]) -> Counter[str]:
        """A member counts once for a tag, under however many merged spellings they applied it."""
        rulings, changes = self.rulings, Counter[str]()
        applying = {(member, item, rulings.kept(key)) for member, item, key in added}
        touched = applying | {(member, item, rulings.kept(key)) for member, item, key in removed}
        for member, item, key in touched:
            if key in rulings.barred or item in rulings.items:
                continue
            applies = (member, item, key) in applying
            if len(keys := rulings.keys_of(key)) == 1:
                change = applies - ((member, item, key) in removed)
            else:
                imported = self.original.applied_by(member, item).intersection(keys)
                stays = any((member, item, one) not in removed for one in imported)
                change = (applies or stays) - bool(imported)
            changes[key if by == _KEY else item] += change
        return Counter(dict(sorted(changes.items())))


def _changed(counts: dict[str, int], changes: Counter[str]) -> dict[str, int]:
    """`counts` itself, with the changes made and without any that they bring to nothing."""
    for name, change in changes.items():
        counts[name] = counts.get(name, 0) + change
        if counts[name] <= 0:
            del counts[name]
    return counts
