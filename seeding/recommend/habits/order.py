"""Whether the tags of a post stand in the order in which they were typed.

No file can prove that they do, but sorting leaves marks.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from seeding.recommend.posts import Posts

_LEAST_PAIRS = 30
_SORTED = 0.95  # short of 1, as another program collates accents and punctuation differently
_BY_USE = 0.9  # a site sorts by the counts of the day, which have moved since
_MOSTLY = 0.8


def order_of(posts: Posts) -> dict[str, Any]:
    """Shares of neighbouring tags, each a half where order is random, and the kind they imply.

    `agreement` is how often two members put the same two tags the same way round. It exposes
    sorting by any key, such as an id, that the data no longer holds.
    """
    first = np.flatnonzero(posts.post[:-1] == posts.post[1:])
    before, after = posts.tag[first].astype(np.int64), posts.tag[first + 1].astype(np.int64)
    ascending = before < after
    more_used = np.sign(posts.tag_posts[before] - posts.tag_posts[after])
    pairs = pd.DataFrame(
        {
            "pair": np.minimum(before, after) * len(posts.tags) + np.maximum(before, after),
            "by": (posts.member if posts.members else posts.item)[posts.post[first]],
            "ascending": ascending,
        }
    )
    # A member who pastes the same list counts once.
    ways = pairs.drop_duplicates(["pair", "by"]).groupby("pair")["ascending"].agg(["sum", "size"])
    up, count = ways[ways["size"] > 1].to_numpy().T
    agreeing = 1 - 2 * up * (count - up) / (count * (count - 1))
    alphabetical, popular, agreement = (
        float(each.mean()) if len(each) >= _LEAST_PAIRS else None
        for each in (ascending, more_used[more_used != 0] > 0, agreeing)
    )
    if alphabetical is not None and max(alphabetical, 1 - alphabetical) >= _SORTED:
        kind = "alphabetical"
    elif popular is not None and popular >= _BY_USE:
        kind = "popularity"
    elif agreement is not None and agreement >= _SORTED:
        kind = "fixed"
    elif not posts.members:
        kind = "pooled"
    elif agreement is None:
        kind = "unknown"
    elif agreement >= _MOSTLY:
        kind = "mostly fixed"
    elif agreement - 0.5 <= 3 * agreeing.std() / np.sqrt(len(agreeing)):
        kind = "random"
    else:
        kind = "typed"
    return {"kind": kind, "alphabetical": alphabetical, "popular": popular, "agreement": agreement}


def shuffled(posts: Posts, rng: np.random.Generator) -> Posts:
    """The same posts, each with its tags in random order."""
    return replace(posts, tag=posts.tag[np.lexsort((rng.random(len(posts.tag)), posts.post))])
