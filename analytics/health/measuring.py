"""Measuring a data set's health, once, and keeping the result."""

from importlib.metadata import version
from typing import Any

from analytics.models import HealthReport
from experiment.catalogue.models import Dataset, Snapshot
from experiment.workbench.pages import page_url
from seeding.progress import Progress, silent
from seeding.provenance import caveats

VERSION = version("tagseed")


def stored_health(dataset: Dataset) -> HealthReport | None:
    return HealthReport.objects.filter(corpus=dataset.latest_corpus(), version=VERSION).first()


def health_of(dataset: Dataset, progress: Progress = silent) -> HealthReport:
    if stored := stored_health(dataset):
        return stored
    corpus = dataset.latest_corpus()
    report = {"version": VERSION, "result": _measure(dataset, corpus, progress)}
    return HealthReport.objects.update_or_create(corpus=corpus, defaults=report)[0]


def check_health(*, dataset: int, progress: Progress) -> str:
    health_of(found := Dataset.of_job(dataset), progress)
    return page_url(found, "health")


def _measure(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> dict[str, Any]:
    from experiment.catalogue import store
    from seeding import health
    from seeding.history import monthly_series
    from seeding.information import entropies

    progress(0, "Following the log month by month")
    corpus = store.open_corpus(snapshot)
    folksonomy = corpus.folksonomy
    series, now = monthly_series(folksonomy), entropies(folksonomy)
    progress(0.4, "Measuring what size alone would do")
    shuffled = health.shuffled_efficiency(folksonomy)
    bits = {
        "tag_entropy": now.tag,
        "item_entropy": now.item,
        "item_given_tag": now.item_given_tag,
        "tag_given_item": now.tag_given_item,
        "efficiency": now.efficiency,
    }
    return {
        "dataset": dataset.name,
        "noun": dataset.noun,
        "frozen_at": f"{snapshot.created_at:%Y-%m-%d %H:%M} UTC" if snapshot.basis else None,
        "applications": len(folksonomy),
        "undated": len(folksonomy) - int(series["applications"].sum()),
        "tags": len(folksonomy.tags),
        # Rounding can leave a true zero just below it.
        **{name: max(0.0, value) for name, value in bits.items()},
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
