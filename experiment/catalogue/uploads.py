"""The jobs behind uploads: importing one, and removing those that were abandoned."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from experiment.catalogue.forms import ImportForm
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench import staging
from experiment.workbench.pages import page_url
from experiment.workbench.staging import Staged
from seeding.errors import InputError
from seeding.progress import Progress

if TYPE_CHECKING:
    from seeding.readers.tables.headers import Header

PURPOSE = "import"
LIFETIME = timedelta(days=1)
_SUBJECT = "upload:"


def queue_import(
    upload: Staged, name: str, noun: str, headers: Mapping[str, Mapping[str, "Header"]], owner: User
) -> Job:
    """`headers` holds what was chosen for each table, by part and file name."""
    return queue.enqueue(
        import_upload,
        title=f"Import {name}",
        subject=_SUBJECT + upload.token,
        owner=owner,
        upload=upload.token,
        uploader=owner.pk,
        name=name,
        noun=noun,
        headers={
            part: {file: asdict(header) for file, header in files.items()}
            for part, files in headers.items()
        },
    )


def latest_import(token: str, owner: User) -> Job | None:
    return Job.objects.filter(subject=_SUBJECT + token, owner=owner).first()


def import_upload(
    *, upload: str, uploader: int, name: str, noun: str, headers: dict[str, Any], progress: Progress
) -> str:
    from experiment.catalogue.importing import import_dataset
    from seeding.readers.tables.headers import Header

    staged = staging.waiting(uploader, PURPOSE).get(upload)
    # The link is written with the data set, so that a run which ends just after is not repeated.
    jobs = Job.objects.filter(subject=_SUBJECT + upload, state__in=Job.UNFINISHED)
    if stored := jobs.exclude(link="").first():
        if staged:
            staged.discard()
        return stored.link
    if staged is None:
        raise InputError(f"{staging.GONE} Upload the files again.")
    parts: dict[str, Any] = {part: staged.path(part) for part in ImportForm.PARTS}
    source = parts.pop("source")
    dataset = import_dataset(
        source or staged.details["release"],
        name,
        **parts,
        headers={
            part: {file: Header(**header) for file, header in files.items()}
            for part, files in headers.items()
        },
        noun=noun,
        researchers=User.objects.filter(pk=uploader),
        progress=progress,
        along_with=lambda dataset: jobs.update(link=page_url(dataset)),
    )
    # Only now: a failed import keeps its files, so that its columns can be chosen again.
    staged.discard()
    return page_url(dataset)


def stage(
    owner: Any,
    purpose: str,
    files: Mapping[str, Sequence[UploadedFile]],
    lifetime: timedelta = LIFETIME,
    **details: Any,
) -> Staged:
    """Keep any upload until it is used or expires. One job waits for whichever expires first."""
    staged = staging.stage(owner, purpose, files, lifetime, **details)
    if due_at := _discard_expired():
        queue.enqueue(clean_up, title="Remove abandoned uploads", subject="uploads", due_at=due_at)
    return staged


def clean_up(*, progress: Progress) -> None:
    if due_at := _discard_expired():
        raise queue.Again(due_at)


def _discard_expired() -> datetime | None:
    """Any job that reads an upload takes its token as `upload`."""
    reading = Job.objects.filter(arguments__has_key="upload", state__in=Job.UNFINISHED)
    return staging.discard_expired([job.arguments["upload"] for job in reading])
