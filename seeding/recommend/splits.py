"""Holding posts back to test on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs, starts_of
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries, queries_for

HELD_SHARE = 0.2  # of the items, where there are no members
_AT_ONCE = 4096  # test posts, which bounds the memory that their scores take


@dataclass(frozen=True, eq=False)
class Split:
    """Fit on `training`, ask `queries`, and score the lists against `test`."""

    training: Posts
    test: Posts  # only the tags that are to be predicted
    typed: sparse.csr_array | None = None

    @cached_property
    def queries(self) -> Queries:
        return queries_for(self.test, self.training, self.typed)

    def select(self, which: NDArray[np.intp]) -> "Split":
        """With only these test posts."""
        typed = None if self.typed is None else self.typed[which]
        return Split(self.training, self.test.select(which), typed)

    def batches(self) -> Iterator[tuple[float, "Split"]]:
        """Each with the share of the test posts that came before it."""
        count = len(self.test)
        for first in range(0, count, _AT_ONCE):
            yield first / count, self.select(np.arange(first, min(first + _AT_ONCE, count)))


def hold_out(posts: Posts, seed: int = 0) -> tuple[Posts, Posts]:
    """Training and test posts, by whichever rule the data allows."""
    return leave_last_out(posts) if posts.members else leave_items_out(posts, seed)


def leave_last_out(posts: Posts) -> tuple[Posts, Posts]:
    """Training and test posts. Each member with two or more gives their last to the test."""
    member = posts.member
    last = np.diff(member, append=len(posts.members)) != 0
    first = np.diff(member, prepend=NO_MEMBER) != 0
    held = last & ~first & (member != NO_MEMBER)
    return posts.select(~held), posts.select(held)


def leave_items_out(posts: Posts, seed: int = 0) -> tuple[Posts, Posts]:
    """Training and test posts. A random share of the tagged items gives all its posts."""
    items = np.random.default_rng(seed).permutation(np.unique(posts.item))
    held = np.isin(posts.item, items[: round(HELD_SHARE * len(items))])
    return posts.select(~held), posts.select(held)


def half_typed(training: Posts, test: Posts) -> Split:
    """The completion protocol, on the test posts of two or more tags.

    The first half of each, rounded down, has been typed. Training sees neither half.
    """
    test = test.select(test.sizes >= 2)
    given = test.sizes // 2
    place = np.arange(len(test.tag)) - test.starts[test.post] + 1
    typed = place <= given[test.post]
    shape = len(test), len(test.tags)
    return Split(
        training,
        replace(test, starts=starts_of(test.sizes - given), tag=test.tag[~typed]),
        count_pairs(test.post[typed], test.tag[typed], shape, place[typed].astype(np.float64)),
    )


def tied_posts(training: Posts, test: Posts) -> int:
    """Test posts that are no later than their member's last training post, so that only the
    order of the file made them the last."""
    known = test.member != NO_MEMBER
    previous = training.member_starts[test.member[known] + 1] - 1
    return int((training.time[previous] == test.time[known]).sum())
