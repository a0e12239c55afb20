"""An imported corpus, brought up to date with what its community has done since."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from seeding.corpus import Corpus, describe_items
from seeding.folksonomy import Folksonomy, build_folksonomy, positions
from seeding.provenance import Provenance
from seeding.usage import COUNTS, total_usage


def with_applications(
    corpus: Corpus, log: pd.DataFrame, new_items: Sequence[Mapping[str, Any]] = ()
) -> Corpus:
    """With this log in place of its own. `new_items` each have an `item` id and any details."""
    before = corpus.folksonomy
    if len(before) and not before.members:
        # Or the minimum of members would begin to apply, and rule out every imported tag.
        log = log.drop(columns="member")
    folksonomy, _ = build_folksonomy(log, [*before.items, *(new["item"] for new in new_items)])
    usage = corpus.usage
    if usage:
        # A new tag's place is -1, which picks the zero at the end.
        places = positions(folksonomy.keys, before.keys)
        moved: dict[str, Any] = {n: np.append(getattr(usage, n), 0)[places] for n in COUNTS}
        usage = replace(usage, **moved)
    provenance = corpus.provenance
    if provenance.kind == "simulated" and (added := int((log["source"] != "import").sum())):
        note = f"{provenance.note} They are mixed with {added:,} made since the import."
        provenance = Provenance("simulated", note)
    items = _items(corpus, folksonomy, new_items)
    return replace(corpus, folksonomy=folksonomy, items=items, usage=usage, provenance=provenance)


def _items(
    corpus: Corpus, folksonomy: Folksonomy, new: Sequence[Mapping[str, Any]]
) -> pd.DataFrame:
    known = corpus.items
    # What the import could only derive is derived again.
    if np.array_equal(known["popularity"], corpus.folksonomy.item_applications):
        known = known.drop(columns="popularity")
    details = pd.concat([known, pd.DataFrame(new).set_index("item")]) if new else known
    details = details.reindex(folksonomy.items)
    if (known["title"] == known.index).all():
        details["title"] = details["title"].astype(object).fillna(details.index.to_series())
    return describe_items(folksonomy, details)


def with_usage(corpus: Corpus, counts: pd.DataFrame) -> Corpus:
    """With these observed counts by `key` and `kind` added. An estimate is never among them."""
    observed, before = total_usage(counts, corpus.folksonomy), corpus.usage
    events = int(sum(getattr(observed, name).sum() for name in COUNTS))
    if not events:
        return corpus
    if before is None:
        return replace(corpus, usage=observed)
    summed: dict[str, Any] = {n: getattr(before, n) + getattr(observed, n) for n in COUNTS}
    if before.provenance.kind == "simulated":
        note = f"{before.provenance.note} They are mixed with {events:,} counted since the import."
        summed["provenance"] = Provenance("simulated", note)
    return replace(corpus, usage=replace(before, **summed))
