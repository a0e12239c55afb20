"""One file on disk: whether it can be read, and its bytes as text."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from seeding.errors import InputError
from seeding.readers import limits

PACKED = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zst")
SAMPLE_BYTES = 16 * limits.MIB


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Say in the user's terms why a file cannot be read."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path.name} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror or error}.") from error
    # zipfile raises NotImplementedError for a header that makes no sense to it.
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(
            f"{path.name} is damaged or incomplete ({error}). Download or save it again."
        ) from error


def check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path.name} is not a file. Give a CSV, TSV or xlsx file.")
    if path.suffix.lower() in PACKED:
        raise InputError(
            f"{path.name} is a {path.suffix} archive, and only zip archives can be opened. "
            "Unpack it, for example with 7-Zip, and give the files inside."
        )
    limits.check_size(path.name, size, limits.FILE_BYTES)


def opening(path: Path) -> str:
    """The ASCII among a file's first bytes, which is enough to recognise a layout by."""
    check_file(path)
    with path.open("rb") as file:
        return file.read(4096).decode("ascii", "ignore").replace("\0", "")


def is_workbook(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return path.suffix.lower() in (".xlsx", ".xls")
    with zipfile.ZipFile(path) as archive:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())


def is_dat(name: str) -> bool:
    """The releases' own text files, which have no quoting and may be Latin-1."""
    return name.lower().endswith(".dat")


def open_text(path: Path) -> "io.TextIOWrapper[io.BufferedReader]":
    check_file(path)
    released = is_dat(path.name) or path.name == "raw-data.csv"  # citeulike-a's
    encodings = ["utf_8", "utf_16", "cp1252", *(["latin_1"] if released else [])]
    # No limit on how odd the text may look: tags and ids are not prose.
    matches = from_bytes(
        _sample(path), cp_isolation=encodings, threshold=1e9, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
        )
    # By our order, not the library's score, which can rank garbled text above valid UTF-8.
    encoding = min((match.encoding for match in matches), key=encodings.index)
    return io.TextIOWrapper(path.open("rb"), encoding, newline="")


def _sample(path: Path) -> bytearray:
    """The first blocks that are not ASCII, since only those tell encodings apart."""
    sample = bytearray()
    for block in _blocks(path):
        # A sample that ends in ASCII has no character cut in two.
        full = len(sample) >= SAMPLE_BYTES and sample[-2:].isascii()
        if not (full or block.isascii()):
            sample += block
    return sample


def _blocks(path: Path) -> Iterator[bytes]:
    """Refuses an endless line, before anything tries to hold it in memory."""
    unended = 0
    with path.open("rb") as file:
        while block := file.read(2**16):
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1
            unended = len(block) - end if end else unended + len(block)
            if unended > limits.LINE_BYTES:
                raise InputError(
                    f"{path.name} has a line of over {limits.LINE_BYTES // limits.MIB} MiB, which "
                    "is the limit. Save it as a table, with one row on each line."
                )
            yield block
