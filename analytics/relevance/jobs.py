"""Reading uploaded judgements, and working out what the relevance page shows."""

from dataclasses import asdict
from typing import Any

from analytics.reporting.keeping import kept
from experiment.catalogue.models import Dataset, Snapshot
from experiment.catalogue.relevance_inputs import relevance_inputs
from experiment.workbench import staging
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress, part_of
from seeding.protocol import Protocol

UPLOAD = "judgements"


def _inputs(corpus: Snapshot) -> list[str]:
    checks = corpus.beside(Snapshot.Kind.CHECKS).values_list("digest", flat=True)
    return [relevance_inputs(corpus), *sorted(checks)]


@kept("relevance", "Assess the relevance of {}", _inputs)
def assessment(dataset: Dataset, corpus: Snapshot, progress: Progress) -> dict[str, Any]:
    from analytics.relevance.checking import check_stored
    from experiment.catalogue import genomes

    stored = genomes.relevance_for(corpus, Protocol(), part_of(progress, 0, 0.6))
    candidates = genomes.open_candidates(corpus, stored, Protocol())
    return {
        "provenance": asdict(candidates.genome.provenance),
        "without_encoder": stored.basis.endswith(genomes.WITHOUT_ENCODER),
        "tags": len(candidates.genome.tags),
        "items": len(candidates.genome.items),
        "ideal": candidates.ideal.nnz,
        "offerable": candidates.offerable.nnz,
        "candidates": len(candidates.tags),
        "check": check_stored(corpus, part_of(progress, 0.6, 1)),
    }


def add_upload(*, dataset: int, upload: str, uploader: int, kind: str, progress: Progress) -> str:
    from experiment.catalogue import judged, store
    from seeding.readers.roles.judgements import read_judgements
    from seeding.readers.tables.intake import Intake

    found, staged = Dataset.of_job(dataset), staging.waiting(uploader, UPLOAD).get(upload)
    if staged is None or (path := staged.path(UPLOAD)) is None:
        raise InputError(f"{staging.GONE} Upload the file again.")
    intake = Intake(progress=progress)
    judgements = read_judgements(path, store.open_corpus(found.latest_corpus()).folksonomy, intake)
    judged.add_judgements(found, judgements, staged.details["name"], kind, intake.notes)
    staged.discard()
    return page_url(found, "relevance")
