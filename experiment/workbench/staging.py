"""Uploads that wait on disk, each for its own researcher, from preview to confirmation."""

import json
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from seeding.errors import InputError

GONE = "That upload is no longer here: it was used, cancelled or left too long."
# For a folder without details, which is still being written or whose writer was killed.
_GRACE = timedelta(hours=1)
_DETAILS = "details.json"
# The readers call several files by their folder's name.
_FILES = "The upload"


@dataclass(frozen=True)
class Staged:
    token: str
    details: dict[str, Any]  # owner, purpose, expires, and whatever the page remembers

    @property
    def folder(self) -> Path:
        return _root() / self.token

    @property
    def expires(self) -> datetime:
        return datetime.fromisoformat(self.details["expires"])

    def path(self, part: str) -> Path | None:
        """The file that was uploaded as this part, or their folder if there were several."""
        files = list((self.folder / part / _FILES).glob("*"))
        return None if not files else files[0] if len(files) == 1 else files[0].parent

    def keep(self, lifetime: timedelta, **details: Any) -> None:
        self.details.update(details, expires=(timezone.now() + lifetime).isoformat())
        draft = self.folder / secrets.token_hex(8)
        draft.write_text(json.dumps(self.details))
        draft.replace(self.folder / _DETAILS)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextmanager
    def used_once(self) -> Iterator[None]:
        """Of two requests only one gets in. If it succeeds, the upload is gone."""
        claim = self.folder / "claimed"
        try:
            claim.mkdir()
        except (FileExistsError, FileNotFoundError) as error:
            raise InputError(GONE) from error
        try:
            yield
        except Exception:
            claim.rmdir()
            raise
        # Renamed first, or removing the claim would let a second request in.
        shutil.rmtree(self.folder.rename(_root() / f"{self.token}.used"), ignore_errors=True)


def stage(
    owner: Any,
    purpose: str,
    files: Mapping[str, Sequence[UploadedFile]],
    lifetime: timedelta,
    **details: Any,
) -> Staged:
    staged = Staged(secrets.token_hex(16), {"owner": owner.pk, "purpose": purpose})
    staged.folder.mkdir(mode=0o700, parents=True)
    for part, uploaded in files.items():
        for file in uploaded:
            FileSystemStorage(staged.folder / part / _FILES).save(file.name, file)
    staged.keep(lifetime, **details)
    return staged


def waiting(owner: int, purpose: str) -> dict[str, Staged]:
    """By token. What a request names is only ever looked up here, never made into a path."""
    found = filter(None, map(_load, _root().glob("*")))
    return {
        one.token: one
        for one in found
        if (one.details["owner"], one.details["purpose"]) == (owner, purpose)
    }


def discard_expired(in_use: Sequence[str] = ()) -> datetime | None:
    """Gives the time at which to look again, if any upload is left."""
    now, later = timezone.now(), []
    for folder in _root().glob("*"):
        if folder.name in in_use:
            later.append(now + _GRACE)
        elif (expires := _expiry(folder)) > now:
            later.append(expires)
        else:
            shutil.rmtree(folder, ignore_errors=True)
    return min(later, default=None)


def _expiry(folder: Path) -> datetime:
    if staged := _load(folder):
        return staged.expires
    try:
        return datetime.fromtimestamp(folder.stat().st_mtime, UTC) + _GRACE
    except FileNotFoundError:
        return timezone.now() - _GRACE


def _load(folder: Path) -> Staged | None:
    try:
        return Staged(folder.name, json.loads((folder / _DETAILS).read_text()))
    except OSError:
        return None


def _root() -> Path:
    return settings.TAGSEED_HOME / "uploads"
