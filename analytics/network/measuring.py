"""Measuring a data set's network of tags."""

from analytics.reporting.keeping import VERSION, kept
from analytics.reporting.tables import Result
from experiment.catalogue.models import Dataset, Snapshot
from seeding.progress import Progress, part_of
from seeding.provenance import caveats


@kept("network", "Measure the tag network of {}")
def network_report(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> Result:
    from experiment.catalogue import store
    from seeding.network.spam import suspects
    from seeding.network.survey import survey

    progress(0, "Looking for spam")
    corpus = store.open_corpus(snapshot)
    folksonomy = corpus.folksonomy
    found = suspects(folksonomy)
    result = survey(folksonomy, [one.item for one in found], part_of(progress, 0.2, 1))
    details = [
        {
            "item": folksonomy.items[one.item],
            "title": str(corpus.items["title"].iloc[one.item]),
            "score": one.score,
            "reason": one.reason,
        }
        for one in found
    ]
    fits = {f"{name}_exponent": result[name]["fit"] for name in ("strength", "clustering")}
    return {
        **result,
        **{key: fit and fit["exponent"] for key, fit in fits.items()},
        "suspects": [one["item"] for one in details],
        "suspect_details": details,
        "dataset": dataset.name,
        "noun": dataset.noun,
        "snapshot": snapshot.digest,
        "version": VERSION,
        "provenance": caveats(applications=corpus.provenance),
    }
