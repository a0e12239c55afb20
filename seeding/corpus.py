"""A data set in memory: everything that an import yields."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from seeding.folksonomy import Folksonomy, tag_key
from seeding.genome import Genome
from seeding.provenance import Provenance
from seeding.usage import Usage

TEXT_DETAILS = ("title", "year", "synopsis", "poster", "imdb", "tmdb")
LIST_DETAILS = ("genres", "actors", "directors")


@dataclass(frozen=True, eq=False)
class Corpus:
    folksonomy: Folksonomy
    # One row for each of `folksonomy.items`, in that order, as `describe_items` makes them.
    items: pd.DataFrame
    noun: str = "movie"
    genome: Genome | None = None
    usage: Usage | None = None
    # Of the applications and their members.
    provenance: Provenance = field(default_factory=Provenance)
    # As in `seeding.judgements`. An estimate of relevance learns from them.
    judgements: pd.DataFrame | None = None
    # Member ids, in the columns `member` and `follows`.
    follows: pd.DataFrame | None = None
    # The gardening that it has undergone, each change as its action, subject and kept tag.
    changes: tuple[tuple[str, ...], ...] = ()

    @property
    def has_titles(self) -> bool:
        """False where ids stand in for them."""
        return bool((self.items["title"] != self.items.index).any())

    def knowing(self, tags: Iterable[str]) -> "Corpus":
        """With those of these tags that nobody applied added at the end, so they can be scored."""
        unapplied = sorted(set(map(tag_key, tags)) - set(self.folksonomy.keys))
        folksonomy = replace(self.folksonomy, tags=self.folksonomy.tags + unapplied)
        return replace(self, folksonomy=folksonomy)


def describe_items(folksonomy: Folksonomy, details: pd.DataFrame | None = None) -> pd.DataFrame:
    """Complete what is known of the items, given indexed by id, to every item and column.

    Columns: TEXT_DETAILS ("" where unknown), LIST_DETAILS (lists of names), `popularity`, and
    `showable`, which is false for an item that a tile could not show truthfully.
    """
    given = (pd.DataFrame() if details is None else details).reindex(
        index=folksonomy.items, columns=[*TEXT_DETAILS, *LIST_DETAILS, "popularity", "showable"]
    )
    items = given[list(TEXT_DETAILS)].astype(object).fillna("").astype(str)
    none: list[str] = []  # one for all, as there may be millions of items
    for column in LIST_DETAILS:
        items[column] = [names if isinstance(names, list) else none for names in given[column]]
    if (items["title"] == "").all():
        # With no titles at all, the ids are the only names that the items have.
        items["title"] = folksonomy.items
    if given["popularity"].notna().any():
        items["popularity"] = given["popularity"].astype(np.float64).fillna(0)
    else:
        items["popularity"] = folksonomy.item_applications.astype(np.float64)
    items["showable"] = (items["title"] != "") & given["showable"].ne(False)
    return items
