"""Imports that a researcher starts in the admin. The files wait on disk for the worker."""

import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from experiment.jobs.models import Job
from experiment.jobs.queue import enqueue
from experiment.workbench.pages import page_url
from seeding.progress import Progress


def queue_import(
    name: str, release: str, files: Mapping[str, Sequence[UploadedFile]], owner: Any
) -> Job:
    """`files` holds the uploads for each of source, relevance, usage and metadata."""
    upload = secrets.token_hex(8)
    for part, uploaded in files.items():
        for file in uploaded:
            FileSystemStorage(_folder(upload) / part).save(file.name, file)
    return enqueue(
        import_upload,
        title=f"Import {name}",
        subject=f"upload:{upload}",
        owner=owner,
        name=name,
        release=release,
        upload=upload,
    )


def import_upload(*, name: str, release: str, upload: str, progress: Progress) -> str:
    from experiment.catalogue.importing import import_dataset

    def uploaded(part: str) -> Path | None:
        files = list((_folder(upload) / part).glob("*"))
        return None if not files else files[0] if len(files) == 1 else files[0].parent

    relevance = uploaded("relevance")
    dataset = import_dataset(
        release or str(uploaded("source")),
        name,
        relevance=str(relevance) if relevance else None,
        usage=uploaded("usage"),
        metadata=uploaded("metadata"),
        progress=progress,
    )
    # Only now: a failed import keeps its files, so that it can be retried.
    shutil.rmtree(_folder(upload), ignore_errors=True)
    return page_url(dataset)


def _folder(upload: str) -> Path:
    return settings.TAGSEED_HOME / "uploads" / upload
