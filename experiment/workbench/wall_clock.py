"""Editing a moment as the wall clock of some time zone shows it."""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

_FORMAT = "%Y-%m-%dT%H:%M"


class WallClockField(forms.DateTimeField):
    """Gives the time as typed, with no zone. `moment_of` then places it."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, _FORMAT)

    def to_python(self, value: Any) -> datetime | None:
        typed = super().to_python(value)
        return typed and typed.replace(tzinfo=None)


def wall_clock(moment: datetime | None, zone: str) -> str:
    """A field's initial value."""
    return moment.astimezone(ZoneInfo(zone)).strftime(_FORMAT) if moment else ""


def moment_of(typed: datetime | None, zone: str) -> datetime | None:
    if typed is None:
        return None
    local = typed.replace(tzinfo=ZoneInfo(zone))
    if not 2000 <= typed.year < 2200:
        raise forms.ValidationError("Check the year.")
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise forms.ValidationError(
            f"The clocks change then in {zone}, so that time comes twice or not at all. "
            "Choose an hour earlier or later."
        )
    return local.astimezone(UTC)
