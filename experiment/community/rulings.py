"""What moderators' hidden tags and researchers' accepted changes mean, taken together."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from hashlib import sha256

from django.db.models import Q

from experiment.catalogue.models import Item
from experiment.community.models import Decision, HiddenTag
from experiment.statements import fetch
from seeding.gardening.fates import tag_fates, weeded_items
from seeding.gardening.proposals import Action, Change
from seeding.phrases import counted

# The last row tells whether the decisions have changed.
_STATE = f"""
    SELECT key, NULL, NULL FROM {HiddenTag._meta.db_table} WHERE dataset_id = %s UNION ALL
    SELECT CAST(MAX(decided_at) AS TEXT), COUNT(*), MAX(id) FROM {Decision._meta.db_table}
    WHERE dataset_id = %s AND accepted = %s
"""


class Rulings:
    """Rows keep their tags as typed. Whoever reads them asks here which still show, and as what."""

    def __init__(self, hidden: Iterable[str] = (), accepted: Iterable[Change] = ()) -> None:
        self.hidden, accepted = frozenset(hidden), list(accepted)
        fates = tag_fates([*accepted, *(Change(Action.WEED_TAG, key) for key in self.hidden)])
        self.items = frozenset(weeded_items(accepted))  # weeded
        self.merged = {key: end for key, end in fates.items() if end}
        # Hidden, weeded, or merged into such a tag.
        self.barred = frozenset(fates.keys() - self.merged.keys())
        self.gone = frozenset(fates)  # barred or merged: never shown under this key
        self._joined: dict[str, list[str]] = {}
        for key, end in self.merged.items():
            self._joined.setdefault(end, [end]).append(key)
        # The accepted changes in a fixed order, each merge leading straight to its end.
        tags = sorted(one.subject for one in accepted if one.action != Action.WEED_ITEM)
        self.changes = (
            *(Change(Action.WEED_ITEM, item) for item in sorted(self.items)),
            *(Change(Action.WEED_TAG, key) for key in tags if key in self.barred),
            *(Change(Action.MERGE, key, self.merged[key]) for key in tags if key in self.merged),
        )

    def kept(self, key: str) -> str:
        """The key that this one counts as."""
        return self.merged.get(key, key)

    def keys_of(self, key: str) -> list[str]:
        """This key and those merged into it."""
        return self._joined.get(key) or [key]

    def shown(self, keys: Iterable[str]) -> list[str]:
        """What these count as, once each and in order."""
        return list(dict.fromkeys(self.kept(key) for key in keys if key not in self.barred))

    def tidy_tiles(self, items: Iterable[Item]) -> None:
        """For showing, not saving. A merged tag keeps its spelling, so a study's tiles stay put."""
        for item in items if self.gone or self.items else ():
            # A tile's tags are tidy already, and `tag_key` would load NumPy.
            known: dict[str, str] = {}
            for text in item.tags:
                if text.casefold() not in self.barred and item.external_id not in self.items:
                    known.setdefault(self.kept(text.casefold()), text)
            item.tags = list(known.values())

    @cached_property
    def digest(self) -> str:
        """Blank if there are none."""
        state = sorted(self.hidden), self.changes
        return sha256(repr(state).encode()).hexdigest() if any(state) else ""

    @property
    def note(self) -> str:
        """For whoever reads results that rest on the changes."""
        weeded = sum(one.action == Action.WEED_TAG for one in self.changes)
        return (
            f"Since the import, researchers have merged {counted(len(self.merged), 'tag')} into "
            f"others, and weeded {counted(weeded, 'tag')} and {counted(len(self.items), 'item')}."
        )


def rulings_of(dataset_id: int) -> Rulings:
    """It costs one query, and one more the first time that a process sees a change."""
    rows = fetch(_STATE, dataset_id, dataset_id, True)
    hidden = frozenset(key for key, count, _ in rows if count is None)
    return _read(dataset_id, hidden, *next(row for row in rows if row[1] is not None))


@lru_cache(maxsize=16)
def _read(dataset_id: int, hidden: frozenset[str], at: object, count: int, last: int) -> Rulings:
    if not count:
        return Rulings(hidden)
    rows = Decision.objects.filter(dataset=dataset_id, accepted=True, id__lte=last)
    changes = rows.values_list("action", "subject", "into")
    return Rulings(hidden, (Change(Action(action), *names) for action, *names in changes))


def is_gone(dataset_id: int, field: str) -> Q:
    """`Rulings.gone`, as a condition within a query whose `field` holds a key."""
    hidden = HiddenTag.objects.filter(dataset=dataset_id).values("key")
    changed = Decision.objects.filter(dataset=dataset_id, accepted=True)
    subjects = changed.exclude(action=Action.WEED_ITEM).values("subject")
    return Q(**{f"{field}__in": hidden}) | Q(**{f"{field}__in": subjects})


def is_weeded_item(dataset_id: int) -> Q:
    """`Rulings.items`, as a condition within a query on rows with an `item`."""
    weeded = Decision.objects.filter(dataset=dataset_id, accepted=True, action=Action.WEED_ITEM)
    return Q(item__in=weeded.values("subject"))
