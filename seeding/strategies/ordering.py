"""From scores to a ranking, for any strategy."""

import numpy as np
from numpy.typing import NDArray

from seeding.strategies import Pick


def best_first(tags: NDArray[np.intp], scores: NDArray[np.float64]) -> list[Pick]:
    """These tags, less those scored NaN. Positions follow tag text, so ties break by text."""
    tags = np.sort(tags[~np.isnan(scores[tags])])
    tags = tags[np.argsort(-scores[tags], kind="stable")]
    return [Pick(*pick) for pick in zip(tags.tolist(), scores[tags].tolist(), strict=True)]
