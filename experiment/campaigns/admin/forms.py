from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms

from experiment.campaigns import texts
from experiment.campaigns.models import Campaign
from experiment.workbench.wall_clock import WallClockField, moment_of, wall_clock
from seeding.errors import InputError


class TextForm(forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ("subject", "body")
        widgets = {"body": forms.Textarea({"rows": 18, "maxlength": 20_000})}
        help_texts = {
            "body": "Markdown. A link to {{ link }} in a paragraph of its own becomes a button. "
            "A way to unsubscribe is always added."
        }

    def clean_subject(self) -> str:
        return self._checked("subject", texts.check_subject)

    def clean_body(self) -> str:
        return self._checked("body", texts.check_body)

    def _checked(self, name: str, check: Callable[[str], None]) -> str:
        try:
            check(self.cleaned_data[name])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data[name]


class TimingForm(forms.Form):
    send_at = WallClockField(label="Send at", required=False)
    days_after = forms.IntegerField(
        label="Remind automatically after this many days",
        min_value=1,
        max_value=365,
        required=False,
        help_text="Counted from each person's own invitation. Blank: not automatic.",
    )
    per_hour = forms.IntegerField(
        label="Most messages an hour",
        min_value=1,
        max_value=1_000_000,
        required=False,
        help_text="Spaced evenly. Blank: as fast as the mail server takes them.",
    )

    def __init__(self, campaign: Campaign, **options: Any) -> None:
        self.campaign, self.zone = campaign, campaign.study.time_zone
        initial = {
            "send_at": wall_clock(campaign.send_at, self.zone),
            "days_after": campaign.days_after,
            "per_hour": campaign.per_hour,
        }
        super().__init__(initial=initial, **options)
        self.fields["send_at"].help_text = f"Time zone: {self.zone}. Blank: send by hand."
        if not campaign.is_reminder:
            del self.fields["days_after"]

    def clean_send_at(self) -> datetime | None:
        if self.data.get("send_at") == self.initial["send_at"]:
            return self.campaign.send_at  # exactly, though the field shows only minutes
        return moment_of(self.cleaned_data["send_at"], self.zone)


class TestForm(forms.Form):
    to = forms.EmailField(label="Send a test to")


class AddressForm(forms.Form):
    address = forms.EmailField()
