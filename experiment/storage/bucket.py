"""An S3-compatible bucket, with copies on this machine of the folders that it reads."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files import File
from django.utils._os import safe_join
from s3transfer.exceptions import RetriesExceededError, S3DownloadFailedError
from storages.backends.s3 import S3Storage

from experiment.storage import scratch
from experiment.storage.base import FolderStorage, StorageError, StorageOutage, on_disk

UNUSED_SECONDS = 7 * 24 * 3600
# S3 asks for another try after these too: a stalled upload (400), and writes that met (409).
_PASSING_CODES = ("RequestTimeout", "OperationAborted", "ConditionalRequestConflict")


class BucketStorage(S3Storage, FolderStorage):
    def __init__(self, **address: Any) -> None:
        config = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 3},
            signature_version="s3v4",
            s3={"addressing_style": "path" if address["endpoint_url"] else "auto"},
            # Many S3-compatible services refuse the checksums that boto would add.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            **address,
            client_config=config,
            # Otherwise a file that is opened is held in memory, however large.
            max_memory_size=8 * 2**20,
            # Otherwise a .gz file is marked as encoded, and some services unpack it on the way.
            object_parameters={"ContentType": "application/octet-stream"},
        )

    def __str__(self) -> str:
        address = f"s3://{self.bucket_name}/{self.location}".rstrip("/")
        return f"{address} at {self.endpoint_url or self.region_name}"

    def _open(self, name: str, mode: str = "rb") -> File:
        with self._explained():
            # Fetched now: later, a failure would cut short an answer that has begun.
            return super()._open(name, mode).open()

    def _save(self, name: str, content: Any) -> str:
        with self._explained():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with self._explained():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with self._explained():
            return super().exists(name)

    def files_in(self, folder: str) -> dict[str, datetime]:
        prefix = self._normalize_name(f"{folder}/")
        with self._explained():
            # The collection asks for page after page, of 1,000 keys each.
            return {
                f"{folder}/{one.key.removeprefix(prefix)}": one.last_modified
                for one in self.bucket.objects.filter(Prefix=prefix)
                if not one.key.endswith("/")  # what consoles make for a folder
            }

    def save_folder(self, folder: str, draft: Path) -> None:
        for path in draft.rglob("*"):
            if path.is_file():
                with path.open("rb") as file:
                    self.save(f"{folder}/{path.relative_to(draft)}", File(file))
        _keep_copy(draft, folder)

    def local_folder(self, folder: str, verify: Callable[[Path], None] | None = None) -> Path:
        with suppress(FileNotFoundError):
            os.utime(_copy_of(folder))
            return _copy_of(folder)
        if names := self.files_in(folder):
            with scratch.draft() as draft, self._explained():
                for name in names:
                    path = Path(safe_join(draft, name.removeprefix(f"{folder}/")))
                    path.parent.mkdir(parents=True, exist_ok=True)
                    self.bucket.download_file(self._normalize_name(name), str(path))
                if verify:
                    verify(draft)
                _keep_copy(draft, folder)
        return _copy_of(folder)

    def delete_folder(self, folder: str) -> None:
        for name in self.files_in(folder):
            self.delete(name)
        for copy in _copies().glob("*"):
            if f"{unquote(copy.name)}/".startswith(f"{folder}/"):
                scratch.remove(copy)

    def tidy(self) -> None:
        for copy in _copies().glob("*"):
            with suppress(FileNotFoundError):
                unused = time.time() - copy.stat().st_mtime > UNUSED_SECONDS
                if unused or not self.files_in(unquote(copy.name)):
                    scratch.remove(copy)

    def check_private(self, name: str) -> None:
        stranger = self.unsigned_connection.Object(self.bucket_name, self._normalize_name(name))
        with self._explained():
            try:
                stranger.load()
            except ClientError as error:
                if _may_pass(error):  # a busy service has not refused the stranger
                    raise
                return
        raise StorageError(
            f"Anyone can read {self}, which would hold addresses and answers. "
            "Make the bucket private, or name another in STORAGE_URL."
        )

    def check_erases(self, name: str) -> None:
        with self._explained():
            answer = self.bucket.Object(self._normalize_name(name)).delete()
        # While versioning is suspended, the marker's id is "null" and it replaces the file.
        if answer.get("DeleteMarker") and answer.get("VersionId") != "null":
            raise StorageError(
                f"{self} keeps versions of deleted files, so erased addresses and answers would "
                "stay. Suspend its versioning, or name another bucket in STORAGE_URL."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code")
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            if code == "NoSuchBucket":
                advice = "There is no such bucket. Create it, or correct STORAGE_URL."
            elif code == "RequestTimeTooSkewed":
                advice = "This machine's clock is wrong. Set it, and try again."
            elif status in (301, 400, 401, 403) and not _may_pass(error):
                advice = (
                    "Check the bucket, key, secret and region in STORAGE_URL, and that the key "
                    "may list, read, write and delete."
                )
            else:
                advice = "Try again, and if this lasts, check the service."
            kind = StorageOutage if _may_pass(error) else StorageError
            raise kind(f"The storage {self} answered {code}. {advice}") from error
        except S3DownloadFailedError as error:
            # Its parts are asked for on condition that it is the same file, or S3 answers 412.
            raise StorageOutage(f"A file in {self} changed as it was read. Try again.") from error
        except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
            raise StorageOutage(
                f"Cannot reach the storage {self} ({type(error).__name__}). "
                "Check that it is running, and the endpoint in STORAGE_URL."
            ) from error


def _may_pass(error: ClientError) -> bool:
    status = error.response["ResponseMetadata"]["HTTPStatusCode"]
    code = error.response.get("Error", {}).get("Code")
    return status in (408, 429) or status >= 500 or code in _PASSING_CODES


def _keep_copy(draft: Path, folder: str) -> None:
    with on_disk(_copies()):
        _copies().mkdir(parents=True, exist_ok=True)
        scratch.flush(*draft.rglob("*"))
        try:
            draft.rename(_copy_of(folder))
        except OSError:
            if not _copy_of(folder).is_dir():  # otherwise another process was first
                raise


def _copy_of(folder: str) -> Path:
    return _copies() / quote(folder, safe="")


def _copies() -> Path:
    return settings.TAGSEED_HOME / "cache" / "copies"
