"""How sure a study's gains are."""

import numpy as np
from scipy import sparse

from seeding.information import Additions

RESAMPLES = 2000
_BATCH = 100


def gain_interval(additions: Additions, rng: np.random.Generator) -> tuple[float, float] | None:
    """A 95% bootstrap interval over the groups; None with fewer than two.

    A resample repeats people, which piles votes on their pairs and raises every resampled gain.
    So the resamples give the spread, and the observed gain gives the centre.
    """
    groups = len(additions.sizes)
    if groups < 2:
        return None
    evenly = np.full(groups, 1 / groups)
    gains = np.concatenate(
        [
            additions.gains(sparse.csr_array(rng.multinomial(groups, evenly, size=_BATCH)))
            for _ in range(RESAMPLES // _BATCH)
        ]
    )
    low, high = np.quantile(gains - gains.mean(), [0.025, 0.975]) + additions.gain()
    return float(low), float(high)
