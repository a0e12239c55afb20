"""Completing a post from tags that were typed near each other (Kim, Lee, Shin and Kim)."""

from functools import cache, cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from seeding.errors import InputError
from seeding.matrices import blocks, count_pairs, strongest
from seeding.recommend.base import Recommender
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

WIDEST_WINDOW = 50
_CANDIDATES = 100


class Ngram(Recommender):
    """A candidate scores one for each post and typed tag that it shares a window with."""

    name, title = "ngram", "N-gram"
    summary = "The tags most often in the same post as those typed so far."
    completes = True
    window: ClassVar[int | None] = None  # the whole post

    @cached_property
    def _factors(self) -> list[sparse.csr_array]:
        """Their product counts the pairs. For whole posts it can be too large to hold."""
        if self.window is None:
            return [self.posts.post_tags.T.tocsr(), self.posts.post_tags]
        return [pairs_within(self.posts, self.window)]

    def scores(self, queries: Queries) -> sparse.csr_array:
        parts = [sparse.csr_array((0, queries.shape[1]))]
        for block in blocks(len(queries), max(self._factors[0].shape)):
            counts = typed = queries.typed[block].sign()
            for factor in self._factors:
                counts = counts @ factor
            parts.append(strongest(counts - counts.multiply(typed), _CANDIDATES))
        return sparse.vstack(parts, format="csr")


class Bigram(Ngram):
    name, title, window = "bigram", "Bigram", 2
    summary = "The tags most often typed next to those typed so far."


class Trigram(Ngram):
    name, title, window = "trigram", "Trigram", 3
    summary = "The tags most often typed within two places of those typed so far."


@cache
def with_window(size: int) -> type[Ngram]:
    if not 2 <= size <= WIDEST_WINDOW:
        raise InputError(
            f"A window holds 2 to {WIDEST_WINDOW} tags. For the whole post, choose ngram."
        )

    class Windowed(Ngram):
        name, title, window = f"ngram-{size}", f"{size}-gram", size
        summary = f"The tags most often in a run of {size} with those typed so far."

    return Windowed


def pairs_within(posts: Posts, window: int) -> sparse.csr_array:
    """By tag and tag, the posts in which the two stand fewer than `window` places apart."""
    shape = len(posts.tags), len(posts.tags)
    pairs = sparse.csr_array(shape)
    for gap in range(1, window):
        first = np.flatnonzero(posts.post[:-gap] == posts.post[gap:])
        pairs = pairs + count_pairs(posts.tag[first], posts.tag[first + gap], shape)
    return (pairs + pairs.T).tocsr()
