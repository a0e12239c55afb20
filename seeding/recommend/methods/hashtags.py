"""Hashtags from the member's own past and from those they follow (Kowald, Pujari and Lex)."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import Row, from_rows, row_of, rows_at, shares, spans
from seeding.recommend.base import Need, Recommender
from seeding.recommend.methods.activation import BaseLevel, base_level
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

INDIVIDUAL_DECAY = 1.7
SOCIAL_DECAY = 1.25

_SOCIAL = (Need.MEMBERS, Need.TIMES, Need.FOLLOWS)


def over_social_uses(
    posts: Posts,
    queries: Queries,
    weigh: Callable[[NDArray[np.float64]], NDArray[np.float64]],
    combine: np.ufunc = np.add,
) -> sparse.csr_array:
    """By query and tag, the uses by those whom the member follows, from before the query.

    `weigh` turns ages in seconds into positive weights.
    """
    assert posts.follows is not None
    followed = rows_at(posts.follows, queries.member)

    # One query at a time: a prolific member's posts would otherwise be copied for each follower.
    def rows() -> Iterator[Row]:
        for query, now in enumerate(queries.time):
            members, _ = row_of(followed, query)
            first, end = (posts.starts[posts.member_starts[m]] for m in (members, members + 1))
            uses = spans(first, end - first)
            age = now - posts.time[posts.post[uses]]
            totals = np.zeros(len(posts.tags))
            combine.at(totals, posts.tag[uses[age > 0]], weigh(age[age > 0] * 1.0))
            tags = np.flatnonzero(totals > 0)
            yield tags, totals[tags]

    return from_rows(rows(), len(posts.tags))


def social_level(posts: Posts, queries: Queries) -> sparse.csr_array:
    return shares(over_social_uses(posts, queries, lambda age: age**-SOCIAL_DECAY))


def individual_and_social_level(posts: Posts, queries: Queries) -> sparse.csr_array:
    return shares(base_level(queries, INDIVIDUAL_DECAY)) + social_level(posts, queries)


class MembersRecent(Recommender):
    name, title = "mr-i", "MR_I"
    summary = "The tags that the member used last."
    needs = (Need.MEMBERS, Need.TIMES)

    def scores(self, queries: Queries) -> sparse.csr_array:
        history = queries.history
        place = np.arange(len(history.tag)) - history.starts[history.post]
        # The place in the post adds less than a whole post, so it only breaks ties.
        distance = queries.posts_ago[history.post] + place / history.sizes[history.post]
        return queries.greatest_over_history(1 / distance)


class IndividualLevel(BaseLevel):
    name, title = "bll-i", "BLL_I"
    summary = "The member's frequent and recent tags, fading as fast as hashtags do."
    decay = INDIVIDUAL_DECAY


class SocialPopular(Recommender):
    name, title = "mp-s", "MP_S"
    summary = "The tags used most by those whom the member follows."
    needs = _SOCIAL

    def scores(self, queries: Queries) -> sparse.csr_array:
        return over_social_uses(self.posts, queries, np.ones_like)


class SocialRecent(Recommender):
    name, title = "mr-s", "MR_S"
    summary = "The tags used last by those whom the member follows."
    needs = _SOCIAL

    def scores(self, queries: Queries) -> sparse.csr_array:
        return over_social_uses(self.posts, queries, np.reciprocal, np.maximum)


class SocialLevel(Recommender):
    name, title = "bll-s", "BLL_S"
    summary = "The tags used often and lately by those whom the member follows."
    needs = _SOCIAL

    def scores(self, queries: Queries) -> sparse.csr_array:
        return social_level(self.posts, queries)


class IndividualAndSocialLevel(Recommender):
    name, title = "bll-is", "BLL_I,S"
    summary = "The frequent and recent tags of the member and of those they follow, evenly mixed."
    needs = _SOCIAL

    def scores(self, queries: Queries) -> sparse.csr_array:
        return individual_and_social_level(self.posts, queries)
