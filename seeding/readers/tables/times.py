"""Times, however a table spells them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.errors import InputError
from seeding.readers.tables.cells import NO_VALUE, numbers
from seeding.readers.tables.table import Table

REMEDY = "Write times as 2024-01-31 or 2024-01-31 14:30:00."
LATEST = np.datetime64("2200-01-01", "s")
SPREADSHEET_DAY_OF_1970 = 25_569
_SLOW_CHUNK = 5_000
_YEAR_LAST = r"^(\d{1,2})([./-])\s?(\d{1,2})\2\s?(\d{4}|\d{2})(?!\d)[.,]?(.*)$"
_SPELT_NUMBER = r"-?\d{1,3}(?:[, \xa0\u202f]\d{3})+|\d{1,3}(?:\.\d{3}){2,}|\d+,\d+(?:[eE]\+?\d+)?"


def times(table: Table) -> pd.Series:
    """The `time` column in UTC, NaT where blank."""
    # A post's rows share a time, which is read once, and refused on its first line.
    texts, lines = table["time"].to_numpy(object), table.cells.index
    starts = np.ones(len(texts), dtype=bool)
    starts[1:] = texts[1:] != texts[:-1]
    given = np.array([text.lower() not in NO_VALUE for text in texts[starts]], dtype=bool)
    result = np.full(len(given), "NaT", dtype="datetime64[s]")
    if given.any():
        cells = table.cells[["time"]].iloc[np.flatnonzero(starts)[given]]
        table = replace(table, cells=cells)
        values = _from_numbers(table) if _is_numeric(table["time"]) else _from_text(table)
        if (wrong := np.isnat(values) | (values > LATEST)).any():
            table.refuse("time", pd.Series(wrong), f"is not a time like the others. {REMEDY}")
        result[given] = values
    return pd.Series(result[starts.cumsum() - 1], index=lines)


def _is_numeric(texts: pd.Series) -> bool:
    sample = texts.iloc[:: max(1, len(texts) // 200)]
    if sample.str.fullmatch(r"(19|20)\d\d([01]\d[0-3]\d(\d{6})?)?").all():
        return False  # 2024, 20240131 and 20240131143000 are dates
    numeric = pd.to_numeric(sample, errors="coerce").notna() | sample.str.fullmatch(_SPELT_NUMBER)
    return bool(numeric.mean() > 0.5)


def _from_numbers(table: Table) -> NDArray[np.datetime64]:
    """Spreadsheet days, or Unix seconds down to nanoseconds: their size tells which."""
    try:
        values = table["time"].to_numpy(dtype=np.float64)
    except ValueError:
        values = numbers(table, "time", counts=True).to_numpy()
    typical = np.median(np.abs(values[values != 0])) if values.any() else 0
    if SPREADSHEET_DAY_OF_1970 < typical < 100_000:
        seconds = np.round((values - SPREADSHEET_DAY_OF_1970) * 86_400)
    else:
        per_second = next((unit for unit in (1, 1e3, 1e6) if typical / unit < 1e11), 1e9)
        seconds = np.floor(values / per_second)
    # Beyond these bounds a time is unknown or refused anyway.
    return np.nan_to_num(seconds, nan=1e11).clip(-1e10, 1e11).astype(np.int64).astype("M8[s]")


def _from_text(table: Table) -> NDArray[np.datetime64]:
    """Each distinct text is parsed once."""
    codes, _ = pd.factorize(table["time"])
    table = replace(table, cells=table.cells[~pd.Index(codes).duplicated()])
    texts = table["time"].reset_index(drop=True)
    # pandas would take "now" and "10:30" for today.
    dated = texts.str.contains(r"\d{4}|\d[./ -]+\w+[./ -]+\d\d")
    values = _parse(texts.where(dated, ""), "ISO8601")
    rest = texts[np.isnat(values) & dated]
    if len(rest):
        rest = _year_first(rest, table)
        values[rest.index] = _parse(rest, "ISO8601")
        rest = rest[np.isnat(values[rest.index])]
    # Month names and AM or PM are parsed one by one, which is slow.
    for start in range(0, len(rest), _SLOW_CHUNK):
        table.intake.progress(1, f"Reading the times in {table.name}")
        chunk = rest.iloc[start : start + _SLOW_CHUNK]
        values[chunk.index] = _parse(chunk, "mixed")
        if np.isnat(values[chunk.index]).any():
            break
    return values[codes]


def _year_first(texts: pd.Series, table: Table) -> pd.Series:
    """Rewrite 31/01/2024 or 1/31/2024 as 2024-01-31, if the column shows which it uses."""
    parts = texts.str.extract(_YEAR_LAST).dropna()
    if parts.empty:
        return texts
    first, mark, second, year, clock = (parts[column] for column in parts)
    day_first, month_first = first.astype(int) > 12, second.astype(int) > 12

    def refuse(wrong: pd.Series, problem: str) -> None:
        rows = wrong.reindex(range(len(table.cells)), fill_value=False)
        table.refuse("time", rows, problem)

    if day_first.any() and month_first.any():
        refuse(month_first, f"does not have the day first, as other times here do. {REMEDY}")
    order = table.header.dates or table.intake.dates
    if order and (against := month_first if order == "day-first" else day_first).any():
        refuse(against, f"is not {order}, as was chosen. Choose the other order of dates.")
    # Only countries that put the day first write dates with dots.
    settled = order or day_first.any() or month_first.any() or (mark == ".").all()
    if not settled and (unclear := first.astype(int) != second.astype(int)).any():
        try:
            refuse(unclear, "could have the day or the month first. Choose the order of dates.")
        except InputError as error:
            error.add_note("Add --dates day-first or --dates month-first.")
            raise
    month, day = (first, second) if order == "month-first" or month_first.any() else (second, first)
    century = pd.Series(np.where(year.astype(int) < 70, "20", "19"), index=year.index, dtype=object)
    year = year.where(year.str.len() == 4, century + year)
    rewritten = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + clock
    return rewritten.reindex(texts.index).fillna(texts)


def _parse(texts: pd.Series, form: str) -> NDArray[np.datetime64]:
    parsed = pd.to_datetime(texts, format=form, utc=True, errors="coerce")
    return parsed.dt.tz_localize(None).to_numpy("datetime64[s]", copy=True)
