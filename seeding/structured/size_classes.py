"""Vote against sum, in the paper's four classes of how many tags an item has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seeding.progress import Progress, silent
from seeding.recommend.bootstrap import ndcg_lead
from seeding.recommend.measures import Hits, hits_of
from seeding.recommend.methods.vote_and_sum import Sum, SumPlus, Vote, VotePlus
from seeding.recommend.posts import Posts
from seeding.recommend.splits import half_typed, hold_out

FEWEST_TAGS = (1, 2, 4, 7)  # in each class
METHODS = (Vote, Sum, VotePlus, SumPlus)
# Each difference is the first's score minus the second's.
PAIRS = ((Sum, Vote), (SumPlus, VotePlus), (VotePlus, Vote), (SumPlus, Sum))


def class_counts(sizes: NDArray[np.integer]) -> list[int]:
    return np.histogram(sizes, [*FEWEST_TAGS, np.inf])[0].tolist()


def compare_in_classes(
    posts: Posts, seed: int = 0, progress: Progress = silent
) -> list[dict[str, Any]]:
    """A row for each class, under the completion protocol. A test post's own size is its class.

    A post of one tag cannot be split into a typed and a hidden part, so class 1 is not scored.
    """
    training, test = hold_out(posts, seed)
    sizes = test.sizes
    rows = [{"held_out": n, "ndcg": {}, "differences": []} for n in class_counts(sizes)]
    classes = np.digitize(sizes[sizes >= 2], FEWEST_TAGS) - 1
    if not len(classes):
        return rows
    split, hits = half_typed(training, test), {}
    for done, method in enumerate(METHODS):
        # On the same posts, unlike in an evaluation, so that each tag's neighbours are found once.
        fitted, lists = method.fit(training, seed), []
        for share, batch in split.batches():
            progress((done + share) / 5, f"Testing {method.title}")
            lists.append(fitted.suggest(batch.queries))
        hits[method.title] = hits_of(np.concatenate(lists), split.test)
    for number in np.unique(classes).tolist():
        progress(0.8 + number / 20, "Comparing vote with sum")
        chosen = classes == number
        own = {title: Hits(one.hit[chosen], one.wanted[chosen]) for title, one in hits.items()}
        rows[number] |= {
            "ndcg": {title: float(one.ndcg().mean()) for title, one in own.items()},
            "differences": [_difference(own, a.title, b.title, seed) for a, b in PAIRS],
        }
    return rows


def _difference(hits: dict[str, Hits], first: str, second: str, seed: int) -> dict[str, Any]:
    value, interval = ndcg_lead(hits[first], hits[second], seed)
    return {"first": first, "second": second, "value": value, "interval": interval}
