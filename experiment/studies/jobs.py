"""Study work that runs in the background. The numerical libraries load only when it does."""

from typing import Any

from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.progress import Progress


def queue_seed_sets(study: Study, owner: Any = None) -> Job:
    title = f"Choose seed sets for {study}"
    return queue.enqueue(prepare, title=title, subject=study.subject, owner=owner, study=study.pk)


def prepare(*, study: int, progress: Progress) -> str:
    from experiment.studies.seed_sets import choose_seed_sets

    found = Study.of_job(study)
    choose_seed_sets(found, progress)
    return page_url(found)
