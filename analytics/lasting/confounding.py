"""What else may have moved the use of tags between two windows."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta

from experiment.community.models import Application, Showing, Trial, TrialTag
from experiment.studies.models import Study
from experiment.studies.publishing import published_applications
from seeding.analysis.before_after import Windows


def suggestions_change(datasets: Collection[int], windows: Windows) -> str:
    """What differed, or blank. It goes by what members were shown, as a choice acts only then."""
    before, after = (_choices_shown(datasets, start, windows.days) for start in windows[:2])
    free = {split for split, in_field in before if not in_field}
    if before == after and len(free) <= 1:
        return ""
    return f"{_named(before)} in the earlier window, {_named(after)} in the later"


def seeded_by_others(datasets: Collection[int], windows: Windows, own: Study | Trial) -> set[str]:
    """The keys that another trial or a published study seeded in the windows, or between them."""
    start, end = _midnight(windows.before), _midnight(windows.after + timedelta(windows.days))
    tried = TrialTag.objects.filter(
        trial__dataset__in=datasets, seeded=True, trial__started_at__lt=end
    ).exclude(trial__stopped_at__lt=start)
    published = Application.objects.filter(
        dataset__in=datasets, source=Application.Source.STUDY, time__gte=start, time__lt=end
    )
    if isinstance(own, Trial):
        tried = tried.exclude(trial=own)
    else:
        published = published.exclude(pk__in=published_applications(own))
    return {*tried.values_list("key", flat=True), *published.values_list("key", flat=True)}


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _choices_shown(datasets: Collection[int], start: date, days: int) -> set[tuple[str, bool]]:
    since = _midnight(start)
    rows = Showing.objects.filter(
        dataset__in=datasets, shown_at__gte=since, shown_at__lt=since + timedelta(days)
    )
    return {(split, bool(field)) for split, field in rows.values_list("split", "field").distinct()}


def _named(choices: set[tuple[str, bool]]) -> str:
    names = (split.replace(" ", " with ") + " in fields" * field for split, field in choices)
    return " and ".join(sorted(names)) or "none"
