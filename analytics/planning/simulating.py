"""Simulated studies of a data set, summarised. Nothing here touches a real study."""

from math import ceil
from typing import Any

import numpy as np

from analytics.planning.design import PLANNED_SIZES, Design
from experiment.catalogue import genomes
from experiment.catalogue.models import Dataset
from experiment.community.freezing import ruled_corpus
from seeding.analysis.inference import gain_interval
from seeding.errors import InputError
from seeding.progress import Progress, part_of
from seeding.protocol import Protocol
from seeding.shortfalls import shortfalls
from seeding.simulation import studies
from seeding.strategies import STRATEGY_LABELS, rank_for_all


def simulate(
    dataset: Dataset, protocol: Protocol, design: Design, progress: Progress
) -> dict[str, Any]:
    """Means over the runs. The interval is the middle 95% of runs or, for one, the report's."""
    trial, about = _prepare(dataset, protocol, design, progress)
    figures: dict[str, list[tuple[float, int, int]]] = {}
    for study in trial.studies(part_of(progress, 0.3, 1)):
        for arm, added in study.items():
            figures.setdefault(arm, []).append((added.gain(), added.sizes.sum(), added.new_pairs))

    conditions = {}
    for arm, rows in figures.items():
        gains, applications, new_pairs = np.array(rows).T
        single = design.runs == 1
        conditions[arm] = {
            "strategy": arm,
            "label": STRATEGY_LABELS[arm],
            "finished": design.people,
            "applications": round(applications.mean(), None if single else 1),
            "new_pairs": round(new_pairs.mean(), None if single else 1),
            "gain": float(gains.mean()),
            "gain_interval": gain_interval(study[arm], np.random.default_rng(design.seed))
            if single
            else np.quantile(gains, [0.025, 0.975]).tolist(),
            "gains": gains.tolist(),
        }
    return about | {"conditions": conditions}


def plan(
    dataset: Dataset, protocol: Protocol, design: Design, progress: Progress
) -> dict[str, Any]:
    """How many invitations it takes to tell each two arms apart."""
    if design.people < PLANNED_SIZES[0]:
        raise InputError(f"Plan for at least {PLANNED_SIZES[0]} finishers an arm.")
    trial, about = _prepare(dataset, protocol, design, progress)
    arms = len(design.strategies) - len(about["left_out"])
    if arms < 2:
        raise InputError("Planning needs at least two conditions that can run on this data set.")
    sizes = [*(size for size in PLANNED_SIZES if size < design.people), design.people]
    invitations = [arms * ceil(size / design.finishing) for size in sizes]

    def enough(power: list[float], of: list[int]) -> int | None:
        """At the smallest size from which the power stays high enough."""
        return next((of[at] for at in range(len(of)) if min(power[at:]) >= design.power), None)

    pairs = [
        {
            "first": first,
            "second": second,
            "ahead": first if power.lead[-1] > 0 else second,
            "power": (in_total := power.in_total.tolist()),
            "finishers": enough(in_total, sizes),
            "invitations": enough(in_total, invitations),
            "power_per_person": (per_person := power.per_person.tolist()),
            "invitations_per_person": enough(per_person, invitations),
        }
        for (first, second), power in studies.power(trial, sizes, part_of(progress, 0.3, 1)).items()
    ]
    return about | {"sizes": sizes, "invitations": invitations, "pairs": pairs}


def _prepare(
    dataset: Dataset, protocol: Protocol, design: Design, progress: Progress
) -> tuple[studies.Trial, dict[str, Any]]:
    corpus = ruled_corpus(dataset)
    genome = genomes.relevance_for(corpus, protocol, part_of(progress, 0, 0.3))
    candidates = genomes.open_candidates(corpus, genome, protocol)
    arms = [name for name in STRATEGY_LABELS if name in design.strategies]
    trial = studies.Trial(candidates, arms, design.people, design.runs, design.seed)
    rankings = {STRATEGY_LABELS[name]: rank_for_all(candidates, name, design.seed) for name in arms}
    short, left_out = shortfalls(candidates, rankings), trial.left_out()
    if len(left_out) == len(arms):
        raise InputError(" ".join(["No condition can run.", *left_out.values(), *short]))
    return trial, {
        "dataset": dataset.name,
        "simulated": True,
        "design": vars(design),
        "provenance": candidates.caveats,
        "shortfalls": short,
        "left_out": {STRATEGY_LABELS[name]: why for name, why in left_out.items()},
    }
