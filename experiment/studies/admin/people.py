"""Enrolling people, and handing out their links."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from experiment.spreadsheets import write_csv
from experiment.studies.admin.forms import PeopleForm
from experiment.studies.jobs import queue_seed_sets
from experiment.studies.lifecycle import lacking_seed_sets
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, problems_on, render_page, submitted

PEOPLE_A_PAGE = 50


def people(request: HttpRequest, study: Study) -> HttpResponse:
    form = submitted(PeopleForm, request)
    if form.is_valid():
        with problems_on(form, "people"):
            _enrol_upload(request, study, form.cleaned_data["people"])
            return redirect(page_url(study))
    listed = study.participants.select_related("condition").order_by("number")
    if search := request.GET.get("q", "").strip():
        listed = listed.filter(Q(email__icontains=search) | Q(member=search))
    page = Paginator(listed, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    return render_page(
        request, "studies/people.html", study, tab="people", form=form, page=page, search=search
    )


def _enrol_upload(request: HttpRequest, study: Study, upload: UploadedFile) -> None:
    from experiment.studies.enrolment import enrol
    from seeding.readers.people import read_people

    with TemporaryDirectory() as folder:
        listed = read_people(Path(folder, FileSystemStorage(folder).save(upload.name, upload)))
    wave = enrol(study, listed.people)
    if lacking_seed_sets(study).exists():
        queue_seed_sets(study, request.user)
    messages.success(request, f"Enrolled and assigned: {len(wave.participants):,}.")
    for note in (*listed.notes, *wave.notes):
        messages.warning(request, note)


def links(request: HttpRequest, study: Study) -> HttpResponse:
    """For a mail merge. It leaves the condition out, so that no message can reveal it."""
    name = content_disposition_header(True, f"{slugify(study.name)}-links.csv")
    response = HttpResponse(content_type="text/csv", headers={"Content-Disposition": name})
    rows = ((one.email, one.name, one.link) for one in study.participants.order_by("number"))
    write_csv(response, ("email", "name", "link"), rows)
    return response
