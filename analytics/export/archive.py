"""The export that the admin keeps: one zip file, which a withdrawal or an exclusion removes."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.files import File
from django.db import transaction

from analytics.export.manifest import MANIFEST, sha256_of
from analytics.models import Export
from experiment.jobs import queue
from experiment.locks import lock
from experiment.storage import scratch
from experiment.storage.files import storage
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.progress import Progress, part_of


@contextmanager
def workspace(study: Study, parent: Path) -> Iterator[Path]:
    """An empty folder inside `parent`, for one export at a time. It clears up after a crash."""
    draft = parent / f".tagseed-export-{study.pk}"
    with lock(f"export-{study.pk}"):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def request_export(study: Study, formats: list[str], owner: Any, identifying: bool = False) -> None:
    job = queue.under_way(make_archive, study.subject)
    wanted: dict[str, Any] = {"study": study.pk, "formats": formats, "identifying": identifying}
    if not (job and job.arguments == wanted):
        queue.enqueue(
            make_archive, title=f"Export {study}", subject=study.subject, owner=owner, **wanted
        )


def make_archive(
    *, study: int, formats: list[str], progress: Progress, identifying: bool = False
) -> str:
    found = Study.of_job(study)
    if not _make(found, formats, progress, identifying):
        raise queue.Again(step="Starting again, as someone withdrew or was excluded")
    return page_url(found, "export")


def _make(study: Study, formats: Collection[str], progress: Progress, identifying: bool) -> bool:
    from analytics.export.writing import write_export

    with scratch.draft() as parent, workspace(study, parent) as draft:
        manifest = write_export(study, draft, formats, part_of(progress, 0, 0.85), identifying)
        with ZipFile(packed := draft / "export.zip", "w", compresslevel=1) as archive:
            for name in (MANIFEST, *manifest["files"]):
                progress(0.9, f"Packing {name}")
                compressed = name.endswith((".parquet", ".xlsx"))
                archive.write(draft / name, name, ZIP_STORED if compressed else ZIP_DEFLATED)
        export = Export(
            study=study,
            created_at=manifest["exported_at"],
            manifest=manifest,
            size=packed.stat().st_size,
            sha256=sha256_of(packed),
        )
        with packed.open("rb") as file:
            storage.save(export.stored_name, File(file))
        with transaction.atomic():
            if current := study.locked().revision == manifest["revision"]:
                Export.objects.filter(study=study).delete()
                export.save()
        for name in storage.files_in(study.folder):
            if not current or name != export.stored_name:
                storage.delete(name)
    return current
