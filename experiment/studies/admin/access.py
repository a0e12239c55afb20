"""When and how people can get in: the schedule and the open link."""

from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.studies import prolific
from experiment.studies.models import Study
from experiment.studies.schedule import schedule
from experiment.workbench.pages import page_url, problems_on, render_page, submitted
from experiment.workbench.wall_clock import WallClockField, moment_of, wall_clock


class ScheduleForm(forms.Form):
    opens_at = WallClockField(label="Open at", required=False, help_text="Blank: open by hand.")
    closes_at = WallClockField(label="Close at", required=False, help_text="Blank: close by hand.")
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in sorted(available_timezones())],
        help_text="For these times, and for those of the study's mail.",
    )

    def clean(self) -> None:
        for name in ("opens_at", "closes_at"):
            typed = self.cleaned_data.pop(name, None)
            try:
                self.cleaned_data[name] = moment_of(
                    typed, self.cleaned_data.get("time_zone", "UTC")
                )
            except forms.ValidationError as error:
                self.add_error(name, error)


class OpenLinkForm(forms.ModelForm):
    completion_code = forms.RegexField(
        r"^[\w-]{1,40}$",
        label="Prolific completion code",
        required=False,
        strip=True,
        help_text="With a code, everyone who joins must have a Prolific ID, and gets the code "
        "and a way back to Prolific when they finish.",
        error_messages={"invalid": "Give the code alone, such as C1A2B3C4, not its address."},
    )

    class Meta:
        model = Study
        fields = ("joinable", "join_limit", "completion_code")
        labels = {"joinable": "Let anyone with the link take part", "join_limit": "Most people"}
        help_texts = {
            "joinable": "Each is assigned to a condition when they consent.",
            "join_limit": "Counts those who have finished or are at work, apart from invited "
            "people. Withdrawing, or 30 minutes without an answer, frees a place. Someone who "
            "comes back can still finish, so the total can end above this.",
        }


def schedule_page(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {
        "opens_at": wall_clock(study.opens_at, study.time_zone),
        "closes_at": wall_clock(study.closes_at, study.time_zone),
        "time_zone": study.time_zone,
    }
    form = submitted(ScheduleForm, request, initial=initial)
    if study.state == Study.State.OPEN:
        del form.fields["opens_at"]
    if form.is_valid():
        with problems_on(form):
            times = form.cleaned_data
            schedule(study, times["opens_at"], times["closes_at"], times["time_zone"], request.user)
            messages.success(request, "The schedule is saved.")
            return redirect(page_url(study))
    return render_page(request, "studies/schedule.html", study, tab="change", form=form)


def open_link_page(request: HttpRequest, study: Study) -> HttpResponse:
    form = submitted(OpenLinkForm, request, instance=study)
    if form.is_valid():
        study.save(update_fields=OpenLinkForm.Meta.fields)
        messages.success(request, "The open link's settings are saved.")
        return redirect(page_url(study, "open_link"))
    placeholders = "&".join(f"{name}={{{{%{name}%}}}}" for name in prolific.PARAMETERS)
    return render_page(
        request,
        "studies/open_link.html",
        study,
        tab="people",
        form=form,
        prolific_link=f"{study.join_link}?{placeholders}",
        joined=study.participants.filter(wave=None).count(),
    )
