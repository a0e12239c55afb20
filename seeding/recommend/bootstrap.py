"""Methods' mean scores on the same test posts, with paired bootstrap intervals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seeding.recommend.base import LIST_LENGTH
from seeding.recommend.measures import Hits

MEASURES = ("ndcg", "f1", "mrr", "map")
RESAMPLES = 2000
_AT_ONCE = 50
_F1_LENGTH = 5


def ranked(hits: Mapping[str, Hits], seed: int = 0) -> list[dict[str, Any]]:
    """A row for each method, the highest nDCG first. Differences are from that one.

    Every method is scored on the same resamples, so what makes a post hard for all of them
    cancels out of a difference. A single post gives no interval.
    """
    by_post = np.stack([_by_post(own) for own in hits.values()], axis=1)
    means = _measures(by_post.mean(axis=0))
    draws = _measures(_resampled_means(by_post, np.random.default_rng(seed)))
    names, lengths = list(hits), range(1, LIST_LENGTH + 1)
    order = np.argsort(-means[:, 0], kind="stable")

    def intervals(values: NDArray[np.float64]) -> dict[str, list[float] | None]:
        if len(by_post) < 2:
            return dict.fromkeys(MEASURES)
        ends = np.quantile(values, [0.025, 0.975], axis=0).T.tolist()
        return dict(zip(MEASURES, ends, strict=True))

    return [
        {
            "method": names[at],
            **dict(zip(MEASURES, means[at].tolist(), strict=True)),
            "intervals": intervals(draws[:, at]),
            "differences": dict(zip(MEASURES, (means[at] - means[order[0]]).tolist(), strict=True)),
            "difference_intervals": intervals(draws[:, at] - draws[:, order[0]]),
            "precision": [float(hits[names[at]].precision(k).mean()) for k in lengths],
            "recall": [float(hits[names[at]].recall(k).mean()) for k in lengths],
        }
        for at in order
    ]


def ndcg_lead(first: Hits, second: Hits, seed: int = 0) -> tuple[float, list[float] | None]:
    """The first's nDCG less the second's, and its interval."""
    _, behind = ranked({"first": first, "second": second}, seed)
    sign = 1 if behind["method"] == "first" else -1
    ends = behind["difference_intervals"]["ndcg"]
    # Adding zero turns -0.0 into 0.0.
    return sign * behind["differences"]["ndcg"] + 0, ends and sorted(sign * end + 0 for end in ends)


def _by_post(hits: Hits) -> NDArray[np.float64]:
    at_five = hits.precision(_F1_LENGTH), hits.recall(_F1_LENGTH)
    return np.column_stack(
        [hits.ndcg(), *at_five, hits.reciprocal_rank(), hits.average_precision()]
    )


def _measures(means: NDArray[np.float64]) -> NDArray[np.float64]:
    """F1 comes from the mean precision and the mean recall, and is not the mean of posts' F1."""
    ndcg, precision, recall, mrr, average_precision = np.moveaxis(means, -1, 0)
    both = precision + recall
    f1 = 2 * precision * recall / np.where(both > 0, both, 1)
    return np.stack([ndcg, f1, mrr, average_precision], axis=-1)


def _resampled_means(by_post: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
    count, means = len(by_post), []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = rng.integers(count, size=(_AT_ONCE, count))
        weights = np.array([np.bincount(row, minlength=count) for row in drawn]) / count
        means.append(np.tensordot(weights, by_post, axes=1))
    return np.concatenate(means)
