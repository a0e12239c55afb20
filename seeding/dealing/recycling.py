"""Which tag and items a page offers. Real and simulated studies both deal their pages here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import Random

from seeding.protocol import Protocol


@dataclass(frozen=True)
class Stock:
    """One tag's items within one condition."""

    items: Sequence[str]  # offerable, most popular first
    applied: Mapping[str, int] = field(default_factory=dict)
    held: Mapping[str, int] = field(default_factory=dict)  # places on pages still open


def offer(stock: Stock, protocol: Protocol) -> list[str]:
    """The most popular items not yet retired, those with every place held coming last."""
    free: list[str] = []
    crowded: dict[str, int] = {}
    for item in stock.items:
        applied = stock.applied.get(item, 0)
        if applied > protocol.retire_above:
            continue
        claimed = applied + stock.held.get(item, 0)
        if claimed > protocol.retire_above:
            crowded[item] = claimed
            continue
        free.append(item)
        if len(free) == protocol.items_per_page:
            break
    return [*free, *sorted(crowded, key=crowded.__getitem__)][: protocol.items_per_page]


def deal(
    planned: str, reserves: Iterable[str], stock_of: Callable[[str], Stock], protocol: Protocol
) -> tuple[str, list[str]] | None:
    """The planned tag with its items or, if it has run out, the first reserve that has not."""
    for tag in chain([planned], reserves if protocol.replace_spent_tags else []):
        if items := offer(stock_of(tag), protocol):
            return tag, items
    return None


def plan_pages(ranking: Sequence[str], protocol: Protocol, rng: Random) -> list[str]:
    """One participant's seed tags, in an order of their own."""
    seed_set = ranking[: protocol.tags_per_participant]
    return rng.sample(seed_set, len(seed_set))


def capacity(offerable: int, protocol: Protocol) -> int:
    """How many applications a tag can take before all its items have retired."""
    return offerable * (protocol.retire_above + 1)


def is_spent(stock: Stock, protocol: Protocol) -> bool:
    return all(stock.applied.get(item, 0) > protocol.retire_above for item in stock.items)
