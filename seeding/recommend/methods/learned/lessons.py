"""Training examples, made by testing on the training posts.

Each round peels off every member's last post and asks about it, knowing only the posts that remain.
So no feature can see its own answer, and each is made just as it is for a real query.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seeding.progress import Progress
from seeding.recommend.methods.learned.cells import Cells, Values, cells_of, places, sums
from seeding.recommend.methods.learned.crowd import Crowd, survey
from seeding.recommend.methods.learned.features import BATCH, Evidence
from seeding.recommend.methods.learned.trees import Table
from seeding.recommend.posts import Posts
from seeding.recommend.splits import Split

LESSONS = 9000  # posts to learn from
# Every round surveys the remaining posts afresh, so a larger data set gets fewer.
FEWEST_ROUNDS, MOST_ROUNDS, SURVEYED_APPLICATIONS = 3, 30, 1_500_000
NEWCOMERS = 0.1  # the chance that a member's only post is peeled, to learn about first posts
TYPING = 0.15  # the chance that a post is asked about with some of its tags typed
# Most candidates are plainly wrong. Those guessed below HARD are sampled, and weigh more for it.
HARD, LEAST_CHANCE = 0.4, 0.08


class Lessons(NamedTuple):
    """By candidate."""

    table: Table
    wanted: NDArray[np.bool_]
    weights: Values


def gather_lessons(posts: Posts, rng: np.random.Generator, progress: Progress) -> list[Lessons]:
    lessons, done = [], 0
    for split in peeled(posts, rng):
        crowd = Crowd(split.training, survey(split.training))
        for first in range(0, len(split.test), BATCH):
            progress(done / LESSONS, "Replaying members' latest posts")
            queries = split.queries.between(first, first + BATCH)
            answers = split.test.select(first + np.arange(len(queries)))
            lessons.append(_lessons(Evidence(crowd, queries), answers, rng))
            done += len(queries)
    return lessons


def peeled(posts: Posts, rng: np.random.Generator) -> Iterator[Split]:
    """The test posts keep their typed tags, which are never candidates."""
    wanted, affordable = LESSONS, SURVEYED_APPLICATIONS // (len(posts.tag) + 1)
    for _ in range(min(max(affordable, FEWEST_ROUNDS), MOST_ROUNDS)):
        counts = np.diff(posts.member_starts)
        giving = (counts > 1) | ((counts == 1) & (rng.random(len(counts)) < NEWCOMERS))
        last = np.sort(rng.permutation(posts.member_starts[1:][giving] - 1)[:wanted])
        if not 0 < len(last) < len(posts):
            return
        asked, posts = posts.select(last), posts.select(np.delete(np.arange(len(posts)), last))
        wanted -= len(asked)
        given = rng.integers(asked.sizes) * (rng.random(len(asked)) < TYPING)
        tags = Cells(asked.post, asked.tag, places(asked.post) + 1.0)
        typed = tags.only(tags.value <= given[asked.post])
        yield Split(posts, asked, typed.matrix((len(asked), len(asked.tags))))


def _lessons(evidence: Evidence, answers: Posts, rng: np.random.Generator) -> Lessons:
    query = evidence.candidates.query
    wanted = evidence.candidates.total(cells_of(answers.post_tags)) > 0
    chance = np.where(wanted, 1, np.clip(evidence.guess / HARD, LEAST_CHANCE, 1))
    # A post with no tag among the candidates says nothing about their order.
    kept = (rng.random(len(query)) < chance) & (sums(query, wanted)[query] > 0)
    # nDCG counts a hit for less in a post of many tags.
    sizes = answers.sizes - np.diff(evidence.queries.typed.indptr)
    ideal = np.cumsum(1 / np.log2(np.arange(sizes.max()) + 2))[sizes - 1]
    return Lessons(evidence.table()[kept], wanted[kept], 1 / (chance * ideal[query])[kept])
