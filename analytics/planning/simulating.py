"""Simulated studies of a stored data set. Nothing here touches a real study."""

from collections.abc import Callable
from functools import partial
from typing import Any

from experiment.catalogue import genomes
from experiment.catalogue.models import Dataset
from experiment.community.freezing import ruled_corpus
from seeding.candidates import Candidates
from seeding.progress import Progress, part_of
from seeding.protocol import Protocol
from seeding.simulation import planning
from seeding.simulation.design import Design


def _on_dataset(
    ask: Callable[[Candidates, Design, Progress], dict[str, Any]],
    dataset: Dataset,
    protocol: Protocol,
    design: Design,
    progress: Progress,
) -> dict[str, Any]:
    corpus = ruled_corpus(dataset)
    genome = genomes.relevance_for(corpus, protocol, part_of(progress, 0, 0.3))
    candidates = genomes.open_candidates(corpus, genome, protocol)
    return {"dataset": dataset.name} | ask(candidates, design, part_of(progress, 0.3, 1))


simulate = partial(_on_dataset, planning.simulate)
plan = partial(_on_dataset, planning.plan)
