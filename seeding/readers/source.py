"""The files of a data set, whether it comes as a folder, a zip archive or one file."""

import codecs
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from seeding.errors import InputError
from seeding.progress import Progress
from seeding.readers import limits
from seeding.readers.files import check_file, is_workbook, readable
from seeding.readers.tables.intake import first_few
from seeding.readers.zips import check_zip

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt")
# Not .txt: a README above the data's folder must not hide that folder.
DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".dat", ".json", ".data", ".item", "posts.xml")
# The 2021 Tag Genome spreads one data set over these.
SUBFOLDERS = ("raw", "scores")
HEAD_BYTES = 2**18


@dataclass(frozen=True)
class Source:
    name: str
    # By lower-case file name. Calling one gives its path, unpacking it first if need be.
    files: dict[str, Callable[[], Path]]

    def has(self, *names: str) -> bool:
        return any(name in self.files for name in names)

    def find(self, *names: str) -> Path | None:
        """The first of these files that is present."""
        return next((self.files[name]() for name in names if name in self.files), None)

    def need(self, *names: str) -> Path:
        if path := self.find(*names):
            return path
        raise InputError(f"{self.name} lacks {names[0]}. Keep the release's files together.")

    def only_file(self) -> Path | None:
        """The one data file, when there is just one and its name therefore says nothing."""
        names = [name for name in self.files if name.endswith(DATA_SUFFIXES)] or list(self.files)
        return self.find(*names) if len(names) == 1 else None


def table_names(*stems: str) -> list[str]:
    return [stem + suffix for stem in stems for suffix in TABLE_SUFFIXES]


@contextmanager
def open_source(path: Path, progress: Progress, *, heads: bool = False) -> Iterator[Source]:
    """Paths that come from an archive last only as long as the context.

    With `heads`, text files are cut short, so that a look at a huge one costs little.
    """
    with readable(path), tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def on_disk(file: Path) -> Path:
            if not heads or is_workbook(file):
                return file
            with file.open("rb") as stream:
                return _write_head(stream.read(HEAD_BYTES), scratch / file.name)

        if path.is_dir():
            found = chain.from_iterable(path.glob("*/" * depth + "*") for depth in range(4))
            entries = islice(found, limits.FOLDER_ENTRIES)
            paths = {file.relative_to(path).as_posix(): file for file in entries if file.is_file()}
            yield _gather(path.resolve().name, paths, lambda name: on_disk(paths[name]))
            return
        check_file(path)
        if is_workbook(path) or not (zipfile.is_zipfile(path) or path.suffix.lower() == ".zip"):
            yield Source(path.name, {path.name.lower(): lambda: on_disk(path)})
            return
        with zipfile.ZipFile(path) as archive:
            check_zip(archive, path.name, limits.UNPACKED_BYTES)
            names = [name for name in archive.namelist() if not name.endswith("/")]
            yield _gather(
                path.name, names, lambda name: _unpack(archive, name, scratch, progress, heads)
            )


def beside(file: Path) -> Source:
    """The files in the same folder as this one."""
    paths = {path.name: path for path in file.parent.iterdir() if path.is_file()}
    return _gather(f"The folder of {file.name}", paths, lambda name: paths[name])


def _gather(title: str, names: Iterable[str], fetch: Callable[[str], Path]) -> Source:
    """Keep the files of the shallowest folder that holds data."""
    folders: dict[PurePosixPath, dict[str, Callable[[], Path]]] = {}
    for name in sorted(names):
        path = _posix(name)
        if any(part != ".." and part.startswith((".", "__MACOSX", "~$")) for part in path.parts):
            continue
        folder = path.parent.parent if path.parent.name in SUBFOLDERS else path.parent
        folders.setdefault(folder, {}).setdefault(path.name.lower(), partial(fetch, name))
    holding = [
        folder for folder, files in folders.items() if any(n.endswith(DATA_SUFFIXES) for n in files)
    ] or list(folders)
    if not holding:
        raise InputError(f"{title} holds no files. Give the folder or archive with the data.")
    depth = min(len(folder.parts) for folder in holding)
    nearest = [folder for folder in holding if len(folder.parts) == depth]
    if len(nearest) > 1:
        raise InputError(
            f"{title} holds data in several folders ({first_few(nearest)}). Give one of them."
        )
    return Source(title, folders[nearest[0]])


def _posix(name: str) -> PurePosixPath:
    # Some Windows archivers write backslashes.
    return PurePosixPath(name.replace("\\", "/"))


def _unpack(
    archive: zipfile.ZipFile, name: str, scratch: Path, progress: Progress, head: bool
) -> Path:
    # Only the last part of the name is used, so nothing can land outside the scratch folder.
    target = scratch / Path(_posix(name).name).name
    if target.is_file():
        return target
    limits.check_size(target.name, archive.getinfo(name).file_size, limits.FILE_BYTES)
    if head and not is_workbook(target):
        return _write_head(next(_blocks(archive, name, HEAD_BYTES), b""), target)
    with target.open("wb") as file:
        for block in _blocks(archive, name):
            file.write(block)
            progress(0, f"Unpacking {target.name}")
    return target


def _write_head(start: bytes, target: Path) -> Path:
    """Cut at a line's end, since half a character would make the text unreadable."""
    if len(start) == HEAD_BYTES and (end := max(start.rfind(b"\n"), start.rfind(b"\r"))) > 0:
        wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        start = start[: end - end % 2 if wide else end]
    target.write_bytes(start)
    return target


def _blocks(archive: zipfile.ZipFile, name: str, size: int = 2**24) -> Iterator[bytes]:
    try:
        with archive.open(name) as packed:
            while block := packed.read(size):
                yield block
    # zipfile reports passwords and unknown compression methods as RuntimeError.
    except (RuntimeError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot unpack {name}: it is damaged, has a password or uses an unusual "
            "compression. Unpack the archive yourself and import its files."
        ) from error
