"""The one interface of every recommender."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.errors import InputError
from seeding.matrices import leading, row_of
from seeding.progress import Progress, silent
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries

LIST_LENGTH = 10
NO_TAG = -1

# What fitting yields: plain arrays, so that a job can store them and any server can open them.
Fitted = Mapping[str, NDArray[Any]]


class Need(Enum):
    MEMBERS = "members"
    TIMES = "times"
    FOLLOWS = "follows"
    TEXT = "text"


def lacking(posts: Posts) -> set[Need]:
    present = {
        Need.MEMBERS: bool(posts.members),
        Need.TIMES: bool(posts.time.any()),
        Need.FOLLOWS: posts.follows is not None,
        Need.TEXT: posts.texts is not None,
    }
    return {need for need, there in present.items() if not there}


class Recommender(ABC):
    name: ClassVar[str]
    title: ClassVar[str]  # as the papers write it
    summary: ClassVar[str]  # a sentence for researchers
    needs: ClassVar[tuple[Need, ...]] = ()
    # Whether it works from the tags typed so far, and so is tested on half a post.
    completes: ClassVar[bool] = False
    # How many queries `scores` is given at once, which bounds its memory.
    batch: ClassVar[int] = 256

    def __init__(self, posts: Posts, fitted: Fitted) -> None:
        self.posts = posts
        self.fitted = fitted

    @classmethod
    def learn(cls, posts: Posts, rng: np.random.Generator, progress: Progress) -> Fitted:
        """Whatever is too slow to work out each time that a server opens the posts."""
        return {}

    @abstractmethod
    def scores(self, queries: Queries) -> sparse.csr_array:
        """By query and tag. The stored entries are the candidates."""

    @classmethod
    def objection(cls, posts: Posts) -> str | None:
        missing = [need.value for need in cls.needs if need in lacking(posts)]
        if not missing:
            return None
        return f"{cls.name} needs {' and '.join(missing)}, which this data set lacks."

    @classmethod
    def fit(cls, posts: Posts, seed: int = 0, progress: Progress = silent) -> Self:
        if objection := cls.objection(posts):
            raise InputError(objection)
        return cls(posts, cls.learn(posts, np.random.default_rng(seed), progress))

    def suggest(self, queries: Queries, length: int = LIST_LENGTH) -> NDArray[np.int32]:
        """A row of tags for each query, best first, filled up with NO_TAG. None was typed."""
        lists = np.full((len(queries), length), NO_TAG, np.int32)
        for first in range(0, len(queries), self.batch):
            some = queries.between(first, first + self.batch)
            lists[first : first + len(some)] = best_tags(self.scores(some), some.typed, length)
        return lists


def best_tags(
    scores: sparse.csr_array, left_out: sparse.csr_array, length: int
) -> NDArray[np.int32]:
    """Ties go to the tag that comes first in the vocabulary, which is ordered by text."""
    lists = np.full((scores.shape[0], length), NO_TAG, np.int32)
    for query, listed in enumerate(lists):
        tags, values = row_of(scores, query)
        barred, _ = row_of(left_out, query)
        best = tags[leading(values, tags, length + len(barred))]
        if len(barred):
            best = best[~np.isin(best, barred)][:length]
        listed[: len(best)] = best
    return lists
