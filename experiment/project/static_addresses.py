"""Addresses of static files that change with their content, so no page meets an old script."""

import zlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    """Django's own hashed names need a step that collects the files, which nothing here runs."""

    def url(self, name: str | None) -> str:
        return super().url(name) + _version(name or "")


@cache
def _version(name: str) -> str:
    found = finders.find(name)
    if not (found and Path(found).is_file()):
        return ""
    return f"?v={zlib.crc32(Path(found).read_bytes()):08x}"
