"""Making a trial's report, and drawing a stored one."""

from typing import Any

from django.utils import timezone

from analytics.chart_style import caption
from analytics.charts.gains import bars
from analytics.presentation import shown
from analytics.tables import Result
from analytics.tables.files import FORMATS
from analytics.trials.sheets import ARMS, trial_sheets
from experiment.community.models import Trial
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress


def report_trial(*, trial: int, progress: Progress) -> tuple[str, Result]:
    from analytics.trials.analysis import analyse

    if not (found := Trial.objects.filter(pk=trial).first()):
        raise InputError("The trial's data set has been deleted.")
    progress(0, "Counting applications and use")
    return page_url(found.dataset, "trial", found.pk), analyse(found, timezone.now())


def page_context(trial: Trial, result: Result) -> dict[str, Any]:
    arms = [
        arm | {"label": label, "strategy": colour}
        for arm, label, colour in zip(
            result["arms"], ARMS, (trial.strategy, "baseline"), strict=False
        )
    ]
    figures = {}
    if any(arm["applications"] for arm in arms):
        figures["gain"] = bars(result, arms, "gain_interval", "Gain, bits", "no applications")
        figures["gain"]["layout"]["height"] = 240
    sheets = trial_sheets(result).items()
    tables = {name: shown(name, sheet, "?file={}".format) for name, sheet in sheets}
    return {"result": result, "seeded": arms[0], "figures": figures, "tables": tables}


def table_file(result: Result, file_name: str) -> str | None:
    name, _, ending = file_name.partition(".")
    sheet, write = trial_sheets(result).get(name), FORMATS.get(ending)
    return write(sheet, caption(result).replace("<br>", " ")) if sheet and write else None
