"""How often each tag is seen, sought and voted on."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.event_log import KINDS
from seeding.folksonomy import Folksonomy, positions
from seeding.provenance import Provenance

COUNTS = ("views", "clicks", "searches", "ups", "downs")
ESTIMATED_USAGE = Provenance(
    "estimated",
    "Usage is estimated from popularity and tagging, not logged. Opportunity Gap then ranks by "
    "low exposure, so it, Hybrid and Personalized are proxies for the paper's strategies.",
)


@dataclass(frozen=True, eq=False)
class Usage:
    """Totals for each of a folksonomy's tags, in its order."""

    views: NDArray[np.float64]
    clicks: NDArray[np.float64]
    searches: NDArray[np.float64]
    ups: NDArray[np.float64]
    downs: NDArray[np.float64]
    provenance: Provenance = field(default_factory=Provenance)


def total_usage(counts: pd.DataFrame, folksonomy: Folksonomy) -> Usage:
    """Sum rows of `key`, `kind` and `count`, leaving out tags that nobody applied."""
    tag, kind = positions(counts["key"], folksonomy.keys), positions(counts["kind"], KINDS)
    known, totals = tag >= 0, np.zeros((len(KINDS), len(folksonomy.tags)))
    np.add.at(totals, (kind[known], tag[known]), counts["count"].to_numpy(np.float64)[known])
    return Usage(*totals)


def estimate_usage(folksonomy: Folksonomy, popularity: NDArray[np.float64]) -> Usage:
    """A stand-in for data without logs. It shows exposure, and says almost nothing of demand."""
    # Without members, each application is the best guess at one person.
    people = folksonomy.tag_members if folksonomy.members else folksonomy.tag_applications
    nothing = np.zeros(len(folksonomy.tags))
    return Usage(
        views=folksonomy.pair_counts.astype(bool) @ popularity,
        clicks=1 + people.astype(np.float64),
        searches=nothing,
        ups=nothing,
        downs=nothing,
        provenance=ESTIMATED_USAGE,
    )
