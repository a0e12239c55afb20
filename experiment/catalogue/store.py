"""Between snapshot rows and the arrays that they name."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.db.models import ProtectedError, RestrictedError
from filelock import FileLock

from experiment.catalogue.models import Dataset, Snapshot
from seeding import snapshot
from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus
from seeding.progress import Progress, part_of, silent
from seeding.protocol import Protocol

if TYPE_CHECKING:
    from seeding.relevance.encoder import Encoder


def root() -> Path:
    return settings.TAGSEED_HOME / "snapshots"


def open_corpus(corpus: Snapshot) -> Corpus:
    return snapshot.read_corpus(root() / corpus.digest)


def open_candidates(corpus: Snapshot, genome: Snapshot, protocol: Protocol) -> Candidates:
    return Candidates(open_corpus(corpus), snapshot.read_genome(root() / genome.digest), protocol)


def relevance_for(corpus: Snapshot, protocol: Protocol, progress: Progress = silent) -> Snapshot:
    """The imported genome or, without one, an estimate, which is made when first needed."""
    genomes = Snapshot.objects.filter(dataset=corpus.dataset_id, kind=Snapshot.Kind.GENOME)

    def basis(encoder: str) -> str:
        recipe = corpus.digest, protocol.min_applications, protocol.min_members_estimated, encoder
        return sha256(repr(recipe).encode()).hexdigest()

    wanted = basis(settings.TAGSEED_ENCODER)
    if stored := genomes.filter(basis__in=["", wanted]).order_by("basis").first():
        return stored

    from seeding.relevance.encoder import OFF
    from seeding.relevance.estimate import estimate_genome

    # An estimate made without the encoder serves only for as long as that is out of reach.
    encoder = text_encoder(part_of(progress, 0, 0.2))
    possible = wanted if encoder else basis(OFF)
    if stored := genomes.filter(basis=possible).first():
        return stored
    data = open_corpus(corpus)
    tags = np.flatnonzero(used_enough(data.folksonomy, protocol, estimated=True))
    genome = estimate_genome(data, tags, part_of(progress, 0.2, 1), encoder=encoder)
    digest = snapshot.write_genome(genome, root())
    return Snapshot.objects.get_or_create(
        dataset_id=corpus.dataset_id, kind=Snapshot.Kind.GENOME, digest=digest, basis=possible
    )[0]


def text_encoder(progress: Progress = silent) -> "Encoder | None":
    from seeding.relevance.encoder import open_encoder

    return open_encoder(settings.TAGSEED_ENCODER, settings.TAGSEED_HOME / "meanings", progress)


def delete_dataset(dataset: Dataset) -> None:
    """Its arrays go too, unless another data set has the same."""
    digests = set(dataset.snapshots.values_list("digest", flat=True))
    dataset.delete()
    _remove_arrays(digests)


def remove_unused(snapshots: Iterable[Snapshot]) -> None:
    """Those of them that no study or trial pins."""
    for one in snapshots:
        with suppress(ProtectedError, RestrictedError):
            one.delete()
            _remove_arrays({one.digest})


def lock(dataset: Dataset) -> FileLock:
    """Held while its snapshots are added to or removed."""
    return FileLock(settings.TAGSEED_HOME / f"dataset-{dataset.pk}.lock")


def _remove_arrays(digests: set[str]) -> None:
    for digest in digests - set(Snapshot.objects.values_list("digest", flat=True)):
        shutil.rmtree(root() / digest, ignore_errors=True)
