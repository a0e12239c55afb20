"""A study's whole set-up in one call, for scripts. It leaves nothing behind if a step fails."""

from collections.abc import Iterable, Sequence
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.studies.enrolment import enrol
from experiment.studies.lifecycle import create_study, open_study
from experiment.studies.models import Study
from experiment.studies.seed_sets import choose_seed_sets
from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent
from seeding.readers.roles.people import Person
from seeding.strategies import PAPER_STRATEGIES


def launch_study(
    name: str,
    dataset: Dataset,
    people: Sequence[Person],
    strategies: Iterable[str] = PAPER_STRATEGIES,
    *,
    opened: bool = False,
    progress: Progress = silent,
    **design: Any,
) -> tuple[Study, list[str]]:
    """The study and what the researcher should know of it. `design` goes to `create_study`."""
    study = create_study(name, dataset, strategies, **design)
    # Not one transaction: on SQLite that would stop other studies while relevance is estimated.
    try:
        choose_seed_sets(study, part_of(progress, 0, 0.8))
        wave = enrol(study, people)
        if not wave.participants:
            raise InputError(" ".join(["Nobody could be enrolled.", *wave.notes]))
        choose_seed_sets(study, part_of(progress, 0.8, 1))
        if opened:
            open_study(study)
    except BaseException:
        study.delete()
        raise
    left_out = study.conditions.exclude(left_out="")
    return study, [
        *(caveat["note"] for caveat in study.provenance),
        *study.shortfalls,
        *wave.notes,
        *(f"{condition} is left out. {condition.left_out}" for condition in left_out),
    ]
