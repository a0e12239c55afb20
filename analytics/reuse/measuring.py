"""What a data set shows about the assumptions that recommenders make."""

from collections.abc import Iterable

from analytics.reporting.keeping import VERSION, kept
from analytics.reporting.tables import Result
from experiment.catalogue.models import Dataset, Snapshot
from seeding.progress import Progress, part_of
from seeding.provenance import caveats

SEED = 0
POSTS_COUNTED = (1, 2, 3, 5, 10, 20, 50)  # where each bar of posts per item starts


@kept("reuse", "Measure tag reuse in {}")
def reuse_report(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> Result:
    import numpy as np

    from experiment.catalogue import store
    from seeding.recommend.habits.order import order_of
    from seeding.recommend.habits.reuse import reuse_evidence
    from seeding.recommend.habits.windows import compare_windows
    from seeding.recommend.posts import posts_of

    progress(0, "Following each member's tags")
    corpus = store.open_corpus(snapshot)
    posts, by_item = posts_of(corpus), corpus.folksonomy.item_posts
    return {
        "dataset": dataset.name,
        "noun": dataset.noun,
        "members": len(posts.members),
        "posts": int(by_item.sum()),
        "tagged_items": int(np.count_nonzero(by_item)),
        "items_by_posts": np.histogram(by_item, [*POSTS_COUNTED, np.inf])[0].tolist(),
        "reuse": reuse_evidence(posts),
        "order": order_of(posts),
        "windows": compare_windows(posts, SEED, part_of(progress, 0.3, 1)),
        "seed": SEED,
        "snapshot": snapshot.digest,
        "version": VERSION,
        "provenance": caveats(applications=corpus.provenance),
    }


def beside(result: Result, others: Iterable[Dataset]) -> Result:
    """With other data sets' counts. They are never stored with it, as not everyone may see them."""
    counts = [
        {"dataset": other.name}
        | {key: other.summary[key] for key in ("members", "posts", "tagged_items", "provenance")}
        for other in others
        if "posts" in other.summary
    ]
    return result | {"others": counts}
