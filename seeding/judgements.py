"""What people said about how well tags fit items: a table of `item`, `tag`, `score`, `weight`."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.folksonomy import tag_key

LOWEST, HIGHEST, NOT_SURE = 1, 5, -1
FITS = 4
# A tile may go unticked because the item is unfamiliar, or the participant in a hurry.
UNTICKED_WEIGHT = 0.4
HELD_OUT_ONE_IN = 5


def judgements_of(rows: Iterable[tuple[str, str, float, float]]) -> pd.DataFrame:
    types = {"item": str, "tag": str, "score": np.float64, "weight": np.float64}
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)


def judgements_from_pages(
    pages: Iterable[tuple[str, list[str], list[str], list[str]]],
) -> pd.DataFrame:
    """From each page's tag and the items that were shown, ticked and marked as unseen."""
    return judgements_of(
        (item, tag, HIGHEST, 1) if item in chosen else (item, tag, LOWEST, UNTICKED_WEIGHT)
        for tag, shown, chosen, unseen in pages
        for item in shown
        if item not in unseen
    )


def pairs_of(judgements: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([judgements["item"], judgements["tag"].map(tag_key)])


def held_out(judgements: pd.DataFrame) -> NDArray[np.bool_]:
    """A fixed part of all pairs, with every answer about them."""
    draws = [crc32(f"{item}\t{tag}".encode()) for item, tag in pairs_of(judgements)]
    return np.array(draws, np.int64) % HELD_OUT_ONE_IN == 0
