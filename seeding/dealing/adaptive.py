"""Our own strategy: deal the tag and items that promise most gain, given the arm's answers so far.

With f(n) = n log2 n, k applications of tag t to item m raise efficiency by about

    (df(n_tm) - df(n_m) - df(n_t) + k (log2 N + 1 / ln 2 - I)) / N.

The first vote on a pair often loses and the later ones win, so each pair is valued as if it were
filled until it retires. Plain Python, because live pages are dealt here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import log2
from random import Random
from typing import TypeVar

from seeding.protocol import Protocol

# Items weighed afresh for a page. The rest wait in the order that the snapshot gave them.
SHORTLIST = 40
Option = TypeVar("Option")


@dataclass(frozen=True)
class Prospect:
    """What is known of one tag before any answer."""

    applications: int
    items: Sequence[tuple[str, int, float]]  # id, applications, relevance
    keeps_order: bool  # the usual items, most popular first, rather than the best
    going_rate: float  # what any application adds: log2 N + 1 / ln 2 - I


@dataclass(frozen=True)
class Outlook:
    items: list[str]  # not retired, the best first
    promise: float  # a page's expected gain, in bits times N


def outlook(
    prospect: Prospect, applied: Mapping[str, int], added: Mapping[str, int], protocol: Protocol
) -> Outlook:
    """`applied` counts the arm's applications of this tag by item, and `added` those of any tag."""
    full = protocol.retire_above + 1
    live = (entry for entry in prospect.items if applied.get(entry[0], 0) < full)
    options = []
    for item, before, relevance in islice(live, SHORTLIST):
        votes = applied.get(item, 0)
        room = full - votes
        worth = _rise(votes, room) - _rise(before + added.get(item, 0), room)
        options.append((worth, item, room, relevance))
    tag_count = prospect.applications + sum(applied.values())
    # Relevance stands for the chance of a tick: nothing else is known of how people behave.
    if not prospect.keeps_order:
        rate = prospect.going_rate - _rise(tag_count, protocol.items_per_page * full)
        options.sort(key=lambda option: -(option[0] + rate) * option[3])

    page = options[: protocol.items_per_page]
    rate = prospect.going_rate - _rise(tag_count, sum(room for _, _, room, _ in page) or 1)
    promise = sum(chance * (worth + rate) for worth, _, _, chance in page)
    return Outlook([item for _, item, _, _ in options], promise)


def pick(best_first: Sequence[Option], pages_left: int, rng: Random) -> Option:
    """Any of the tags that this person is on course to see.

    So their order is shuffled as in other arms, and a burst of people does not crowd one tag.
    """
    return rng.choice(best_first[:pages_left])


@lru_cache(maxsize=2**16)
def _rise(count: int, more: int) -> float:
    """How much f grows for each of `more` further applications."""
    return ((count + more) * log2(count + more) - count * log2(count or 1)) / more
