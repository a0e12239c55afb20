"""Acceptance by method, within each split. Blocked members are left out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet

from experiment.catalogue.models import Dataset
from experiment.community.history import blocked_members
from experiment.community.models import Removal, Showing

if TYPE_CHECKING:
    from seeding.rates import Rate

COUNTS = ("members", "items_shown", "items_accepted", "shown", "accepted", "typed", "removed")
SUMMARY = ["split", "method", *COUNTS]
SUMMARY += [f"{of}_{end}" for of in ("item", "tag") for end in ("rate", "low", "high")]
SHOWINGS = ["member", "item", "key", "method", "split", "basis", "place", "tags_before", "channel"]
SHOWINGS += ["outcome", "removed", "field", "shown_at", "added_at"]


@dataclass(frozen=True)
class Arm:
    method: str
    counts: dict[str, int]
    by_item: "Rate"  # of a member's items with suggestions, those where they accepted any
    by_tag: "Rate"


@dataclass(frozen=True)
class Split:
    name: str
    first: datetime
    last: datetime
    arms: list[Arm]  # the most accepted first

    @property
    def differences(self) -> list[tuple[Arm, Arm, "Rate"]]:
        from seeding.rates import rate_difference

        pairs = combinations(self.arms, 2)
        return [(one, other, rate_difference(one.by_item, other.by_item)) for one, other in pairs]


def _showings(dataset: Dataset) -> QuerySet[Any]:
    same = {name: OuterRef(name) for name in ("dataset", "member", "item", "key")}
    undone = Exists(Removal.objects.filter(time__gte=OuterRef("added_at"), **same))
    rows = Showing.objects.filter(dataset=dataset).exclude(member__in=blocked_members(dataset))
    return rows.annotate(undone=undone)


def splits(dataset: Dataset) -> list[Split]:
    """The latest first."""
    taken = Q(outcome=Showing.Outcome.ACCEPTED)
    by_member = _showings(dataset).values("split", "method", "member")
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in by_member.annotate(
        members=Count("member", distinct=True),
        items_shown=Count("item", distinct=True),
        items_accepted=Count("item", distinct=True, filter=taken),
        shown=Count("id"),
        accepted=Count("id", filter=taken),
        typed=Count("id", filter=Q(outcome=Showing.Outcome.TYPED)),
        removed=Count("id", filter=taken & Q(undone=True)),
        first=Min("shown_at"),
        last=Max("shown_at"),
    ):
        found[row["split"]].append(row)
    made = [
        Split(name, min(r["first"] for r in rows), max(r["last"] for r in rows), _arms(rows))
        for name, rows in found.items()
    ]
    return sorted(made, key=lambda split: split.last, reverse=True)


def _arms(rows: list[dict[str, Any]]) -> list[Arm]:
    from seeding.rates import clustered_rate

    arms = []
    for method in {row["method"] for row in rows}:
        own = {name: [row[name] for row in rows if row["method"] == method] for name in COUNTS}
        by_item = clustered_rate(own["items_accepted"], own["items_shown"])
        by_tag = clustered_rate(own["accepted"], own["shown"])
        arms.append(Arm(method, {name: sum(own[name]) for name in COUNTS}, by_item, by_tag))
    return sorted(arms, key=lambda arm: (-arm.by_item.value, arm.method))


def summary_rows(dataset: Dataset) -> Iterator[list[object]]:
    for split in splits(dataset):
        for arm in split.arms:
            rates = [
                (one.value, *(one.interval or (None, None))) for one in (arm.by_item, arm.by_tag)
            ]
            yield [split.name, arm.method, *arm.counts.values(), *rates[0], *rates[1]]


def showing_rows(dataset: Dataset, with_ids: bool) -> Iterator[list[object]]:
    """Suggestions mirror a member's history, so without `with_ids` members are only numbered."""
    numbers: dict[str, int] = {}
    fields = ["undone" if name == "removed" else name for name in SHOWINGS]
    for member, *rest, shown, added in (
        _showings(dataset).order_by("id").values_list(*fields).iterator()
    ):
        who = member if with_ids else numbers.setdefault(member, len(numbers) + 1)
        yield [
            who,
            *rest,
            *(time and time.isoformat(timespec="seconds") for time in (shown, added)),
        ]
