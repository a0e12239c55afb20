"""Tables for spreadsheets, in which text stays text."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_csv(file: Any, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that would run as a formula gets an apostrophe. Numbers are left alone."""
    file.write("\ufeff")  # or Excel reads UTF-8 as the local code page
    writer = csv.writer(file)
    writer.writerow(headers)
    writer.writerows(
        [f"'{c}" if isinstance(c, str) and c.startswith(_STARTS_A_FORMULA) else c for c in row]
        for row in rows
    )
