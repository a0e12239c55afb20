"""Simulations asked for in the admin. The job keeps the result."""

from typing import Any

from experiment.catalogue.models import Dataset
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.simulation.design import Design


def ask(dataset: Dataset, protocol: Protocol, design: Design, planning: bool, owner: Any) -> Job:
    return queue.enqueue(
        run,
        title=f"{'Plan a study of' if planning else 'Simulate'} {dataset}",
        subject=_subject(dataset, owner),
        owner=owner,
        dataset=dataset.pk,
        protocol=vars(protocol),
        design=vars(design),
        planning=planning,
    )


def latest(dataset: Dataset, owner: Any) -> Job | None:
    return queue.latest(run, _subject(dataset, owner))


def run(
    *,
    dataset: int,
    protocol: dict[str, Any],
    design: dict[str, Any],
    planning: bool,
    progress: Progress,
) -> tuple[str, dict[str, Any]]:
    from analytics.planning.simulating import plan, simulate

    found = Dataset.of_job(dataset)
    result = (plan if planning else simulate)(
        found, Protocol(**protocol), Design(**design), progress
    )
    return page_url(found, "simulate"), result


def _subject(dataset: Dataset, owner: Any) -> str:
    return f"{dataset.subject}:simulation:{owner.pk}"
