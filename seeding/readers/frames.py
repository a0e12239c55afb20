"""A pandas frame goes through a file, so that the readers' rules and checks are the only ones."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.readers.roles.applications import APPLICATIONS
from seeding.readers.tables.headers import match_header

# A frame, or the path of anything that `import_dataset` reads.
Table = pd.DataFrame | pd.Series | str | PathLike[str]
Columns = Mapping[str, str | int]
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
_EXACT_FLOATS = 2**53


def as_file(table: Table, name: str, folder: str) -> Path:
    if isinstance(table, str | PathLike):
        return Path(table).expanduser()
    frame = _flat(table, name)
    for place, (_, column) in enumerate(list(frame.items())):
        frame.isetitem(place, _plain(column).array)
    path = Path(folder, f"{name}.csv")
    # Only the characters of this ending get quotes, and either alone would end a row.
    frame.to_csv(path, index=False, lineterminator="\r\n", errors="replace")
    return path


def log_as_file(table: Table, columns: Columns | None, folder: str) -> tuple[Path, dict[str, str]]:
    """Also gives the headers by role. A column of lists is `tags`, whatever it is called."""
    headers = {role: str(header) for role, header in (columns or {}).items()}
    if not isinstance(table, str | PathLike):
        table = _flat(table, "applications")
        place = match_header((1, list(table.columns)), ",", APPLICATIONS, headers).positions.get(
            "tag"
        )
        if place is not None and any(isinstance(c, _COLLECTIONS) for c in table.iloc[:, place]):
            headers.pop("tag", None)
            headers["tags"] = table.columns[place]
    return as_file(table, "applications", folder), headers


def _flat(table: object, name: str) -> pd.DataFrame:
    """A copy with one row of headers, and any named index as columns."""
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise InputError(f"`{name}` must be a pandas frame or a path, not {type(table).__name__}.")
    frame = pd.DataFrame(table)
    headers = [
        " ".join(map(str, header)).strip() if isinstance(header, tuple) else str(header)
        for header in frame.columns
    ]
    frame = frame.set_axis(headers, axis=1)
    named = [level for level in frame.index.names if level and level not in headers]
    return frame.reset_index(named) if named else frame


def _plain(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        # One blank makes pandas hold whole numbers as floats, and the tag 1984 as 1984.0.
        known = column.dropna()
        if (known.abs() > _EXACT_FLOATS).any():  # in this form, a rounded id is refused
            return column.map("{:.15G}".format, na_action="ignore")
        return column.astype("Int64") if (known == known.round()).all() else column
    return column.map(_cell) if column.dtype == object else column


def _cell(cell: object) -> object:
    """The readers know a list as Python prints it. Arrays and sets print otherwise."""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if not isinstance(cell, _COLLECTIONS):
        return cell
    entries = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
    return [one if isinstance(one, dict) else str(_cell(one)) for one in entries if pd.notna(one)]
