"""Finished studies whose answers count as judgements.

The catalogue, which lies below this app, finds `state` and `pages` through STUDY_ANSWERS.
"""

from collections.abc import Iterator

from django.db.models import QuerySet

from analytics.models import Judging
from experiment.studies.models import Study, Task
from seeding.errors import InputError


def finished_studies(dataset: int) -> QuerySet[Study]:
    return Study.objects.filter(dataset=dataset, state=Study.State.CLOSED, simulated=False)


def judging_studies(dataset: int) -> QuerySet[Study]:
    return finished_studies(dataset).filter(pk__in=Judging.objects.values("study")).order_by("id")


def add_answers(study: Study) -> None:
    if not finished_studies(study.dataset_id).contains(study):
        raise InputError("Only a closed study of real people can be added. Close it first.")
    Judging.objects.get_or_create(study=study)


def remove_answers(study: Study) -> None:
    Judging.objects.filter(study=study).delete()


def state(dataset: int) -> list[tuple[int, int, int]]:
    """Changes whenever `pages` does: a withdrawal or an exclusion raises the revision."""
    return [
        (study.pk, study.revision, Task.objects.counted(study).count())
        for study in judging_studies(dataset)
    ]


def pages(dataset: int) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
    for study in judging_studies(dataset):
        counted = Task.objects.counted(study).order_by("id")
        yield from counted.values_list("tag", "shown", "chosen", "unseen").iterator()
