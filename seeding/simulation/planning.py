"""What a researcher asks of simulated studies: each arm's gain, and how many people to invite."""

from math import ceil
from typing import Any

import numpy as np

from seeding.analysis.inference import gain_interval
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.progress import Progress, silent
from seeding.shortfalls import shortfalls
from seeding.simulation.design import PLANNED_SIZES, Design
from seeding.simulation.studies import Simulation, power_by_pair
from seeding.strategies import STRATEGY_LABELS, rank_for_all


def simulate(candidates: Candidates, design: Design, progress: Progress = silent) -> dict[str, Any]:
    """Means over the runs. The interval is the middle 95% of runs or, for one, the report's."""
    simulation, about = _prepare(candidates, design)
    figures: dict[str, list[tuple[float, int, int]]] = {}
    for study in simulation.studies(progress):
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


def plan(candidates: Candidates, design: Design, progress: Progress = silent) -> dict[str, Any]:
    """How many invitations it takes to tell each two arms apart."""
    if design.people < PLANNED_SIZES[0]:
        raise InputError(f"Plan for at least {PLANNED_SIZES[0]} finishers an arm.")
    simulation, about = _prepare(candidates, design)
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
        for (first, second), power in power_by_pair(simulation, sizes, progress).items()
    ]
    return about | {"sizes": sizes, "invitations": invitations, "pairs": pairs}


def _prepare(candidates: Candidates, design: Design) -> tuple[Simulation, dict[str, Any]]:
    arms = [name for name in STRATEGY_LABELS if name in design.strategies]
    simulation = Simulation(candidates, arms, design.people, design.runs, design.seed)
    rankings = {STRATEGY_LABELS[name]: rank_for_all(candidates, name, design.seed) for name in arms}
    short, left_out = shortfalls(candidates, rankings), simulation.left_out
    if len(left_out) == len(arms):
        raise InputError(" ".join(["No condition can run.", *left_out.values(), *short]))
    return simulation, {
        "simulated": True,
        "design": vars(design),
        "provenance": candidates.caveats,
        "shortfalls": short,
        "left_out": {STRATEGY_LABELS[name]: why for name, why in left_out.items()},
    }
