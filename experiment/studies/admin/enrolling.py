"""Enrolling a wave of people, from a list or the data set's members, after a preview."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue import uploads
from experiment.studies.jobs import queue_seed_sets
from experiment.studies.lifecycle import lacking_seed_sets
from experiment.studies.models import Participant, Study
from experiment.studies.models.design import new_seed
from experiment.workbench import staging
from experiment.workbench.columns import ColumnsForm
from experiment.workbench.pages import (
    page_url,
    problems_on,
    render_page,
    researcher,
    sees_addresses,
    submitted,
)
from experiment.workbench.staging import Staged
from seeding.errors import InputError

if TYPE_CHECKING:
    from seeding.readers.roles.people import People

LIFETIME = timedelta(hours=1)  # short, as the file holds addresses


class PeopleForm(forms.Form):
    people = forms.FileField(
        label="List of people",
        help_text="CSV, TSV or xlsx with a column of addresses, and optionally member ids and "
        "names. Personalized needs member ids from the data set.",
    )


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label="How many",
        min_value=1,
        required=False,
        help_text="Drawn at random from those not yet enrolled. Leave blank for all of them.",
    )
    active_since = forms.DateField(
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Only members who applied a tag on or after this day.",
    )
    seed = forms.IntegerField(
        label="Random seed",
        min_value=0,
        max_value=2**31 - 1,
        required=False,
        help_text="To repeat a draw. If left blank, one is chosen and recorded.",
    )


class ListSampleForm(SampleForm):
    addresses_only = forms.BooleanField(
        label="Only add addresses to members who are already enrolled",
        required=False,
        help_text="For members whom you sampled earlier. Nobody new is enrolled.",
    )


@dataclass(frozen=True)
class Outcome:
    notes: list[str]
    enrolled: list[Participant] = field(default_factory=list)
    addressed: int | None = None  # if that was all that was asked for

    @property
    def with_history(self) -> int:
        return sum(person.has_history for person in self.enrolled)


def enrol_page(request: HttpRequest, study: Study) -> HttpResponse:
    if "upload" not in request.GET:
        return _start_page(request, study)
    upload = staging.waiting(researcher(request).pk, study.subject).get(request.GET["upload"])
    if upload is None:
        messages.warning(request, staging.GONE)
    elif "cancel" in request.POST:
        upload.discard()
        messages.success(request, "Cancelled. Nobody was enrolled, and nothing is kept.")
    else:
        return _preview_page(request, study, upload)
    return redirect(page_url(study, "people"))


def _start_page(request: HttpRequest, study: Study) -> HttpResponse:
    form, sample = PeopleForm(label_suffix=""), SampleForm(label_suffix="")
    if "members" in request.POST:
        sample = submitted(SampleForm, request)
        if sample.is_valid():
            choices = {name: request.POST.get(name, "") for name in sample.fields}
            return _to_preview(request, _stage(request, study, choices))
    elif request.method == "POST":
        if not sees_addresses(request):
            raise PermissionDenied
        form = submitted(PeopleForm, request)
        if form.is_valid():
            upload = _stage(request, study, {}, form.cleaned_data["people"])
            with problems_on(form, "people"):
                _columns(request, upload)
                return _to_preview(request, upload)
            upload.discard()
    return render_page(request, "studies/enrol.html", study, tab="people", form=form, sample=sample)


def _stage(request: HttpRequest, study: Study, choices: dict[str, Any], *files: Any) -> Staged:
    # The seed is fixed now, so that the sample which is enrolled is the one that was previewed.
    return uploads.stage(
        request.user, study.subject, {"people": files}, LIFETIME, seed=new_seed(), choices=choices
    )


def _to_preview(request: HttpRequest, upload: Staged) -> HttpResponse:
    return redirect(f"{request.path}?upload={upload.token}")


def _columns(request: HttpRequest, upload: Staged) -> ColumnsForm | None:
    from seeding.readers.roles.people import PEOPLE
    from seeding.readers.tables.glimpse import glimpse

    if not (path := upload.path("people")):
        return None
    if not sees_addresses(request):
        raise PermissionDenied
    return ColumnsForm(glimpse(path, PEOPLE), request.POST, "people", "List of people")


def _preview_page(request: HttpRequest, study: Study, upload: Staged) -> HttpResponse:
    from seeding.readers.roles.people import read_people

    table, path = _columns(request, upload), upload.path("people")
    choices = request.POST if request.method == "POST" else upload.details["choices"]
    form = (ListSampleForm if table else SampleForm)(choices, label_suffix="")
    listed = outcome = None
    if form.is_valid() and (table is None or table.is_valid()):
        with problems_on(form):
            listed = read_people(path, header=table.header) if path and table else None
            if "confirm" in request.POST and (table is None or table.seen):
                with upload.used_once():
                    outcome = _carry_out(study, upload, listed, form.cleaned_data)
                return _finish(request, study, outcome)
            # Done and undone, so that the preview cannot differ from the real thing.
            with transaction.atomic():
                outcome = _carry_out(study, upload, listed, form.cleaned_data)
                transaction.set_rollback(True)
    rejected = listed.skipped.total() if listed else 0
    context = {
        "form": form,
        "table": table,
        "listed": listed,
        "rejected": rejected,
        "outcome": outcome,
    }
    return render_page(request, "studies/enrol_preview.html", study, tab="people", **context)


def _carry_out(
    study: Study, upload: Staged, listed: "People | None", choices: dict[str, Any]
) -> Outcome:
    from experiment.studies.enrolment import Sample, enrol, give_addresses

    people, notes = (listed.people, listed.notes) if listed else (None, [])
    size, since, seed = choices["size"], choices["active_since"], choices["seed"]
    if people and choices["addresses_only"]:
        if size or since:
            raise InputError("Adding addresses draws no sample. Clear the size and the date.")
        if not any(person.member for person in people):
            raise InputError("Addresses are matched by member id. Choose the column of ids.")
        return Outcome(notes, addressed=give_addresses(study, people))
    sample = Sample(size, since, upload.details["seed"] if seed is None else seed)
    path = upload.path("people")
    source = path.name if path else "the data set's members"
    wave = enrol(
        study, people, source=source, sample=sample if size or since else None, notes=notes
    )
    return Outcome(wave.notes, wave.participants)


def _finish(request: HttpRequest, study: Study, outcome: Outcome) -> HttpResponse:
    if lacking_seed_sets(study).exists():
        queue_seed_sets(study, request.user)
    if outcome.addressed is None:
        messages.success(request, f"Enrolled and assigned: {len(outcome.enrolled):,}.")
    else:
        messages.success(request, f"Given an address: {outcome.addressed:,}.")
    for note in outcome.notes:
        messages.warning(request, note)
    return redirect(page_url(study, "people"))
