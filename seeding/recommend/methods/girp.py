"""GIRPTM (Zhang, Tang and Tang): how a member's use of a tag is spread over their posts."""

import numpy as np
from scipy import sparse

from seeding.matrices import shares, with_values
from seeding.recommend.base import Need, Recommender
from seeding.recommend.queries import Queries


def girp(queries: Queries) -> sparse.csr_array:
    """share * a * b ** -a, for a and b the logarithms of 1 + posts since first and last use."""
    distance = np.log1p(queries.posts_ago)[queries.history.post]
    first = queries.greatest_over_history(distance).data
    last = -queries.greatest_over_history(-distance).data
    used = shares(queries.member_tags)
    return with_values(used, used.data * first * last**-first)


class Girptm(Recommender):
    name, title = "girptm", "GIRPTM"
    summary = "The member's long-standing and recent tags, mixed with the item's most used."
    needs = (Need.MEMBERS, Need.TIMES)

    def scores(self, queries: Queries) -> sparse.csr_array:
        return girp(queries) + shares(queries.item_tags)
