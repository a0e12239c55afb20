"""Latent Dirichlet allocation, once with members as the documents and once with items.

    score(t) = Σ_k θ_uk φ_kt (members' topics) + Σ_k θ_rk φ_kt (items' topics)

Unlike in TagRec, the chain is short and its priors stay fixed. θ is inferred from the query's
counts and not kept from the last sweep, so posts newer than the fit count too.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import count_pairs, shares, with_values
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

TOPICS = 1000
SWEEPS = 50
ALPHA = 0.01
ETA = 0.02
ROUNDS = 5  # of inference for a query


class Topics:
    """One side's topics."""

    def __init__(self, counts: sparse.csr_array) -> None:
        self.counts = counts  # n_kt, by tag and topic
        self.phi = with_values(counts, counts.data / counts.sum(axis=0)[counts.indices])

    def chances(self, documents: sparse.csr_array) -> NDArray[np.float64]:
        """Σ_k θ_dk φ_kt, by document and tag."""
        return (self.phi @ self._theta(documents).T).T

    def _theta(self, documents: sparse.csr_array) -> NDArray[np.float64]:
        """By expectation-maximisation, from the way that each tag is split among topics overall.

        The prior's own share is left out, so an empty document adds nothing and a short one little.
        """
        count, topics = documents.shape[0], self.phi.shape[1]
        document, tag = documents.tocoo().coords
        options = self.phi[tag]
        entry, topic = options.tocoo().coords
        cell = document[entry] * topics + topic
        weights = self.counts[tag].data
        for _ in range(ROUNDS):
            split = shares(with_values(options, weights)).data * documents.data[entry]
            tokens = np.bincount(cell, split, count * topics)
            weights = options.data * (tokens[cell] + ALPHA)
        by_topic = tokens.reshape(count, topics)
        return by_topic / (by_topic.sum(axis=1, keepdims=True) + topics * ALPHA)


class TopicModel(Recommender):
    name, title = "lda", "LDA"
    summary = "The leading tags of the topics that the member's and the item's tags belong to."
    needs = (Need.MEMBERS,)
    batch = 32

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        """For each side, three rows: tags, topics and their counts."""
        from seeding.recommend.methods.lda_sampling import chain

        sides = {"members": posts.member_tags, "items": posts.item_tags}
        fitted = {}
        for done, (side, documents) in enumerate(sides.items()):
            samples = chain(documents, TOPICS, ALPHA, ETA, rng)
            for sweep in range(SWEEPS):
                progress((done + sweep / SWEEPS) / len(sides), f"Finding the topics of {side}")
                tag, topic = next(samples)
            counts = count_pairs(tag, topic, (len(posts.tags), TOPICS)).tocoo()
            fitted[side] = np.array([*counts.coords, counts.data], np.int32)
        return fitted

    @cached_property
    def _sides(self) -> list[Topics]:
        shape = len(self.posts.tags), TOPICS
        return [
            Topics(count_pairs(tag, topic, shape, count.astype(np.float64)))
            for tag, topic, count in (self.fitted["members"], self.fitted["items"])
        ]

    def scores(self, queries: Queries) -> sparse.csr_array:
        members, items = self._sides
        chances = members.chances(queries.member_tags) + items.chances(queries.item_tags)
        return sparse.csr_array(chances)
