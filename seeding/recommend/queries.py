"""What a recommender is asked: members about to tag items."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import count_pairs, greatest_of_pairs, rows_at, spans, starts_of
from seeding.recommend.posts import Posts

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Queries:
    """Each carries its member's posts and its item's tags, which on a live site are newer than
    the fit. A method reads them from here, and only what others did from the fitted posts."""

    member: NDArray[np.int32]  # UNKNOWN for one who is not in the vocabulary
    item: NDArray[np.int32]  # likewise
    time: NDArray[np.int64]
    history: Posts  # the members' own posts, oldest first; their `item` may be UNKNOWN
    history_starts: NDArray[np.int64]  # query q has those from [q] up to [q + 1]
    item_tags: sparse.csr_array  # n_r(t), by query and tag
    typed: sparse.csr_array  # the tags entered so far, each holding its place, from 1

    def __len__(self) -> int:
        return len(self.member)

    @property
    def shape(self) -> tuple[int, int]:
        """That of the scores."""
        return len(self), len(self.history.tags)

    @cached_property
    def history_query(self) -> NDArray[np.intp]:
        """The query of each post in `history`."""
        return np.repeat(np.arange(len(self)), np.diff(self.history_starts))

    @cached_property
    def member_tags(self) -> sparse.csr_array:
        """n_u(t), by query and tag."""
        return self.summed_over_history(np.ones(len(self.history)))

    @cached_property
    def posts_ago(self) -> NDArray[np.intp]:
        """For each post in `history`: 1 if it is the member's latest, 2 if the one before, ..."""
        return self.history_starts[1:][self.history_query] - np.arange(len(self.history))

    def between(self, first: int, end: int) -> "Queries":
        if first == 0 and end >= len(self):
            return self
        starts = self.history_starts[first : end + 1]
        return replace(
            self,
            member=self.member[first:end],
            item=self.item[first:end],
            time=self.time[first:end],
            history=self.history.select(np.arange(starts[0], starts[-1])),
            history_starts=starts - starts[0],
            item_tags=self.item_tags[first:end],
            typed=self.typed[first:end],
        )

    def summed_over_history(self, weights: NDArray[np.floating]) -> sparse.csr_array:
        """By query and tag, the sum of the weights of the member's posts that carry the tag."""
        post = self.history.post
        return count_pairs(self.history_query[post], self.history.tag, self.shape, weights[post])

    def greatest_over_history(self, values: NDArray[np.floating]) -> sparse.csr_array:
        """By query and tag, the greatest of the values, given for each entry of `history.tag`."""
        query = self.history_query[self.history.post]
        return greatest_of_pairs(query, self.history.tag, self.shape, values)


def queries_for(asked: Posts, known: Posts, typed: sparse.csr_array | None = None) -> Queries:
    """The member, item and time of each post `asked`, with what is `known` of them."""
    first = known.member_starts[asked.member]
    sizes = np.where(asked.member >= 0, known.member_starts[asked.member + 1] - first, 0)
    nothing = count_pairs(asked.item[:0], asked.tag[:0], (len(asked), len(known.tags)))
    return Queries(
        member=asked.member,
        item=asked.item,
        time=asked.time,
        history=known.select(spans(first, sizes)),
        history_starts=starts_of(sizes),
        item_tags=rows_at(known.item_tags, asked.item),
        typed=nothing if typed is None else typed,
    )
