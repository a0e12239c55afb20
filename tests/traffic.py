"""A simulated community's use of tags around a study, with an effect of known size."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from seeding.analysis.before_after import SETTLING

OPENED, PUBLISHED = date(2013, 5, 1), date(2013, 7, 15)
_FIRST, _WEEKS = OPENED - timedelta(weeks=26), 48
LAST = _FIRST + timedelta(weeks=_WEEKS)
_PER_VIEW = {"view": 1, "click": 0.1, "search": 0.05, "application": 0.03}


def simulate_traffic(
    rng: np.random.Generator,
    effect: float = 0,
    seeded: int = 60,
    tags: int = 1000,
    rare: bool = True,
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Events, the seeded tags and the others. Seeding raises all use of a tag by `effect`.

    Popularity is long-tailed, every tag's wanders from week to week, the site grows, and the rarer
    a tag, the faster it grows. If `rare`, seeds come from the third least seen before the study,
    as Opportunity Gap's do; otherwise from all tags.
    """
    level = rng.normal(0, 1.3, (tags, 1))
    wander = rng.normal(0, 0.06, (tags, _WEEKS)).cumsum(axis=1)
    fashion = rng.normal(0, 0.3, (tags, _WEEKS))
    drift = (0.3 - 0.25 * level) * np.linspace(0, 1, _WEEKS)
    views = np.repeat(2 * np.exp(level + wander + fashion + drift), 7, axis=1)
    days = np.datetime64(_FIRST) + np.arange(views.shape[1])
    earlier = days < np.datetime64(OPENED)
    counts = {"view": rng.poisson(views)}
    pool = counts["view"][:, earlier].sum(axis=1).argsort()[: tags // 3 if rare else tags]
    chosen = np.isin(np.arange(tags), rng.choice(pool, seeded, replace=False))
    lifted = chosen[:, None] & (days >= np.datetime64(PUBLISHED + SETTLING))
    views[lifted] *= 1 + effect
    counts["view"][lifted] = rng.poisson(views[lifted])
    counts |= {kind: rng.poisson(views * share) for kind, share in _PER_VIEW.items() if share < 1}

    cube, keys = np.array(list(counts.values())), np.array([f"tag {n}" for n in range(tags)])
    kind, tag, day = cube.nonzero()
    events = {
        "day": days[day],
        "key": pd.Categorical.from_codes(tag, pd.Index(keys)),
        "kind": pd.Categorical.from_codes(kind, pd.Index(counts)),
        "member": pd.Categorical([""]).repeat(len(day)),
        "prompted": False,
        "count": cube[kind, tag, day],
    }
    return pd.DataFrame(events), keys[chosen].tolist(), keys[~chosen].tolist()
