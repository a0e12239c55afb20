"""Tags as memories, after ACT-R (Kowald, Lex and others): recalled by practice and by context."""

from functools import cached_property

import numpy as np
from scipy import sparse

from seeding.matrices import packed, shares, unpacked, with_values
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

DECAY = 0.5
# A longer post is a pasted list. Its pairs say nothing, and there could be millions of them.
LONGEST_PAIRED = 500


def base_level(queries: Queries, decay: float = DECAY) -> sparse.csr_array:
    """By query and tag, the sum of (age in seconds + 1) ** -decay over the member's uses.

    A use dated after the query counts as made just now.
    """
    age = np.maximum(queries.time[queries.history_query] - queries.history.time, 0)
    return queries.summed_over_history((age + 1.0) ** -decay)


def tag_similarity(posts: Posts) -> sparse.csr_array:
    """S(t, j): the posts with both tags over those with either. S(t, t) is 1, used or not."""
    posts = posts.select(posts.sizes <= LONGEST_PAIRED)
    both = (posts.post_tags.T @ posts.post_tags).tocsr()
    uses = posts.tag_posts
    either = np.repeat(uses, np.diff(both.indptr)) + uses[both.indices] - both.data
    return with_values(both, both.data / either) + sparse.diags_array((uses == 0) * 1.0)


def association(
    item_tags: sparse.csr_array, similarity: sparse.csr_array, candidates: sparse.csr_array
) -> sparse.csr_array:
    """The mean similarity to the item's tags, weighted by use, where `candidates` has an entry."""
    weights = shares(item_tags)
    if weights.shape[0] == 1:  # as on a page, where a dense row is several times quicker to sum
        summed = weights.data @ similarity[weights.indices]
        return with_values(candidates, summed[candidates.indices])
    wanted = with_values(candidates, np.ones(candidates.nnz))
    return (weights @ similarity).multiply(wanted).sorted_indices()


class BaseLevel(Recommender):
    name, title = "bll", "BLL"
    summary = "The tags that the member has used often and lately, fading as memories do."
    needs = (Need.MEMBERS, Need.TIMES)
    decay = DECAY

    def scores(self, queries: Queries) -> sparse.csr_array:
        return shares(base_level(queries, self.decay))


class BaseLevelInContext(BaseLevel):
    name, title = "bll-ac", "BLL_AC"
    summary = "The member's frequent and recent tags, favouring those that go with the item's."

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        return packed("similarity", tag_similarity(posts))

    @cached_property
    def _similarity(self) -> sparse.csr_array:
        return unpacked("similarity", self.fitted)

    def scores(self, queries: Queries) -> sparse.csr_array:
        base = super().scores(queries)
        return shares(base + association(queries.item_tags, self._similarity, base))


class ActR(BaseLevelInContext):
    name, title = "act-r", "ACT-R"
    summary = "An even mix of the tags that the member is likely to recall and the item's own."

    def scores(self, queries: Queries) -> sparse.csr_array:
        return (super().scores(queries) + shares(queries.item_tags)) / 2
