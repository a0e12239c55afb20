"""What the readers refuse. Every limit lies well above the largest public release."""

from seeding.errors import InputError

GIB = 2**30
FILE_BYTES = 4 * GIB
UNPACKED_BYTES = 8 * GIB
# A workbook is held in memory whole, at several times its unpacked size.
WORKBOOK_BYTES = GIB
FOLDER_ENTRIES = 100_000
APPLICATIONS = 50_000_000
TAG_LENGTH = 1_000
ID_LENGTH = 255


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} takes {size / GIB:,.1f} GiB, and the limit is {limit / GIB:g} GiB. "
            "Use a part of the data."
        )
