"""Keeping a study's stored analysis up to date with its answers."""

from importlib.metadata import version
from typing import Any

from django.db import transaction
from django.db.models import Count, Sum
from django.urls import reverse

from analytics.models import Analysis
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies.jobs import study_of_job
from experiment.studies.models import Study, Task
from seeding.errors import InputError
from seeding.progress import Progress, silent

VERSION = version("tagseed")


def inputs_of(study: Study) -> dict[str, Any]:
    """What a result depends on."""
    open_pages = Task.objects.filter(tally__condition__study=study, answered_at=None)
    return {
        "version": VERSION,
        "revision": study.revision,
        "seed": study.seed,
        "corpus": study.corpus.digest,
        "genome": study.genome.digest if study.genome else None,
        "protocol": study.settings,
        # Every answer moves its participant's open page, and those are few enough to count.
        **open_pages.aggregate(open=Count("id"), places=Sum("position")),
        **study.participants.filter(exclusion="").aggregate(
            enrolled=Count("id"),
            declined=Count("declined_at"),
            started=Count("started_at"),
            finished=Count("finished_at"),
        ),
    }


def report_on(study: Study, finished_only: bool = False, progress: Progress = silent) -> Analysis:
    from analytics.analyses.comparison import compare_conditions

    if study.genome_id is None:
        raise InputError("The study has no seed sets yet, so there is nothing to report.")
    # Read first, so that an answer arriving meanwhile leaves this analysis out of date.
    inputs = inputs_of(study)
    result = compare_conditions(study, finished_only, progress)
    with transaction.atomic():
        if (current := study.locked()).revision == study.revision:
            Analysis.objects.filter(study=study, finished_only=finished_only).delete()
            return Analysis.objects.create(
                study=study, finished_only=finished_only, inputs=inputs, result=result
            )
    # Someone withdrew or was excluded meanwhile.
    return report_on(current, finished_only, progress)


def refresh(study: Study, finished_only: bool, owner: Any) -> Job:
    """The job that is bringing the analysis up to date; a new one if none is."""
    subject = f"{study.subject}:{'finished' if finished_only else 'all'}"
    job = queue.latest(analyse, subject)
    if job and job.unfinished:
        return job
    return queue.enqueue(
        analyse,
        title=f"Analyse {study}",
        subject=subject,
        owner=owner,
        study=study.pk,
        finished_only=finished_only,
    )


def analyse(*, study: int, finished_only: bool, progress: Progress) -> str:
    report_on(study_of_job(study), finished_only, progress)
    return reverse("admin:studies_study_results", args=[study]) + "?finished" * finished_only
