"""What makes a member use a tag again (after Kowald and Lex 2016).

A chance is one tag from a member's earlier posts. It is taken if their last post has that tag.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.matrices import blocks
from seeding.recommend.base import Need, lacking
from seeding.recommend.habits.curves import Floats, Logistic, compare_curves, logistic
from seeding.recommend.methods.activation import association, tag_similarity
from seeding.recommend.posts import Posts
from seeding.recommend.queries import Queries, queries_for
from seeding.recommend.splits import leave_last_out

_DAY = 86_400
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Chances:
    member: NDArray[np.integer]
    reused: NDArray[np.bool_]
    frequency: Floats  # the member's earlier posts with the tag
    recency: Floats  # days since the latest of them
    context: Floats  # ACT-R's association with the item's tags


def chances_of(posts: Posts) -> Chances:
    if time_grain(posts) == "month":
        # A stray exact date beside a rounded one would give an age that never was.
        months = _nearest_days(posts).astype("datetime64[M]")
        posts = replace(posts, time=months.astype("datetime64[s]").astype(np.int64))
    earlier, last = leave_last_out(posts)
    queries = queries_for(last, earlier)
    history, width = queries.history, len(posts.tags)
    pairs = queries.history_query[history.post] * width + history.tag
    uses = pd.Series(history.time[history.post]).groupby(pairs).agg(["size", "max"])
    keys = uses.index.to_numpy()
    query, tag = np.divmod(keys, width)
    return Chances(
        member=query,
        reused=np.isin(keys, last.post * width + last.tag),
        frequency=uses["size"].to_numpy(np.float64),
        recency=(last.time[query] - uses["max"].to_numpy()) / _DAY,
        context=_context(earlier, queries, query, tag),
    )


def _context(
    earlier: Posts, queries: Queries, query: NDArray[np.int64], tag: NDArray[np.int64]
) -> Floats:
    """A few queries at a time, since an item's tags can lead to nearly every other."""
    similarity, found = tag_similarity(earlier), np.zeros(len(tag))
    for block in blocks(*queries.shape):
        inside = slice(*np.searchsorted(query, [block.start, block.stop]))
        table = association(queries.item_tags[block], similarity, queries.member_tags[block])
        found[inside] = table[query[inside] - block.start, tag[inside]]
    return found


def time_grain(posts: Posts) -> str | None:
    """The unit that times were rounded to, in whatever time zone: "month", "day" or "second"."""
    if Need.TIMES in lacking(posts):
        return None
    # Two times of day, for summer and winter.
    if np.sort(np.bincount(posts.time % _DAY))[-2:].sum() < _NEARLY_ALL * len(posts):
        return "second"
    nearest = _nearest_days(posts)
    firsts = nearest == nearest.astype("datetime64[M]")
    return "month" if firsts.mean() >= _NEARLY_ALL else "day"


def _nearest_days(posts: Posts) -> NDArray[np.datetime64]:
    return (posts.time + _DAY // 2).astype("datetime64[s]").astype("datetime64[D]")


def reuse_evidence(posts: Posts) -> dict[str, Any]:
    chances = chances_of(posts)
    reused, member = chances.reused, chances.member
    values = {name: getattr(chances, name) for name in ("frequency", "recency", "context")}
    factors = {name: compare_curves(each, reused, member) for name, each in values.items()}
    fitted = [name for name in values if factors[name]["fits"]]
    joint = _all_at_once([values[name] for name in fitted], chances)
    for column, name in enumerate(fitted):
        factors[name]["fits"]["adjusted"] = joint and joint.slope(column)
    return {
        "members": len(np.unique(member)),
        "chances": len(reused),
        "reuses": int(reused.sum()),
        "grain": time_grain(posts),
        "factors": factors,
    }


def _all_at_once(factors: list[Floats], chances: Chances) -> Logistic | None:
    """Frequent tags are also recent, and a member with many tags reuses each one less. So fit
    all factors and the size of the member's vocabulary, with a level for each factor's zeros."""
    kept = np.ones(len(chances.reused), bool)
    for values in factors:
        # Zeros that all ended alike would take an infinite level, and say nothing of the slopes.
        if len(np.unique(chances.reused[values <= 0])) == 1:
            kept &= values > 0
    logarithms = [np.log(np.where(values > 0, values, 1))[kept] for values in factors]
    others = [(values[kept] <= 0) * 1.0 for values in factors]
    others.append(np.log(np.bincount(chances.member)[chances.member[kept]]))
    varying = [column for column in others if len(np.unique(column)) > 1]
    return logistic(logarithms + varying, chances.reused[kept], chances.member[kept])
