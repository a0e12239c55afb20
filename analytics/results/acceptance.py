"""What an arm was shown and how much of it people ticked: by tag, tile place and relevance."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.results.answers import Answers
from seeding.candidates import Candidates

# The bands in which MovieLens members' survey answers were counted.
BANDS = (0, 0.2, 0.4, 0.65, 0.8, 0.9, 1)
_COUNTS: dict[str, Any] = {"shown": "size", "ticked": "sum"}


def acceptance(answers: Answers, candidates: Candidates, ideal: pd.DataFrame) -> dict[str, Any]:
    """`ideal` has each tag's numbers of `ideal` items and of those `current`ly tagged."""
    tiles = answers.tiles
    pairs = tiles.groupby(["tag", "item"], observed=True)["ticked"].agg(**_COUNTS).reset_index()
    # Every item offered is ideal and lacked the tag.
    pairs["new_pairs"] = pairs["ticked"] > 0
    tags = (
        answers.pages.groupby("tag", observed=True)
        .agg(pages=("group", "size"), reserve_pages=("replaced", "sum"), unseen=("unseen", "sum"))
        .join(pairs.groupby("tag", observed=True)[["shown", "ticked", "new_pairs"]].sum())
    )
    tags.index = tags.index.astype(object)
    own = ideal.loc[tags.index]
    tags["before"] = own["current"] / own["ideal"]
    tags["after"] = (own["current"] + tags["new_pairs"]) / own["ideal"]
    by_tag = tags.reset_index(names="tag").sort_values(["pages", "tag"], ascending=[False, True])
    by_place = tiles.groupby("place")["ticked"].agg(**_COUNTS).reset_index()
    return {
        "shown": len(tiles),
        "unseen": int(tags["unseen"].sum()),
        "coverage": tags[["before", "after"]].mean().tolist() if len(tags) else None,
        "by_tag": by_tag.to_dict("records"),
        "by_place": by_place.to_dict("records"),
        "by_relevance": _by_relevance(pairs, candidates),
    }


def _by_relevance(pairs: pd.DataFrame, candidates: Candidates) -> list[Any]:
    relevance = np.full(len(pairs), np.nan)
    rows_of = pairs.groupby("tag", observed=True).indices
    items = pairs["item"].to_numpy(object)
    places = candidates.folksonomy.tag_positions(map(str, rows_of))
    for place, rows in zip(places.tolist(), rows_of.values(), strict=True):
        offers = candidates.offers(place) if place >= 0 else {}
        relevance[rows] = [offers.get(item, np.nan) for item in items[rows]]
    # Rounded, or a score of 0.8 in single precision would lie above 0.8.
    band = pd.cut(relevance.round(6), BANDS, labels=False)
    counts = pairs.groupby(band)[list(_COUNTS)].sum()
    at = counts.index.to_numpy(int)
    return counts.assign(above=np.take(BANDS, at), to=np.take(BANDS, at + 1)).to_dict("records")
