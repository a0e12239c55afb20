"""Between snapshot rows and the arrays that they name."""

import shutil
from pathlib import Path

import numpy as np
from django.conf import settings

from experiment.catalogue.models import Dataset, Snapshot
from seeding import snapshot
from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.protocol import Protocol


def root() -> Path:
    return settings.TAGSEED_HOME / "snapshots"


def open_corpus(corpus: Snapshot) -> Corpus:
    return snapshot.read_corpus(root() / corpus.digest)


def open_candidates(corpus: Snapshot, genome: Snapshot, protocol: Protocol) -> Candidates:
    return Candidates(open_corpus(corpus), snapshot.read_genome(root() / genome.digest), protocol)


def relevance_for(corpus: Snapshot, protocol: Protocol, progress: Progress = silent) -> Snapshot:
    """The imported genome or, without one, an estimate, which is made when first needed."""
    basis = f"{corpus.digest}/{protocol.min_applications}/{protocol.min_members_estimated}"
    genomes = Snapshot.objects.filter(dataset=corpus.dataset_id, kind=Snapshot.Kind.GENOME)
    if stored := genomes.filter(basis__in=["", basis]).order_by("basis").first():
        return stored

    from seeding.relevance.estimate import estimate_genome

    data = open_corpus(corpus)
    tags = np.flatnonzero(used_enough(data.folksonomy, protocol, estimated=True))
    digest = snapshot.write_genome(estimate_genome(data, tags, progress), root())
    return Snapshot.objects.get_or_create(
        dataset_id=corpus.dataset_id, kind=Snapshot.Kind.GENOME, digest=digest, basis=basis
    )[0]


def delete_dataset(dataset: Dataset) -> None:
    """Its arrays go too, unless another data set has the same."""
    digests = set(dataset.snapshots.values_list("digest", flat=True))
    dataset.delete()
    for digest in digests - set(Snapshot.objects.values_list("digest", flat=True)):
        shutil.rmtree(root() / digest, ignore_errors=True)
