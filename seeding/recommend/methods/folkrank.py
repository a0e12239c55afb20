"""FolkRank (Hotho, Jäschke, Schmitz and Stumme) on the graph of tags, items and members.

Ten steps of w = d M w + (1 - d) p are linear in the preference p, and the query's run starts
where the baseline's does. Their difference is therefore (1 - d) times the sum, for k up to 9, of
(d M) ** k applied to the difference in preference. That has two parts: the half taken evenly from
all members and all items, and the halves given to the query's own.

Being linear, it can be worked out ahead: the fit tabulates what each node passes on to each tag,
and a query adds up the rows of its member's and its item's neighbours. To stay sparse, the table
leaves out negligible weights, which is our only departure from the formula.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs, packed, rows_at, shares, unpacked, with_values
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import UNKNOWN, Queries

DAMPING = 0.7
STEPS = 10
NEGLIGIBLE = 3e-4  # of a node's weight; docs/method/recommenders.md says what dropping it changes
_NODES_AT_ONCE = 4096


class FolkRank(Recommender):
    name, title = "folkrank", "FolkRank"
    summary = "The tags nearest to the member and the item in the network of all tagging."
    needs = (Need.MEMBERS,)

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
        step = (DAMPING * shares(edges)).astype(np.float32)
        reach = _reach(step, len(posts.tags), progress)
        present = np.diff(edges.indptr) > 0
        tags, *kinds = np.split(present, np.cumsum([len(posts.tags), len(posts.items)]))
        even = np.concatenate([tags * 0.0, *(kind / max(kind.sum(), 1) for kind in kinds)])
        return {
            "background": (even @ step).astype(np.float32) @ reach,
            **packed("reach", reach),
            **packed("item_members", item_members),
        }

    def scores(self, queries: Queries) -> sparse.csr_array:
        weights = self._from_nodes(self._first_step(queries))
        gains = weights.data - self.fitted["background"][weights.indices]
        return with_values(weights, (1 - DAMPING) / 2 * gains)

    def _from_nodes(self, start: sparse.csr_array) -> sparse.csr_array:
        # With other types on either side, SciPy would convert the whole table for each query.
        index = self._reach.indices.dtype
        places = start.indices.astype(index), start.indptr.astype(index)
        return sparse.csr_array((start.data.astype(np.float32), *places), start.shape) @ self._reach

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
    def _reach(self) -> sparse.csr_array:
        return unpacked("reach", self.fitted)

    @cached_property
    def _item_members(self) -> sparse.csr_array:
        return unpacked("item_members", self.fitted)


def _reach(step: sparse.csr_array, tags: int, progress: Progress) -> sparse.csr_array:
    """By node and tag, what the tag receives in all from the node's weight after the first step."""
    nodes, rounds = step.shape[0], STEPS - 2
    reach = itself = sparse.eye_array(nodes, tags, dtype=np.float32, format="csr")
    for done in range(rounds):
        progress(done / rounds, "Following the links of members, items and tags")
        # Each later round damps an error once more, so an early one may leave out more.
        least = NEGLIGIBLE / DAMPING ** (rounds - 1 - done)
        parts = []
        for first in range(0, nodes, _NODES_AT_ONCE):
            passed = step[first : first + _NODES_AT_ONCE] @ reach
            passed.data *= passed.data >= least
            passed.eliminate_zeros()
            parts.append(passed)
        reach = itself + sparse.vstack(parts, format="csr")
    return reach
