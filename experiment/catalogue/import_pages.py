"""Importing a data set in the admin: upload, preview, and follow the job."""

from typing import TYPE_CHECKING

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue import uploads
from experiment.catalogue.forms import ImportForm, NamingForm
from experiment.catalogue.models import Dataset
from experiment.catalogue.photos.pages import start_page
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench import staging
from experiment.workbench.columns import ColumnsForm
from experiment.workbench.pages import problems_on, render_page, researcher, submitted
from experiment.workbench.staging import Staged

if TYPE_CHECKING:
    from seeding.readers.preview import Preview
    from seeding.readers.tables.headers import Header

TITLES = {
    "log": "Tag log",
    "details": "Item details",
    "metadata": "Item details that replace the data set’s own",  # noqa: RUF001
    "relevance": "Relevance",
    "judgements": "Judgements",
    "usage": "Usage",
    "follows": "Follows",
}


def import_page(request: HttpRequest) -> HttpResponse:
    if "photos" in request.GET:
        return start_page(request)
    waiting = staging.waiting(researcher(request).pk, uploads.PURPOSE)
    token = request.GET.get("upload", "").replace("\0", "")
    if not token:
        return _upload_page(request, list(waiting.values()))
    job = uploads.latest_import(token, researcher(request))
    if job and job.link:
        return redirect(job.link)
    if job and job.unfinished:
        if "stop" in request.POST:
            queue.cancel(job)
        if request.method == "POST":
            return redirect(request.get_full_path())
        return render_page(request, "catalogue/import_job.html", Dataset, job=job, title="Import")
    if token not in waiting:
        messages.warning(request, staging.GONE)
    elif "cancel" in request.POST:
        waiting[token].discard()
        messages.success(request, "The upload is removed, and nothing was imported.")
    else:
        return _preview_page(request, waiting[token], job)
    return redirect(request.path)


def _upload_page(request: HttpRequest, waiting: list[Staged]) -> HttpResponse:
    form = submitted(ImportForm, request)
    if form.is_valid():
        files = {part: request.FILES.getlist(part) for part in form.PARTS}
        details = {field: form.cleaned_data[field] for field in ("name", "release")}
        upload = uploads.stage(request.user, uploads.PURPOSE, files, **details)
        with problems_on(form):
            _preview(upload)
            return redirect(f"{request.path}?upload={upload.token}")
        upload.discard()
    context = {"form": form, "waiting": waiting, "title": "Import"}
    return render_page(request, "catalogue/import.html", Dataset, **context)


def _preview_page(request: HttpRequest, upload: Staged, failed: Job | None) -> HttpResponse:
    from seeding.readers.preview import part_of_table

    preview, release = _preview(upload), upload.details["release"]
    noun = preview.noun or ("artist" if release == "hetrec-lastfm" else "movie")
    remembered = upload.details.get("choices", {"name": upload.details["name"], "noun": noun})
    choices = request.POST.dict() if "name" in request.POST else remembered
    form = NamingForm(choices, label_suffix="")
    tables = {
        kind: ColumnsForm(preview.tables[kind], choices, kind, title)
        for kind, title in TITLES.items()
        if kind in preview.tables
    }
    ready = form.is_valid() and all(table.is_valid() and table.seen for table in tables.values())
    if "confirm" in request.POST and ready:
        headers: dict[str, dict[str, Header]] = {}
        for kind, table in tables.items():
            headers.setdefault(part_of_table(kind), {})[table.table.name] = table.header
        name, noun = form.cleaned_data["name"], form.cleaned_data["noun"]
        choices.pop("csrfmiddlewaretoken", None)
        upload.keep(uploads.LIFETIME, name=name, choices=choices)
        uploads.queue_import(upload, name, noun, headers, researcher(request))
        return redirect(request.get_full_path())
    if "confirm" in request.POST:
        messages.warning(request, "Nothing is imported yet. Check the choices below.")
    context = {"form": form, "tables": tables.values(), "preview": preview, "release": release}
    return render_page(
        request, "catalogue/import_preview.html", Dataset, job=failed, title="Import", **context
    )


def _preview(upload: Staged) -> "Preview":
    from seeding.readers.preview import preview_dataset

    return preview_dataset(**{part: upload.path(part) for part in ImportForm.PARTS})
