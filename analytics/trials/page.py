"""Making a trial's report, and drawing a stored one."""

from typing import Any

from django.utils import timezone

from analytics.reporting.arm_figures import bars
from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from analytics.trials.sheets import ARMS, sheets_of
from experiment.community.models import Trial
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress


def report_trial(*, trial: int, progress: Progress) -> tuple[str, Result]:
    from analytics.trials.measuring import analyse

    if not (found := Trial.objects.filter(pk=trial).first()):
        raise InputError("The trial's data set has been deleted.")
    progress(0, "Counting applications and use")
    return page_url(found.dataset, "trial", found.pk), analyse(found, timezone.now())


def _describe(result: Result) -> dict[str, Any]:
    arms = [
        arm | {"label": label, "strategy": colour}
        for arm, label, colour in zip(
            result["arms"], ARMS, (result["strategy"], "baseline"), strict=False
        )
    ]
    figures = {}
    if any(arm["applications"] for arm in arms):
        figures["gain"] = bars(result, arms, "gain_interval", "Gain, bits", "no applications")
    return {"seeded": arms[0], "figures": figures}


PRESENTATION = Presentation("Trial on {dataset}", "trials/findings.html", _describe, sheets_of)
