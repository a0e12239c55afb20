"""A data set's entropies, and what further applications would do to them."""

from pathlib import Path
from typing import Any

from analytics.health.measuring import bits_of
from experiment.catalogue import store
from experiment.catalogue.models import Dataset
from seeding.folksonomy import Folksonomy, with_added
from seeding.provenance import caveats
from seeding.readers.roles.applications import read_applications


def measure(
    dataset: Dataset,
    add: Path | None = None,
    columns: dict[str, str] | None = None,
    dates: str = "",
) -> dict[str, Any]:
    """With `add`, the figures are those afterwards, and `before` holds the data set's own."""
    corpus = store.open_corpus(dataset.latest_corpus())
    before = after = _figures(corpus.folksonomy)
    notes = []
    if add:
        log = read_applications(add, columns, dates)
        together, skipped = with_added(corpus.folksonomy, log)
        after = _figures(together)
        notes = [f"Rows left out, {reason}: {rows:,}." for reason, rows in skipped.items()]
    provenance = caveats(applications=corpus.provenance)
    return after | {
        "before": before,
        "added": after["applications"] - before["applications"],
        "gain": after["efficiency"] - before["efficiency"],
        "provenance": provenance,
        "notes": [*notes, *(caveat["note"] for caveat in provenance)],
    }


def _figures(folksonomy: Folksonomy) -> dict[str, Any]:
    return {"applications": len(folksonomy), **bits_of(folksonomy)}
