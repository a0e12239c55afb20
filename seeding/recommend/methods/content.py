"""Hashtags from posts with similar text."""

from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import Row, count_pairs, from_rows, rows_at, softmax, with_values
from seeding.progress import Progress
from seeding.recommend.base import Fitted, Need, Recommender
from seeding.recommend.methods.hashtags import individual_and_social_level
from seeding.recommend.methods.similar_texts import TextIndex, index_texts
from seeding.recommend.posts import Posts
from seeding.recommend.queries import UNKNOWN, Queries

CANDIDATES = 50
ACTIVATION_WEIGHT = 0.3

_BINS = 10_000
_SMOOTHING = 0.01
_DAY = 86_400


class SimilarityRank(Recommender):
    name, title = "sr", "SR"
    summary = "The tags of the items with the most similar text."
    needs: ClassVar[tuple[Need, ...]] = (Need.TEXT,)

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        return index_texts(posts)

    def scores(self, queries: Queries) -> sparse.csr_array:
        return softmax(from_rows(map(self._row, queries.item, queries.time), queries.shape[1]))

    def _row(self, item: int, now: int) -> Row:
        """Each tag has the score of the best match that carries it."""
        assert self.posts.texts is not None
        matches, scores = self._index.like("" if item == UNKNOWN else self.posts.texts[item], now)
        carried = rows_at(self.posts.item_tags, matches)
        _, first = np.unique(carried.indices, return_index=True)
        first = np.sort(first)[:CANDIDATES]
        return carried.indices[first], np.repeat(scores, np.diff(carried.indptr))[first]

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(self.fitted)


class TemporalContent(SimilarityRank):
    """After Harvey and Crestani, without their personal and social terms."""

    name, title = "tci", "TCI"
    summary = "The tags of items with similar text, favouring those that anyone has used lately."
    needs = (Need.TEXT, Need.TIMES)

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        moments, moment = np.unique(posts.time, return_inverse=True)
        return {
            **super().learn(posts, rng, progress),
            "fading": np.where(temporal_entropy(posts) < 0.5, 0.2, 0.1),
            "moments": moments,
            # Ordered by tag and then time, so that one search finds a tag's latest earlier use.
            "uses": np.unique(posts.tag.astype(np.int64) * len(moments) + moment[posts.post]),
        }

    def scores(self, queries: Queries) -> sparse.csr_array:
        content = super().scores(queries)
        now = np.repeat(queries.time, np.diff(content.indptr))
        days = self._seconds_unused(content.indices, now) / _DAY
        recency = np.exp(-self.fitted["fading"][content.indices] * days)
        return with_values(content, content.data * (0.5 + recency))

    def _seconds_unused(
        self, tag: NDArray[np.integer], now: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """Infinite for a tag that nobody had used yet."""
        moments, uses = self.fitted["moments"], self.fitted["uses"]
        sought = tag.astype(np.int64) * len(moments) + np.searchsorted(moments, now)
        before = np.searchsorted(uses, sought) - 1
        used, moment = np.divmod(uses[before], len(moments))
        return np.where((before >= 0) & (used == tag), now - moments[moment], np.inf)


class LevelsAndContent(SimilarityRank):
    name, title = "bll-isc", "BLL_I,S,C"
    summary = "The tags of items with similar text, mixed with the member's and their circle's."
    needs = (Need.MEMBERS, Need.TIMES, Need.FOLLOWS, Need.TEXT)

    def scores(self, queries: Queries) -> sparse.csr_array:
        levels = individual_and_social_level(self.posts, queries)
        return ACTIVATION_WEIGHT * levels + (1 - ACTIVATION_WEIGHT) * super().scores(queries)


def temporal_entropy(posts: Posts) -> NDArray[np.float64]:
    """By tag: near 0 if its uses come in a burst, near 1 if they fill the whole period."""
    elapsed = posts.time[posts.post] - posts.time.min()
    uses = count_pairs(posts.tag, elapsed * _BINS // (elapsed.max() + 1), (len(posts.tags), _BINS))
    totals = np.repeat(posts.tag_posts, np.diff(uses.indptr))
    share = (uses.data + _SMOOTHING) / (totals + _SMOOTHING * _BINS)
    return with_values(uses, -share * np.log(share)).sum(axis=1) / np.log(_BINS)
