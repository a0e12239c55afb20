"""The file: a zip whose manifest gives the format's version and each entry's SHA-256."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkstemp
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from experiment.storage import scratch
from experiment.storage.base import on_disk
from experiment.storage.files import FOLDERS, SECRET_KEY
from seeding.errors import InputError
from seeding.progress import Progress

FORMAT = 1
MANIFEST = "tagseed-backup.json"
NEWER = "{} was made by a newer tagseed. Upgrade tagseed, and restore it again."
# Which of these a damaged zip raises depends on the byte.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
)


class Writer:
    def __init__(self, file: ZipFile) -> None:
        self.file = file
        self.checksums: dict[str, str] = {}
        self.manifest: dict[str, Any] = {"format": FORMAT, "checksums": self.checksums}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self.file.open(name, "w", force_zip64=True) as entry:
            for chunk in chunks:
                digest.update(chunk)
                entry.write(chunk)
        self.checksums[name] = digest.hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner can read it."""
    with on_disk(path.parent):
        if path.exists() and not _is_backup(path):
            raise InputError(f"{path} exists and is not an earlier backup. Choose another name.")
        descriptor, name = mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".part")
        draft = Path(name)
        try:
            with (
                os.fdopen(descriptor, "wb") as raw,
                ZipFile(raw, "w", ZIP_DEFLATED, compresslevel=1) as file,
            ):
                writer = Writer(file)
                yield writer
                file.writestr(MANIFEST, json.dumps(writer.manifest, indent=1))
            scratch.flush(draft)
            draft.replace(path)
            scratch.flush(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def _is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    with ZipFile(path) as file:
        return MANIFEST in file.namelist()


@dataclass(frozen=True)
class Backup:
    file: ZipFile
    made_at: str
    migrations: list[list[str]]  # app and name
    tables: dict[str, dict[str, Any]]  # entry, columns, rows and last_id
    files: dict[str, str]  # each stored file's entry
    checksums: dict[str, str]  # by entry


def checksum(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def reading(path: Path, progress: Progress) -> Iterator[Backup]:
    """All of it is checked before any of it is used."""
    try:
        raw = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with raw:
        try:
            backup = _verified(ZipFile(raw), path, progress)
        except _DAMAGE as error:
            raise InputError(
                f"{path} is damaged, or is not a tagseed backup. Copy it again, or use another."
            ) from error
        yield backup


def _verified(file: ZipFile, path: Path, progress: Progress) -> Backup:
    manifest = json.loads(file.read(MANIFEST))
    if manifest.pop("format") > FORMAT:
        raise InputError(NEWER.format(path))
    backup = Backup(file, **manifest)
    if not (all(map(_stays_inside, file.namelist())) and all(map(_is_stored, backup.files))):
        raise InputError(f"{path} names a file outside its folders, so tagseed did not make it.")
    entries = {backup.files[SECRET_KEY], *backup.files.values()}
    entries |= {table["entry"] for table in backup.tables.values()}
    for done, name in enumerate(sorted(entries)):
        progress(done / len(entries), "Checking the backup")
        with file.open(name) as entry:
            if checksum(entry) != backup.checksums[name]:
                raise BadZipFile(name)
    return backup


def _stays_inside(name: str) -> bool:
    return "\0" not in name and {"", ".", ".."}.isdisjoint(name.replace("\\", "/").split("/"))


def _is_stored(name: str) -> bool:
    in_folder = name.startswith(tuple(f"{folder}/" for folder in FOLDERS))
    return name == SECRET_KEY or (in_folder and _stays_inside(name))
