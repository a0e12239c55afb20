"""What to suggest to a member for an item, on the site and through the API."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain, islice
from typing import TYPE_CHECKING

from django.utils import timezone

from experiment.catalogue.models import Snapshot
from experiment.community.browsing import Shelf, ShownTag
from experiment.community.models import Application, Removal, Retraction, Showing
from experiment.community.suggestions import fitting, open_fits
from experiment.community.tag_rules import checked_tag
from experiment.community.text_search import unaccented
from experiment.statements import fetch, select
from seeding.errors import InputError

if TYPE_CHECKING:
    from seeding.recommend.live import Moment, Suggestion

SHOWN = 6  # in the site's tag box
_LATEST = 500  # of a member's applications since the fit
_SEARCHED = 300  # of a method's ranking, for those that complete a word
_THEIRS = "dataset_id = %s AND member = %s"
_ADDED_SINCE = f"{_THEIRS} AND id > %s ORDER BY id DESC LIMIT {_LATEST}"
_REMOVED = f"""
    SELECT item, key FROM {Removal._meta.db_table} WHERE {_THEIRS} AND time >= %s UNION
    SELECT item, key FROM {Retraction._meta.db_table} WHERE {_THEIRS}
"""
_SHOWN = f"""
    SELECT field, key FROM {Showing._meta.db_table} WHERE {_THEIRS} AND item = %s AND split = %s
"""


def method_for(member: str, methods: Collection[str], salt: str) -> str:
    """At random, yet always the same. Adding a method moves only the members that it takes."""
    return min(methods, key=lambda name: sha256(f"{salt}/{name}/{member}".encode()).digest())


@dataclass
class TagBox:
    """One member's, on one item. `typed` are keys that they have entered but not yet saved."""

    shelf: Shelf
    member: str
    item: str
    typed: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.setup = fitting.setup_of(self.shelf.dataset_id)
        fitting.keep_fresh(self.setup)
        self.fit = None
        if self.setup.enabled and self.setup.fit:
            self.fit = open_fits.opened(self.setup.fit)
        else:
            open_fits.close(self.shelf.dataset_id)
        self._split: list[str] = self.fit.snapshot.summary["methods"] if self.fit else []
        self.method = method_for(self.member, self._split, self.setup.salt) if self.fit else None

    @cached_property
    def own(self) -> list[str]:
        """The keys that the member has given the item, in order."""
        typed = map(self.shelf.rulings.kept, self.typed)
        return list(dict.fromkeys([*self.shelf.own_keys(self.item, self.member), *typed]))

    def suggest(self, count: int = SHOWN, channel: str | None = None) -> list[ShownTag]:
        """With a channel, they are recorded as shown there."""
        found = list(islice(self._ranked(), count))
        if channel and found and self.method:
            self.record({"": found}, channel, self.method, " ".join(self._split))
        return self.shelf.spelt((one.key, 0) for one in found)

    def complete(
        self, start: str, count: int, ranking: Iterator["Suggestion"] | None = None
    ) -> list[ShownTag]:
        """Tags with a word that begins so, the method's first, and then any that contain it."""
        plain, barred = unaccented(start), self._barred()
        ranked = (one.key for one in islice(ranking or self._ranked(), _SEARCHED))
        likely = (key for key in ranked if f" {plain}" in f" {unaccented(key)}")
        keys = dict.fromkeys(chain(likely, self.shelf.completions(start, count, barred)))
        return self.shelf.spelt((key, 0) for key in islice(keys, count))

    def _barred(self) -> set[str]:
        """What may be neither suggested nor completed."""
        return {*self.shelf.rulings.gone, *self.own}

    def _ranked(self) -> Iterator["Suggestion"]:
        if not (self.fit and self.method) or self.item in self.shelf.rulings.items:
            return iter(())
        moment = self.moment(self.fit.snapshot)
        return self.offerable(self.fit.suggester.ranked(self.method, moment))

    def offerable(self, ranked: Iterable["Suggestion"]) -> Iterator["Suggestion"]:
        """Each once, and none that is barred."""
        barred = self._barred()
        for one in ranked:
            if one.key not in barred and _can_be_added(one.key):
                barred.add(one.key)
                yield one

    def moment(self, fit: Snapshot) -> "Moment":
        from seeding.recommend.live import Moment

        theirs = fit.dataset_id, self.member
        latest = select(Application, _ADDED_SINCE, *theirs, fit.summary["newest"])
        return Moment(
            member=self.member,
            item=self.item,
            time=int(timezone.now().timestamp()),
            item_tags=self.shelf.tags_on(self.item),
            typed=self.own,
            added=[
                (one.item, self.shelf.rulings.kept(one.key), int(one.time.timestamp()))
                for one in reversed(latest)
            ],
            removed=fetch(_REMOVED, *theirs, fit.created_at, *theirs),
        )

    def record(
        self, found: Mapping[str, Sequence["Suggestion"]], channel: str, method: str, split: str
    ) -> None:
        """`found` is by field."""
        where = {"dataset_id": self.shelf.dataset_id, "member": self.member, "item": self.item}
        # Read first, so that a reload waits for no writer.
        before = set(fetch(_SHOWN, *where.values(), split))
        shared = where | {"method": method, "split": split, "channel": channel}
        rows = [
            Showing(
                key=key, field=field, basis=basis, place=place, tags_before=len(self.own), **shared
            )
            for field, some in found.items()
            for place, (key, basis) in enumerate(some, 1)
            if (field, key) not in before
        ]
        Showing.objects.bulk_create(rows, ignore_conflicts=True)


def _can_be_added(key: str) -> bool:
    """An import may hold tags that the site would refuse."""
    try:
        return bool(checked_tag(key))
    except InputError:
        return False
