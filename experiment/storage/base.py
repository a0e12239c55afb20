"""What tagseed asks of a storage beyond Django's interface.

Names are paths such as `snapshots/DIGEST/tag.npy`. Saving replaces a file, and a reader finds
all of the old one or all of the new.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.core.files.storage import Storage

from experiment.outages import Outage
from seeding.errors import InputError


class StorageError(InputError):
    """The bucket or the disk failed, through no fault of what was being stored."""


class StorageOutage(StorageError, Outage):
    """One that may pass, so that a job tries again by itself."""


class FolderStorage(Storage, ABC):
    @abstractmethod
    def files_in(self, folder: str) -> dict[str, datetime]:
        """The full name of each file at any depth, with the time when it was saved."""

    @abstractmethod
    def save_folder(self, folder: str, draft: Path) -> None:
        """Store the files of a folder inside `scratch.draft()`, which this may use up."""

    @abstractmethod
    def local_folder(self, folder: str, verify: Callable[[Path], None] | None = None) -> Path:
        """Where to read a folder that never changes. If it is not stored, nothing is there."""

    @abstractmethod
    def delete_folder(self, folder: str) -> None: ...

    def tidy(self) -> None:
        """Remove the local copies that are no longer needed."""

    def check_private(self, name: str) -> None:
        """Refuse if strangers can read this file."""

    def check_erases(self, name: str) -> None:
        """Delete this file, and refuse if a copy is kept."""
        self.delete(name)

    def read(self, name: str) -> bytes | None:
        try:
            with self.open(name) as file:
                return file.read()
        except FileNotFoundError:
            return None


@contextmanager
def on_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot write to {folder}: {error.strerror or error}. "
            "Make room there or correct its permissions, and try again."
        ) from error
