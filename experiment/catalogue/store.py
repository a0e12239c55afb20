"""The arrays that snapshot rows name: storing, opening and removing them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import ProtectedError, RestrictedError
from django.utils import timezone

from experiment import locks
from experiment.catalogue import photo_files
from experiment.catalogue.models import Dataset, Deposit, Snapshot, WordNet
from experiment.storage import scratch
from experiment.storage.base import StorageError
from experiment.storage.files import storage
from seeding import snapshot
from seeding.corpus import Corpus
from seeding.errors import InputError
from seeding.genome import Genome

SETTLED_AFTER = timedelta(days=1)
_LONGEST_SAVE = timedelta(hours=1)


def folder_of(digest: str) -> Path:
    """On this machine, fetched if need be."""

    def verify(fetched: Path) -> None:
        if snapshot.digest_of(fetched) != digest:
            raise StorageError(
                f"{_name(digest)} in {storage} is damaged or incomplete. Restore it from a backup."
            )

    return storage.local_folder(_name(digest), verify)


@contextmanager
def stored(write: Callable[..., str], *content: Any) -> Iterator[str]:
    """Store what a writer of `seeding.snapshot` makes of the content, and give its digest.

    Commit the row that names it inside the block. Until then, nobody can delete the arrays.
    """
    with scratch.draft() as draft:
        digest = write(*content, draft)
        try:
            with locks.lock(_lock_name(digest)):
                Deposit.objects.update_or_create(pk=digest, defaults={"begun_at": timezone.now()})
                storage.save_folder(_name(digest), draft / digest)
                yield digest
        except InputError:
            with suppress(StorageError):
                _delete_unused({digest})
            raise


def open_corpus(corpus: Snapshot) -> Corpus:
    return snapshot.read_corpus(folder_of(corpus.digest))


def open_genome(genome: Snapshot) -> Genome:
    return snapshot.read_genome(folder_of(genome.digest))


def delete_dataset(dataset: Dataset) -> None:
    digests = set(dataset.snapshots.values_list("digest", flat=True))
    pk = dataset.pk
    dataset.delete()
    # Not before: were the deletion rolled back, its rows would name nothing.
    transaction.on_commit(lambda: photo_files.delete_all(pk))
    transaction.on_commit(lambda: _delete_unused(digests))


def remove_unused(snapshots: Iterable[Snapshot]) -> None:
    """Those of them that no study or trial pins."""
    for one in snapshots:
        with suppress(ProtectedError, RestrictedError):
            one.delete()
            _delete_unused({one.digest})


def lock(dataset: Dataset) -> AbstractContextManager[bool]:
    """Held while its snapshots are added to or removed."""
    return locks.lock(f"dataset-{dataset.pk}")


def remove_unnamed() -> None:
    """What a killed writer or deleter left in the storage."""
    settled = timezone.now() - SETTLED_AFTER
    if WordNet.objects.filter(installed_at__gt=settled).exists():
        return  # the one that it replaced may still be in use
    # Only our own: what this database has never heard of may be all that another one has.
    unnamed = Deposit.objects.exclude(digest__in=Snapshot.objects.values("digest"))
    for left in unnamed.filter(begun_at__lt=settled):
        times = storage.files_in(_name(left.digest)).values()
        if all(saved < left.begun_at + _LONGEST_SAVE for saved in times):  # or saved again since
            _delete_unused({left.digest})


def _delete_unused(digests: set[str]) -> None:
    """The arrays go too, unless another data set has the same."""
    for digest in digests:
        # Whoever holds the lock is storing the same content, and is about to name it.
        with locks.lock(_lock_name(digest), wait=False) as held:
            naming = Snapshot.objects.filter(digest=digest), WordNet.objects.filter(digest=digest)
            if held and not any(rows.exists() for rows in naming):
                storage.delete_folder(_name(digest))
                Deposit.objects.filter(digest=digest).delete()


def _name(digest: str) -> str:
    return f"snapshots/{digest}"


def _lock_name(digest: str) -> str:
    return f"snapshot-{digest}"
