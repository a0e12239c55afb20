"""Keeping a study's stored analysis up to date with its answers."""

from functools import partial
from typing import Any

from django.db.models import Count, Func, Sum

from analytics.models import Analysis
from analytics.reporting.keeping import VERSION, keep_for_study
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies.models import Study, Task
from experiment.workbench.pages import page_url
from seeding.progress import Progress, silent
from seeding.strategies import STRATEGY_LABELS

FORMAT = 2  # of a stored result; one in another format is analysed again


class _WithoutPeople(Func):
    """A result less its lists of participants, which run to megabytes and no page shows."""

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        paths = ", ".join(f"""'$.conditions."{arm}".participants'""" for arm in STRATEGY_LABELS)
        return self.as_sql(compiler, connection, template=f"json_remove(%(expressions)s, {paths})")

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        arms = (
            "SELECT jsonb_object_agg(key, value - 'participants') "
            "FROM jsonb_each(%(expressions)s -> 'conditions')"
        )
        template = f"(%(expressions)s || jsonb_build_object('conditions', ({arms})))"
        return self.as_sql(compiler, connection, template=template)


def stored(study: Study, finished_only: bool) -> tuple[Analysis, dict[str, Any]] | None:
    """The latest analysis, and as much of its result as pages and tables need."""
    analyses = Analysis.objects.filter(
        study=study, finished_only=finished_only, inputs__format=FORMAT
    )
    found = analyses.defer("result").annotate(findings=_WithoutPeople("result")).first()
    return (found, found.findings) if found else None


def inputs_of(study: Study) -> dict[str, Any]:
    """What a result depends on."""
    open_pages = Task.objects.filter(tally__condition__study=study, answered_at=None)
    return {
        "version": VERSION,
        "format": FORMAT,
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
            surveyed=Count("surveyed_at"),
        ),
    }


def report_on(study: Study, finished_only: bool = False, progress: Progress = silent) -> Analysis:
    from analytics.results.measuring import compare_conditions

    measure = partial(compare_conditions, finished_only=finished_only, progress=progress)
    return keep_for_study(Analysis, study, inputs_of, measure, finished_only=finished_only)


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
    report_on(found := Study.of_job(study), finished_only, progress)
    return page_url(found, "results") + "?finished" * finished_only
