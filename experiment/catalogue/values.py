"""The value of a data set's tags, worked out once for each corpus and WordNet."""

from functools import lru_cache
from typing import TYPE_CHECKING

from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset, Snapshot
from experiment.jobs import queue
from seeding.progress import Progress, silent

if TYPE_CHECKING:
    from seeding.structured.value import TagValues


def tag_values(dataset: Dataset) -> "TagValues | None":
    """For requests, which never wait: the last values kept, if any, while a job renews them."""
    kept = dataset.snapshots.filter(kind=Snapshot.Kind.VALUES).last()
    subject = f"{dataset.subject}:values"
    stale = not kept or kept.basis != _basis(dataset.latest_corpus(), wordnet.installed())
    if stale and not queue.pending(renew, subject):
        queue.enqueue(
            renew, title=f"Value the tags of {dataset}", subject=subject, dataset=dataset.pk
        )
    return _open(kept.digest) if kept else None


def renew(*, dataset: int, progress: Progress = silent) -> None:
    values_of(Dataset.of_job(dataset).latest_corpus(), progress)


def values_of(corpus: Snapshot, progress: Progress = silent) -> "TagValues":
    """Worked out now if need be. Only the latest corpus's are kept."""
    from experiment.catalogue import store
    from seeding.structured import value

    lexicon = wordnet.lexicon()
    basis = _basis(corpus, lexicon.digest if lexicon else "")
    if (kept := corpus.beside(Snapshot.Kind.VALUES).last()) and kept.basis == basis:
        return _open(kept.digest)
    values = value.tag_values(store.open_corpus(corpus).folksonomy, lexicon, progress)
    if corpus == corpus.dataset.latest_corpus():
        _keep(corpus.dataset, values, basis)
    return values


def _keep(dataset: Dataset, values: "TagValues", basis: str) -> None:
    """The last ones stay too, as a request may just have read their name."""
    from experiment.catalogue import store
    from seeding import snapshot

    with store.lock(dataset):
        kept = dataset.snapshots.filter(kind=Snapshot.Kind.VALUES)
        store.remove_unused(kept.order_by("-id")[1:])
        with store.stored(snapshot.write_values, values) as digest:
            kept.filter(basis=basis).delete()
            dataset.snapshots.create(kind=Snapshot.Kind.VALUES, digest=digest, basis=basis)


def _basis(corpus: Snapshot, lexicon: str) -> str:
    return f"{corpus.digest[:32]}/{lexicon[:32]}"


@lru_cache(maxsize=8)
def _open(digest: str) -> "TagValues":
    from experiment.catalogue import store
    from seeding import snapshot

    return snapshot.read_values(store.folder_of(digest))
