"""Baseline: a random draw of moderately used tags."""

import numpy as np
from numpy.typing import NDArray

from seeding.candidates import Candidates
from seeding.strategies import Pick


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    """The band's tags shuffled, then the less used ones. The score is the applications."""
    folksonomy, protocol, tags = candidates.folksonomy, candidates.protocol, candidates.tags
    applications = folksonomy.tag_applications
    measures = [applications, folksonomy.tag_members] if folksonomy.members else [applications]
    shares = np.array([_cumulative_share(counts)[tags] for counts in measures])
    above_floor = shares.min(axis=0) > protocol.baseline_from
    depth = shares.max(axis=0)
    in_band = tags[above_floor & (depth <= protocol.baseline_to)]
    below = above_floor & (depth > protocol.baseline_to)
    widened = tags[below][np.argsort(depth[below], kind="stable")]
    drawn = np.random.default_rng(seed).permutation(in_band)
    return [
        *(Pick(tag, float(applications[tag])) for tag in drawn.tolist()),
        *(Pick(tag, float(applications[tag]), filled=True) for tag in widened.tolist()),
    ]


def _cumulative_share(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    order = np.argsort(-counts, kind="stable")
    share = np.empty(len(counts))
    share[order] = np.cumsum(counts[order]) / counts.sum()
    return share
