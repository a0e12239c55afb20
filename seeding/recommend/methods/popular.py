"""The popularity baselines."""

import numpy as np
from scipy import sparse

from seeding.matrices import count_pairs, leading, softmax
from seeding.recommend.base import Need, Recommender
from seeding.recommend.queries import Queries

_LONGEST_LIST = 100


class MostPopular(Recommender):
    name, title = "mp", "MP"
    summary = "The tags on the most posts, the same for everyone."

    def scores(self, queries: Queries) -> sparse.csr_array:
        uses = self.posts.tag_posts
        used = np.flatnonzero(uses)
        most_typed = np.diff(queries.typed.indptr).max(initial=0)
        top = used[leading(uses[used], used, _LONGEST_LIST + most_typed)]
        query = np.repeat(np.arange(len(queries)), len(top))
        tag = np.tile(top, len(queries))
        return count_pairs(query, tag, queries.shape, uses[tag].astype(np.float64))


class MembersPopular(Recommender):
    name, title = "mp-u", "MP_u"
    summary = "The tags that the member has used most."
    needs = (Need.MEMBERS,)

    def scores(self, queries: Queries) -> sparse.csr_array:
        return queries.member_tags


class ItemsPopular(Recommender):
    name, title = "mp-r", "MP_r"
    summary = "The tags that the item has been given most."

    def scores(self, queries: Queries) -> sparse.csr_array:
        return queries.item_tags


class MixedPopular(Recommender):
    name, title = "mp-ur", "MP_u,r"
    summary = "An even mix of the member's and the item's most used tags."
    needs = (Need.MEMBERS,)

    def scores(self, queries: Queries) -> sparse.csr_array:
        return softmax(queries.member_tags) + softmax(queries.item_tags)
