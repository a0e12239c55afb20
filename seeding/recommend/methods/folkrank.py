"""FolkRank (Hotho, Jäschke, Schmitz and Stumme) on the graph of tags, items and members.

Ten steps of w = d M w + (1 - d) p are linear in the preference p, and the query's run starts
where the baseline's does. Their difference is therefore (1 - d) times the sum, for k up to 9, of
(d M) ** k applied to the difference in preference. That has two parts: the half taken evenly from
all members and all items, which is spread once, and the halves given to the query's own.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs, from_rows, packed, rows_at, shares, unpacked
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import UNKNOWN, Queries

DAMPING = 0.7
STEPS = 10


class FolkRank(Recommender):
    name, title = "folkrank", "FolkRank"
    summary = "The tags nearest to the member and the item in the network of all tagging."
    needs = (Need.MEMBERS,)
    batch = 32

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        signed = posts.member != NO_MEMBER
        item_members = count_pairs(
            posts.item[signed],
            posts.member[signed],
            (len(posts.items), len(posts.members)),
            posts.sizes[signed] * 1.0,
        )
        blocks: list[list[Any]] = [
            [None, posts.item_tags.T, posts.member_tags.T],
            [posts.item_tags, None, item_members],
            [posts.member_tags, item_members.T, None],
        ]
        edges = sparse.csr_array(sparse.block_array(blocks))
        # Single precision halves the memory that each step reads, which is what takes the time.
        step = (DAMPING * shares(edges)).T.tocsr().astype(np.float32)
        present = np.diff(edges.indptr) > 0
        tags, *kinds = np.split(present, np.cumsum([len(posts.tags), len(posts.items)]))
        even = np.concatenate([tags * 0.0, *(kind / max(kind.sum(), 1) for kind in kinds)])
        return {
            "background": _spread(step, step[: len(tags)], step @ even),
            **packed("step", step),
            **packed("item_members", item_members),
        }

    def scores(self, queries: Queries) -> sparse.csr_array:
        start = self._first_step(queries).astype(np.float32).T.toarray(order="C")
        weights = _spread(self._step, self._last_step, start).T
        gains = (1 - DAMPING) / 2 * (weights - self.fitted["background"])
        reached = map(np.flatnonzero, weights > 0)
        rows = ((tags, gain[tags]) for tags, gain in zip(reached, gains, strict=True))
        return from_rows(rows, queries.shape[1])

    def _first_step(self, queries: Queries) -> sparse.csr_array:
        """Along the edges that the query itself gives, so that posts since the fit count."""
        history, count = queries.history, len(queries)
        items, members = len(self.posts.items), len(self.posts.members)
        known = history.item != UNKNOWN
        member_items = count_pairs(
            queries.history_query[known],
            history.item[known],
            (count, items),
            history.sizes[known] * 1.0,
        )
        item_members = rows_at(self._item_members, queries.item)
        from_member = [queries.member_tags, member_items, sparse.csr_array((count, members))]
        from_item = [queries.item_tags, sparse.csr_array((count, items)), item_members]
        return DAMPING * (shares(sparse.hstack(from_member)) + shares(sparse.hstack(from_item)))

    @cached_property
    def _step(self) -> sparse.csr_array:
        return unpacked("step", self.fitted)

    @cached_property
    def _last_step(self) -> sparse.csr_array:
        return self._step[: len(self.posts.tags)]

    @cached_property
    def _item_members(self) -> sparse.csr_array:
        return unpacked("item_members", self.fitted)


def _spread(
    step: sparse.csr_array, to_tags: sparse.csr_array, weights: NDArray[np.floating]
) -> NDArray[np.floating]:
    """What the tags receive in all, given the weights by node after the first step."""
    tags = to_tags.shape[0]
    received = weights[:tags].copy()
    for _ in range(2, STEPS - 1):
        weights = step @ weights
        received += weights[:tags]
    return received + to_tags @ weights
