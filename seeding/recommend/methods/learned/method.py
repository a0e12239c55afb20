"""The recommender: a fixed blend at first, and trees as there comes to be enough to learn from."""

from functools import cached_property

import numpy as np
from scipy import sparse

from seeding.matrices import count_pairs
from seeding.progress import Progress, part_of
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.methods.learned.crowd import Crowd, survey
from seeding.recommend.methods.learned.features import BATCH, Evidence
from seeding.recommend.methods.learned.lessons import gather_lessons
from seeding.recommend.methods.learned.trees import Trees, grow_trees
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

FEWEST_EXAMPLES = 100  # of right candidates, and of wrong ones, for growing trees
EVEN_TRUST = 300  # with so many right candidates, the trees and the blend count alike


class Learned(Recommender):
    name, title = "learned", "Learned"
    summary = (
        "Learns from the data set's own posts how to weigh the member's habits, the item's tags "
        "and related tags."
    )
    needs = (Need.MEMBERS,)
    batch = BATCH

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        lessons = gather_lessons(posts, rng, part_of(progress, 0, 0.5))
        right = sum(np.count_nonzero(some.wanted) for some in lessons)
        wrong = sum(len(some.wanted) for some in lessons) - right
        if min(right, wrong) < FEWEST_EXAMPLES:
            return survey(posts)
        progress(0.5, "Learning which tags members choose")
        table, wanted, weights = map(np.concatenate, zip(*lessons, strict=True))
        trees = grow_trees(table, wanted, weights, seed=int(rng.integers(2**31)))
        return {**survey(posts), **trees, "trust": np.array([right / (right + EVEN_TRUST)])}

    @cached_property
    def _crowd(self) -> Crowd:
        return Crowd(self.posts, self.fitted)

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.fitted)

    def scores(self, queries: Queries) -> sparse.csr_array:
        evidence = Evidence(self._crowd, queries)
        scores = evidence.guess
        if "trust" in self.fitted:
            trust = self.fitted["trust"][0]
            scores = scores ** (1 - trust) * np.exp(trust * self._trees.log_odds(evidence.table()))
        pairs = evidence.candidates
        return count_pairs(pairs.query, pairs.tag, queries.shape, scores)
