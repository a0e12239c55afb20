"""Whether the site suggested tags in the same way in both windows."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta

from experiment.community.models import Showing
from seeding.persistence import Windows


def suggestions_change(datasets: Collection[int], windows: Windows) -> str:
    """What differed, or blank. It goes by what members were shown, as a choice acts only then."""
    before, after = (_choices_shown(datasets, start, windows.days) for start in windows[:2])
    free = {split for split, in_field in before if not in_field}
    if before == after and len(free) <= 1:
        return ""
    return f"{_named(before)} in the earlier window, {_named(after)} in the later"


def _choices_shown(datasets: Collection[int], start: date, days: int) -> set[tuple[str, bool]]:
    since = datetime.combine(start, time.min, UTC)
    rows = Showing.objects.filter(
        dataset__in=datasets, shown_at__gte=since, shown_at__lt=since + timedelta(days)
    )
    return {(split, bool(field)) for split, field in rows.values_list("split", "field").distinct()}


def _named(choices: set[tuple[str, bool]]) -> str:
    names = (split.replace(" ", " with ") + " in fields" * field for split, field in choices)
    return " and ".join(sorted(names)) or "none"
