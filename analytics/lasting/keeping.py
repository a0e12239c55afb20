"""Storing a study's lasting effect, which holds until the day or the study changes."""

from functools import partial
from typing import Any

from django.utils import timezone

from analytics.models import LastingEffect
from analytics.reporting.keeping import VERSION, keep_for_study
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.progress import Progress, silent


def stored_effect(study: Study) -> LastingEffect | None:
    stored = LastingEffect.objects.filter(study=study).first()
    return stored if stored and stored.inputs == _inputs(study) else None


def lasting_effect_of(study: Study, progress: Progress = silent) -> LastingEffect:
    from analytics.lasting.measuring import measure

    measuring = partial(measure, today=timezone.now().date(), progress=progress)
    return keep_for_study(LastingEffect, study, _inputs, measuring)


def measure_effect(*, study: int, progress: Progress) -> str:
    lasting_effect_of(found := Study.of_job(study), progress)
    return page_url(found, "lasting")


def _inputs(study: Study) -> dict[str, Any]:
    logs = study.later_logs or study.dataset
    return {
        "version": VERSION,
        "revision": study.revision,
        "published": [str(study.published_at), str(study.published_elsewhere_on)],
        "snapshots": list(logs.snapshots.order_by("id").values_list("id", flat=True)),
        "day": str(timezone.now().date()),
    }
