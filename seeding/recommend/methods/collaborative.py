"""User-based collaborative filtering."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs, leading, row_of, rows_at, spans
from seeding.recommend.base import Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

NEIGHBOURS = 20


class CollaborativeFiltering(Recommender):
    """Neighbours vote with their post on the item, weighted by the overlap of vocabularies.

    Where no other member has tagged the item, they vote with their latest post, and the member
    is their own nearest neighbour.
    """

    name, title = "cf", "CF"
    summary = "The tags that members with a similar vocabulary gave the item."
    needs = (Need.MEMBERS,)
    batch = 128

    def scores(self, queries: Queries) -> sparse.csr_array:
        posts = self.posts
        used = queries.member_tags.sign()
        own_sizes = np.diff(used.indptr)
        shared = (used @ self._tag_members).toarray()
        on_item = rows_at(self._item_posts, queries.item)
        votes = [(np.empty(0, np.intp), np.empty(0, np.int32), np.empty(0))]
        for query, member in enumerate(queries.member):
            offered, _ = row_of(on_item, query)
            offered, wanted = offered[posts.member[offered] != member], NEIGHBOURS
            if not len(offered) and own_sizes[query]:
                offered, wanted = self._latest[posts.member[self._latest] != member], wanted - 1
                own = queries.history_starts[query + 1 : query + 2] - 1
                votes.append(_votes(query, queries.history, own, np.ones(1)))
            others = posts.member[offered]
            both = shared[query, others]
            similarity = both / (own_sizes[query] + self._vocabulary_sizes[others] - both)
            nearest = leading(similarity, -others, wanted)
            votes.append(_votes(query, posts, offered[nearest], similarity[nearest]))
        asker, tag, weight = map(np.concatenate, zip(*votes, strict=True))
        return count_pairs(asker, tag, queries.shape, weight)

    @cached_property
    def _tag_members(self) -> sparse.csr_array:
        return self.posts.member_tags.sign().T.tocsr()

    @cached_property
    def _vocabulary_sizes(self) -> NDArray[np.integer]:
        return np.diff(self.posts.member_tags.indptr)

    @cached_property
    def _item_posts(self) -> sparse.csr_array:
        posts = self.posts
        signed = np.flatnonzero(posts.member != NO_MEMBER)
        return count_pairs(posts.item[signed], signed, (len(posts.items), len(posts)))

    @cached_property
    def _latest(self) -> NDArray[np.intp]:
        starts = self.posts.member_starts
        return starts[1:][np.diff(starts) > 0] - 1


def _votes(
    query: int, posts: Posts, chosen: NDArray[np.integer], weights: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.float64]]:
    sizes = posts.sizes[chosen]
    tags = posts.tag[spans(posts.starts[chosen], sizes)]
    return np.full(len(tags), query), tags, np.repeat(weights, sizes)
