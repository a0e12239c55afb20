"""Between snapshot rows and the arrays that they name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from django.conf import settings
from django.db import transaction
from django.db.models import ProtectedError, RestrictedError
from django.utils import timezone

from experiment import locks
from experiment.catalogue import photo_files
from experiment.catalogue.models import Dataset, Deposit, Snapshot, WordNet
from experiment.catalogue.relevance_inputs import relevance_inputs, study_answers
from experiment.storage import scratch
from experiment.storage.base import StorageError
from experiment.storage.files import storage
from seeding import snapshot
from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus
from seeding.errors import InputError
from seeding.gardening.changes import gardened
from seeding.gardening.proposals import Action, Change
from seeding.genome import Genome
from seeding.judgements import judgements_from_pages, judgements_of
from seeding.progress import Progress, part_of, silent
from seeding.protocol import Protocol
from seeding.structured.lexicon import Lexicon
from seeding.structured.value import TagValues

if TYPE_CHECKING:
    from seeding.relevance.encoder import Encoder
    from seeding.structured.wordnet import Compiled

WITHOUT_ENCODER = "/no encoder"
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


def open_candidates(corpus: Snapshot, genome: Snapshot, protocol: Protocol) -> Candidates:
    data = open_corpus(corpus)
    return Candidates(data, genome_following(data, genome), protocol)


def genome_following(data: Corpus, genome: Snapshot) -> Genome:
    """An imported genome names tags as they were before any weeding and merging."""
    followed = _gardened_again(replace(data, genome=open_genome(genome))).genome
    assert followed
    return followed


def judgements_following(data: Corpus, judgements: pd.DataFrame) -> pd.DataFrame:
    followed = _gardened_again(replace(data, judgements=judgements)).judgements
    assert followed is not None
    return followed


def _gardened_again(data: Corpus) -> Corpus:
    return gardened(data, (Change(Action(action), *names) for action, *names in data.changes))


def open_genome(genome: Snapshot) -> Genome:
    return snapshot.read_genome(folder_of(genome.digest))


def imported_genome(corpus: Snapshot) -> Snapshot | None:
    return corpus.beside(Snapshot.Kind.GENOME).filter(basis="").first()


def relevance_for(corpus: Snapshot, protocol: Protocol, progress: Progress = silent) -> Snapshot:
    """The imported genome or, without one, an estimate, which is made when first needed."""
    if imported := imported_genome(corpus):
        return imported
    estimates = corpus.beside(Snapshot.Kind.GENOME)
    minimums = f"{protocol.min_applications}/{protocol.min_members_estimated}"
    wanted = f"{relevance_inputs(corpus)}/{minimums}"
    if found := estimates.filter(basis=wanted).first():
        return found

    from seeding.relevance.estimate import estimate_genome

    # An estimate made without the encoder serves only for as long as that is out of reach.
    encoder = text_encoder(part_of(progress, 0, 0.2))
    basis = wanted if encoder else wanted + WITHOUT_ENCODER
    if found := estimates.filter(basis=basis).first():
        return found
    data = open_corpus(corpus)
    data = replace(data, judgements=training_judgements(corpus, data))
    tags = np.flatnonzero(used_enough(data.folksonomy, protocol, estimated=True))
    genome = estimate_genome(data, tags, part_of(progress, 0.2, 1), encoder=encoder)
    with stored(snapshot.write_genome, genome) as digest:
        return Snapshot.objects.get_or_create(
            dataset_id=corpus.dataset_id, kind=Snapshot.Kind.GENOME, digest=digest, basis=basis
        )[0]


def text_encoder(progress: Progress = silent) -> "Encoder | None":
    from seeding.relevance.encoder import open_encoder

    return open_encoder(settings.TAGSEED_ENCODER, settings.TAGSEED_HOME / "meanings", progress)


def open_lexicon(digest: str) -> Lexicon:
    return snapshot.read_lexicon(folder_of(digest))


def keep_wordnet(compiled: "Compiled") -> WordNet:
    """An earlier one's arrays stay for a day, as running processes may be reading them."""
    with stored(snapshot.write_lexicon, compiled.arrays, compiled.licence) as digest:
        kept = {"digest": digest, "words": compiled.words, "installed_at": timezone.now()}
        return WordNet.objects.update_or_create(pk=1, defaults=kept)[0]


def open_values(digest: str) -> TagValues:
    return snapshot.read_values(folder_of(digest))


def keep_values(dataset: Dataset, values: TagValues, basis: str) -> None:
    """The last ones stay too, as a request may just have read their name."""
    with lock(dataset):
        kept = dataset.snapshots.filter(kind=Snapshot.Kind.VALUES)
        remove_unused(kept.order_by("-id")[1:])
        with stored(snapshot.write_values, values) as digest:
            kept.filter(basis=basis).delete()
            dataset.snapshots.create(kind=Snapshot.Kind.VALUES, digest=digest, basis=basis)


def add_judgements(
    dataset: Dataset,
    judgements: pd.DataFrame,
    name: str,
    kind: str = Snapshot.Kind.JUDGEMENTS,
    notes: Sequence[str] = (),
) -> Snapshot:
    """Adding the same ones again only changes their name and kind."""
    changes = {"kind": kind, "summary": judgements_summary(judgements, name, notes)}
    with stored(snapshot.write_judgements, judgements) as digest:
        return dataset.snapshots.update_or_create(digest=digest, defaults=changes)[0]


def judgements_summary(table: pd.DataFrame, name: str, notes: Sequence[str] = ()) -> dict[str, Any]:
    return {"name": name, "answers": len(table), "notes": list(notes)}


def stored_judgements(corpus: Snapshot, *kinds: str) -> pd.DataFrame:
    digests = sorted(corpus.beside(*kinds).values_list("digest", flat=True))
    tables = [snapshot.read_judgements(folder_of(digest)) for digest in digests]
    return pd.concat([judgements_of([]), *tables], ignore_index=True)


def training_judgements(corpus: Snapshot, data: Corpus | None = None) -> pd.DataFrame | None:
    """Studies' answers are read afresh, so that those who have withdrawn are not among them."""
    answers = judgements_from_pages(study_answers().pages(corpus.dataset_id))
    files = stored_judgements(corpus, Snapshot.Kind.JUDGEMENTS)
    judgements = pd.concat([files, answers], ignore_index=True)
    if not judgements.empty:
        judgements = judgements_following(data or open_corpus(corpus), judgements)
    return None if judgements.empty else judgements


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


def delete_judgements(judgements: Snapshot) -> None:
    judgements.delete()
    _delete_unused({judgements.digest})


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
