"""Everything that is kept outside the database, in the home or in STORAGE_URL's bucket.

secret-key                       signs cookies and links, and keys the hashes of addresses
snapshots/DIGEST/                arrays of every kind, WordNet's too
photos/DATA SET/
studies/STUDY/                   exports
uploads/TOKEN/                   from preview to import or enrolment

Whatever else is in a home, apart from SQLite's database, can be made again.
"""

import logging
import secrets
import threading
import time
from typing import cast

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from experiment.storage import scratch
from experiment.storage.base import FolderStorage, StorageError

logger = logging.getLogger(__name__)

storage = cast(FolderStorage, default_storage)

SECRET_KEY = "secret-key"
FOLDERS = ("snapshots", "photos", "studies", "uploads")
TIDY_SECONDS = 300


def stored_names(source: FolderStorage = storage) -> list[str]:
    """Every file. The secret key is last, as finding it in a bucket means that a move is done."""
    names = [name for folder in FOLDERS for name in sorted(source.files_in(folder))]
    return [*names, SECRET_KEY] if source.exists(SECRET_KEY) else names


def check() -> None:
    """Raises StorageError unless files can be written and deleted, and are private."""
    name = storage.save(f"probe-{secrets.token_hex(8)}", ContentFile(b"probe"))
    try:
        storage.check_private(name)
    finally:
        storage.check_erases(name)


def keep_tidy() -> None:
    """For servers and workers, so that each machine clears its own disk."""

    def tidy() -> None:
        while True:
            try:
                scratch.remove_abandoned()
                storage.tidy()
            except StorageError as error:
                logger.warning("%s", error)
            time.sleep(TIDY_SECONDS)

    threading.Thread(target=tidy, daemon=True).start()
