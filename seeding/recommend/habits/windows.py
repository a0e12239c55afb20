"""The comparison of window sizes that Kim, Lee, Shin and Kim proposed and did not run."""

from typing import Any

import numpy as np

from seeding.progress import Progress, silent
from seeding.recommend.bootstrap import ndcg_lead
from seeding.recommend.habits.order import shuffled
from seeding.recommend.measures import Hits, hits_of
from seeding.recommend.methods.ngrams import Ngram, with_window
from seeding.recommend.posts import Posts
from seeding.recommend.splits import half_typed, hold_out

WINDOWS = (2, 3, 4, 5, 6, 8, 10, 15, 20)
LEAST_TEST_POSTS, MOST_TEST_POSTS = 30, 10_000


def compare_windows(posts: Posts, seed: int = 0, progress: Progress = silent) -> dict[str, Any]:
    """nDCG@10 in completing a post, for each window and lastly the whole post.

    The control answers the same questions from training posts whose tags were shuffled, so it
    differs only in knowing nothing of order.
    """
    rng, split = np.random.default_rng(seed), half_typed(*hold_out(posts, seed))
    held_out = len(split.test)
    if held_out < LEAST_TEST_POSTS:
        return {"held_out": held_out, "test_posts": held_out, "rows": []}
    split = split.select(np.sort(rng.permutation(held_out)[:MOST_TEST_POSTS]))
    control = shuffled(split.training, rng)

    def hits(method: type[Ngram], training: Posts) -> Hits:
        return hits_of(method.fit(training).suggest(split.queries), split.test)

    def lead(first: Hits, second: Hits) -> dict[str, float]:
        value, interval = ndcg_lead(first, second, seed)
        assert interval  # there are enough test posts
        return {"value": value, "low": interval[0], "high": interval[1]}

    progress(0, "Trying the whole post")
    whole, rows = hits(Ngram, split.training), []
    # A window that holds the longest post is the whole post.
    windows = [size for size in WINDOWS if size < split.training.sizes.max()]
    for done, size in enumerate(windows, 1):
        progress(done / (len(windows) + 1), f"Trying a window of {size}")
        own, blind = (hits(with_window(size), each) for each in (split.training, control))
        scores = {"ndcg": float(own.ndcg().mean()), "shuffled": float(blind.ndcg().mean())}
        leads = {"over_whole": lead(own, whole), "over_shuffled": lead(own, blind)}
        rows.append({"window": size} | scores | leads)
    last = {"window": None, "ndcg": float(whole.ndcg().mean())}
    return {"held_out": held_out, "test_posts": len(split.test), "rows": [*rows, last]}
