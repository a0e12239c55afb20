"""Uploading photos in the admin, to start a data set or to add to one."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue import photo_files, uploads
from experiment.catalogue.forms import FilesField, NameForm, SeveralFiles
from experiment.catalogue.models import Dataset
from experiment.catalogue.photos import limits
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench import staging
from experiment.workbench.pages import page_url, problems_on, render_page, researcher, submitted
from seeding.errors import InputError
from seeding.progress import Progress

PURPOSE = "photos"
_PER_PAGE = 48
UPLOADS_SHOWN = 3


class PhotosForm(forms.Form):
    photos = FilesField(
        allow_empty_file=True,  # named with the other bad files, so that the good ones are kept
        widget=SeveralFiles({"data-most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}),
        help_text=f"JPEG, PNG, WebP or GIF, each up to {limits.MEGABYTES} MB and "
        f"{limits.MEGAPIXELS} megapixels. Choose up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES} "
        f"files, or a zip of up to {limits.PHOTOS:,}. File names become titles, which everyone "
        "sees. Locations and other metadata are removed.",
    )

    def clean_photos(self) -> list[Any]:
        if not self.cleaned_data["photos"]:
            raise forms.ValidationError("Choose some images, or a zip of them.")
        return list(self.cleaned_data["photos"])


class StartForm(PhotosForm, NameForm):
    pass


def start_page(request: HttpRequest) -> HttpResponse:
    form = submitted(StartForm, request)
    if form.is_valid():
        from experiment.catalogue.photos.adding import start_dataset

        with problems_on(form, "name"):
            dataset = start_dataset(form.cleaned_data["name"], [request.user])
            return _queue(request, dataset, form)
    return render_page(request, "catalogue/photos_start.html", Dataset, form=form, title="Photos")


def photos_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = submitted(PhotosForm, request)
    if form.is_valid():
        return _queue(request, dataset, form)
    items = photo_files.items_with_photos(dataset).order_by("-pk")
    return render_page(
        request,
        "catalogue/photos.html",
        dataset,
        tab="photos",
        form=form,
        jobs=Job.objects.filter(subject__startswith=_subject(dataset))[:UPLOADS_SHOWN],
        page=Paginator(items, _PER_PAGE).get_page(request.GET.get("page")),
    )


def _subject(dataset: Dataset) -> str:
    return f"{dataset.subject}:photos:"


def _queue(request: HttpRequest, dataset: Dataset, form: PhotosForm) -> HttpResponse:
    owner = researcher(request)
    staged = uploads.stage(owner, PURPOSE, {PURPOSE: form.cleaned_data["photos"]})
    queue.enqueue(
        add_upload,
        title=f"Add photos to {dataset}",
        subject=_subject(dataset) + staged.token,
        owner=owner,
        dataset=dataset.pk,
        upload=staged.token,
        uploader=owner.pk,
    )
    return redirect(page_url(dataset, "photos"))


def add_upload(
    *, dataset: int, upload: str, uploader: int, progress: Progress
) -> tuple[str, dict[str, Any]]:
    from experiment.catalogue.photos.adding import add_photos

    staged = staging.waiting(uploader, PURPOSE).get(upload)
    if staged is None or (files := staged.path(PURPOSE)) is None:
        raise InputError(f"{staging.GONE} Upload the photos again.")
    found = Dataset.of_job(dataset)
    outcome = add_photos(found, files, progress)
    staged.discard()
    return page_url(found, "photos"), outcome
