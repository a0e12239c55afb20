"""A corpus's relevance scores: the genome imported with it, or else an estimate."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings

from experiment.catalogue import store
from experiment.catalogue.judged import training_judgements
from experiment.catalogue.models import Snapshot
from experiment.catalogue.relevance_inputs import relevance_inputs
from seeding import snapshot
from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus
from seeding.gardening.changes import gardened_again
from seeding.genome import Genome
from seeding.progress import Progress, part_of, silent
from seeding.protocol import Protocol

if TYPE_CHECKING:
    from seeding.relevance.encoder import Encoder

WITHOUT_ENCODER = "/no encoder"


def open_candidates(corpus: Snapshot, genome: Snapshot, protocol: Protocol) -> Candidates:
    data = store.open_corpus(corpus)
    return Candidates(data, genome_following(data, genome), protocol)


def genome_following(data: Corpus, genome: Snapshot) -> Genome:
    """An imported genome names tags as they were before any weeding and merging."""
    followed = gardened_again(replace(data, genome=store.open_genome(genome))).genome
    assert followed
    return followed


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
    data = store.open_corpus(corpus)
    data = replace(data, judgements=training_judgements(corpus, data))
    tags = np.flatnonzero(used_enough(data.folksonomy, protocol, estimated=True))
    genome = estimate_genome(data, tags, part_of(progress, 0.2, 1), encoder=encoder)
    with store.stored(snapshot.write_genome, genome) as digest:
        return Snapshot.objects.get_or_create(
            dataset_id=corpus.dataset_id, kind=Snapshot.Kind.GENOME, digest=digest, basis=basis
        )[0]


def text_encoder(progress: Progress = silent) -> "Encoder | None":
    from seeding.relevance.encoder import open_encoder

    return open_encoder(settings.TAGSEED_ENCODER, settings.TAGSEED_HOME / "meanings", progress)
