"""Enrolling a wave of people."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django import forms
from django.contrib import messages
from django.core.files.storage import FileSystemStorage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.studies.jobs import queue_seed_sets
from experiment.studies.lifecycle import lacking_seed_sets
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, problems_on, render_page, submitted


class PeopleForm(forms.Form):
    people = forms.FileField(
        label="List of people",
        help_text="CSV, TSV or xlsx with an email column, and optionally member and name. "
        "Personalized needs member ids from the data set.",
    )


def enrol_page(request: HttpRequest, study: Study) -> HttpResponse:
    from experiment.studies.enrolment import enrol
    from seeding.readers.people import read_people

    form = submitted(PeopleForm, request)
    if form.is_valid():
        with problems_on(form, "people"), TemporaryDirectory() as folder:
            upload = form.cleaned_data["people"]
            listed = read_people(Path(folder, FileSystemStorage(folder).save(upload.name, upload)))
            wave = enrol(study, listed.people, source=upload.name, notes=listed.notes)
            if lacking_seed_sets(study).exists():
                queue_seed_sets(study, request.user)
            messages.success(request, f"Enrolled and assigned: {len(wave.participants):,}.")
            for note in wave.notes:
                messages.warning(request, note)
            return redirect(page_url(study, "people"))
    return render_page(request, "studies/enrol.html", study, tab="people", form=form)
