"""Comparing a data set's relevance with judgements that it has not learnt from."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

from experiment.catalogue import genomes, judged, store
from experiment.catalogue.models import Snapshot
from seeding.judgements import held_out, pairs_of
from seeding.progress import Progress, part_of
from seeding.provenance import caveats
from seeding.relevance import accuracy
from seeding.relevance.estimate import estimate_provenance


def check(
    corpus: Snapshot, judgements: pd.DataFrame, progress: Progress, *, hold_out: bool = False
) -> dict[str, Any]:
    """Pairs that the estimate learns from are left out or, with `hold_out`, not learnt."""
    trained_on, data = 0, store.open_corpus(corpus)
    judgements = judged.judgements_following(data, judgements)
    if imported := genomes.imported_genome(corpus):
        genome = genomes.genome_following(data, imported)
        scores, provenance = accuracy.genome_scores(genome, judgements), genome.provenance
    else:
        training = judged.training_judgements(corpus, data)
        if training is not None and hold_out:
            training = training[~pairs_of(training).isin(pairs_of(judgements))]
        elif training is not None:
            learnt = pairs_of(judgements).isin(pairs_of(training))
            judgements, trained_on = judgements[~learnt], int(learnt.sum())
        data = replace(data, judgements=training)
        encoder = genomes.text_encoder(part_of(progress, 0, 0.2))
        scores = accuracy.estimated_scores(data, judgements, encoder, part_of(progress, 0.2, 1))
        provenance = estimate_provenance(data, encoder)
    measured = accuracy.measure_accuracy(scores, judgements)
    return {
        "answers": measured.answers,
        "mae": None if math.isnan(measured.mae) else measured.mae,
        "auc": None if math.isnan(measured.auc) else measured.auc,
        "unscored": measured.unscored,
        "trained_on": trained_on,
        "held_out": hold_out,
        "bands": accuracy.calibration(scores, judgements),
        "provenance": caveats(relevance=provenance),
    }


def check_stored(corpus: Snapshot, progress: Progress) -> dict[str, Any] | None:
    """Against the best of what the data set holds. None if that is nothing."""
    kinds = Snapshot.Kind
    if genomes.imported_genome(corpus):
        judgements = judged.stored_judgements(corpus, kinds.JUDGEMENTS, kinds.CHECKS)
        return None if judgements.empty else check(corpus, judgements, progress)
    if not (judgements := judged.stored_judgements(corpus, kinds.CHECKS)).empty:
        return check(corpus, judgements, progress)
    judgements = judged.stored_judgements(corpus, kinds.JUDGEMENTS)
    judgements = judgements[held_out(judgements)]
    return None if judgements.empty else check(corpus, judgements, progress, hold_out=True)
