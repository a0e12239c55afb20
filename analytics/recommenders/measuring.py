"""Which recommenders a data set allows, and their evaluation."""

import time
from typing import Any

from analytics.reporting.keeping import VERSION, kept
from analytics.reporting.tables import Result
from experiment.catalogue.models import Dataset, Snapshot
from seeding.errors import InputError
from seeding.progress import Progress
from seeding.provenance import caveats


@kept("methods", "See which recommenders {} allows", page="recommenders")
def offer(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> Result:
    from experiment.catalogue import store
    from seeding.recommend.evaluation import Evaluation
    from seeding.recommend.methods import METHODS
    from seeding.recommend.posts import posts_of

    progress(0, "Gathering posts")
    posts = posts_of(store.open_corpus(snapshot))
    try:
        evaluation = Evaluation(posts)
    except InputError as error:
        return {"refusal": str(error), "methods": []}
    objections = {method: evaluation.objection(method) for method in METHODS.values()}
    return evaluation.facts() | {
        "noun": dataset.noun,
        "methods": [
            {key: getattr(method, key) for key in ("name", "title", "summary", "completes")}
            for method, objection in objections.items()
            if not objection
        ],
        "left_out": list(filter(None, objections.values())),
    }


@kept("evaluation", "Evaluate recommenders on {}", page="recommenders")
def evaluation_report(
    dataset: Dataset,
    snapshot: Snapshot,
    progress: Progress,
    *,
    methods: list[str],
    validation: bool,
    seed: int,
) -> Result:
    from experiment.catalogue import store
    from seeding.recommend.evaluation import Evaluation
    from seeding.recommend.posts import posts_of

    progress(0, "Gathering posts")
    start = time.process_time()
    corpus = store.open_corpus(snapshot)
    evaluation = Evaluation(posts_of(corpus), validation, seed)
    about: dict[str, Any] = {
        "load_seconds": time.process_time() - start,
        "dataset": dataset.name,
        "noun": dataset.noun,
        "snapshot": snapshot.digest,
        "version": VERSION,
        "provenance": caveats(applications=corpus.provenance),
    }
    return evaluation.of(methods, progress) | about
