"""Measuring a data set's health."""

from typing import TYPE_CHECKING, Any

from analytics.reporting.keeping import VERSION, kept
from experiment.catalogue.models import Dataset, Snapshot
from seeding.progress import Progress
from seeding.provenance import caveats

if TYPE_CHECKING:
    from seeding.folksonomy import Folksonomy


@kept("health", "Check the health of {}")
def health_report(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> dict[str, Any]:
    from experiment.catalogue import store
    from seeding.analysis import health
    from seeding.analysis.monthly import monthly_series

    progress(0, "Following the log month by month")
    corpus = store.open_corpus(snapshot)
    folksonomy = corpus.folksonomy
    series = monthly_series(folksonomy)
    progress(0.4, "Measuring what size alone would do")
    shuffled = health.shuffled_efficiency(folksonomy)
    return {
        "dataset": dataset.name,
        "noun": dataset.noun,
        "frozen_at": f"{snapshot.created_at:%Y-%m-%d %H:%M} UTC" if snapshot.basis else None,
        "applications": len(folksonomy),
        "members": len(folksonomy.members),
        "undated": len(folksonomy) - int(series["applications"].sum()),
        "tags": len(folksonomy.tags),
        # Rounding can leave a true zero just below it.
        **{name: max(0.0, value) for name, value in bits_of(folksonomy).items()},
        "series": {
            "month": [str(month) for month in series.index],
            **{name: column.tolist() for name, column in series.items()},
            "shuffled_efficiency": shuffled.tolist(),
        },
        "trend": health.recent_trend(folksonomy, series, shuffled),
        "long_tail": health.long_tail(folksonomy),
        "seed": health.SEED,
        "version": VERSION,
        "provenance": caveats(applications=corpus.provenance),
    }


def bits_of(folksonomy: "Folksonomy") -> dict[str, float]:
    from seeding.information import entropies

    measured = entropies(folksonomy)
    return {
        "tag_entropy": measured.tag,
        "item_entropy": measured.item,
        "item_given_tag": measured.item_given_tag,
        "tag_given_item": measured.tag_given_item,
        "efficiency": measured.efficiency,
    }
