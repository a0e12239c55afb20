"""What makes a tag worth seeding (Kumar et al., section 5). Undefined is NaN."""

import numpy as np
from numpy.typing import NDArray

from seeding.information import xlogx
from seeding.usage import Usage

Counts = NDArray[np.integer]


def opportunity_gap(usage: Usage, applications: Counts) -> NDArray[np.float64]:
    """Rated demand over supply."""
    demand = usage.clicks + usage.searches
    defined = (demand > 0) & (usage.views > 0) & (applications > 0)
    rating = (usage.ups + 1) / (usage.ups + usage.downs + 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        # The paper's constant inflates a once-applied tag about a millionfold, which is why
        # candidates need a minimum of applications.
        supply = usage.views * np.log(applications + 1e-6)
        return np.where(defined, rating * np.log(demand) / supply, np.nan)


def potential(ideal: Counts, current: Counts, both: Counts, items: int) -> NDArray[np.float64]:
    """H(ideal | current), from how many of the items are ideal, carry the tag, or both."""
    return _binary_entropy_given(ideal, current, both, items)


def similarity(own: Counts, candidate: Counts, both: Counts, items: int) -> NDArray[np.float64]:
    """I(own; candidate) / H(candidate), from how many of the items have each tag, or both.

    Mutual information is as high for tags that avoid each other; those count as 0.
    """
    f = xlogx(np.arange(items + 1))
    entropy = ((f[items] - f - f[::-1]) / items)[candidate]
    attracted = both.astype(np.int64) * items > own.astype(np.int64) * candidate
    with np.errstate(divide="ignore", invalid="ignore"):
        share = 1 - _binary_entropy_given(candidate, own, both, items) / entropy
    return np.where(attracted, share, 0.0)


def _binary_entropy_given(x: Counts, y: Counts, both: Counts, total: int) -> NDArray[np.float64]:
    f = xlogx(np.arange(total + 1))  # looked up, as there may be millions of pairs of tags
    with_y = f[y] - (f[both] + f[y - both])
    without_y = f[total - y] - (f[x - both] + f[total - y - x + both])
    return (with_y + without_y) / total if total else np.full(len(x), np.nan)
