"""Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme 2010).

    y(u, r, t) = U_u·A_t + R_r·B_t

The model is theirs; `pitf_training` says how its training differs. So that posts newer than the fit
count, each U_u and R_r is stored as two parts: a linear guess from its tag counts, which a query
makes afresh, and the rest. With the counts of the fit, they add up to the trained vector.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import from_rows, shares
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import UNKNOWN, Queries

RIDGE = 1.0


class TensorFactors(Recommender):
    name, title = "pitf", "PITF"
    summary = "Tags ranked by learned factors of how members, and items, go with each tag."
    needs = (Need.MEMBERS,)
    batch = 32

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        from seeding.recommend.methods.pitf_training import factorise

        owners, tags = factorise(posts, rng, progress)
        fitted = {}
        for side, counts, vectors, tag_vectors in zip(
            ("member", "item"),
            (posts.member_tags, posts.item_tags),
            np.vsplit(owners, [len(posts.members)]),
            np.hsplit(tags, 2),
            strict=True,
        ):
            profiles = _profiles(counts, tag_vectors).astype(np.float64)
            gram = profiles.T @ profiles + RIDGE * np.eye(profiles.shape[1])
            guess = np.linalg.solve(gram, profiles.T @ vectors)
            parts = {"tags": tag_vectors, "guess": guess, "rest": vectors - profiles @ guess}
            for part, values in parts.items():
                fitted[f"{side}_{part}"] = np.ascontiguousarray(values, np.float32)
        return fitted

    def scores(self, queries: Queries) -> sparse.csr_array:
        members = self._vectors("member", queries.member, queries.member_tags)
        items = self._vectors("item", queries.item, queries.item_tags)
        y = members @ self.fitted["member_tags"].T + items @ self.fitted["item_tags"].T
        used = np.flatnonzero(self.posts.tag_posts)
        # With nothing to go by, every tag scores zero and none is a candidate.
        candidates = (used if row.any() else used[:0] for row in y)
        rows = ((tags, row[tags]) for tags, row in zip(candidates, y, strict=True))
        return from_rows(rows, queries.shape[1])

    def _vectors(
        self, side: str, owner: NDArray[np.int32], counts: sparse.csr_array
    ) -> NDArray[np.float32]:
        vectors = _profiles(counts, self.fitted[f"{side}_tags"]) @ self.fitted[f"{side}_guess"]
        known = owner != UNKNOWN
        vectors[known] += self.fitted[f"{side}_rest"][owner[known]]
        return vectors


def _profiles(counts: sparse.csr_array, tag_vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each row of counts, the sum of its tags' vectors under weights of unit length."""
    return shares(counts).sqrt().astype(np.float32) @ tag_vectors
