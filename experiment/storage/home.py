"""The default storage: folders in the home, read where they lie."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage

from experiment.storage import scratch
from experiment.storage.base import FolderStorage


class HomeStorage(FileSystemStorage, FolderStorage):
    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def __str__(self) -> str:
        return self.location

    @property
    def location(self) -> str:
        return str(settings.TAGSEED_HOME)

    def _save(self, name: str, content: Any) -> str:
        with scratch.draft() as draft:
            (path := draft / "file").touch(mode=0o600)
            with path.open("wb") as file:
                file.writelines(content.chunks())
            self._move_in(path, name)
        return name

    def files_in(self, folder: str) -> dict[str, datetime]:
        found = {}
        for parent, _, files in os.walk(self.path(folder)):
            for file in files:
                name = Path(parent, file).relative_to(self.location).as_posix()
                with suppress(FileNotFoundError):
                    found[name] = self.get_modified_time(name)
        return found

    def save_folder(self, folder: str, draft: Path) -> None:
        if not self.exists(folder):
            self._move_in(draft, folder)
            return
        # Its content never changes, so writing it again can only mend damage.
        for path in [path for path in draft.rglob("*") if path.is_file()]:
            self._move_in(path, f"{folder}/{path.relative_to(draft)}")

    def local_folder(self, folder: str, verify: Callable[[Path], None] | None = None) -> Path:
        return Path(self.path(folder))

    def delete_folder(self, folder: str) -> None:
        scratch.remove(Path(self.path(folder)))

    def _move_in(self, draft: Path, name: str) -> None:
        """The database will point here, so the bytes and their name must outlive a power cut."""
        target = Path(self.path(name))
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch.flush(draft, *draft.rglob("*"))
        draft.replace(target)
        scratch.flush(*target.parents[: name.count("/") + 1])
