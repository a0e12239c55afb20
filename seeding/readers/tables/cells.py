"""Numbers and lists, however a table spells them. A column is read one way throughout."""

import ast
import json
import re
import unicodedata
from contextlib import suppress

import numpy as np
import pandas as pd

from seeding.readers.tables.table import Table
from seeding.readers.tables.tidying import tidy_cell

# In columns of numbers and times only. As tags these are words like any other.
NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none"}
LIST_SEPARATORS = (r"\|", ";", r",(?!\s*[JS]r\b)")
# As Stack Exchange wrote them until 2024: <tyres><repair>
_BRACKETED = re.compile(r"(?:<[^<>]+>)+")


def numbers(table: Table, role: str, *, counts: bool = False) -> pd.Series:
    """The column as floats, NaN where blank. `counts` are probably whole, and never negative."""
    codes, distinct = pd.factorize(table[role])
    texts = ["".join(unicodedata.normalize("NFKC", text).split()) for text in distinct]
    texts = [text.replace("\N{MINUS SIGN}", "-") for text in texts]
    blank = np.array([text.lower() in NO_VALUE for text in texts], dtype=bool)
    point, comma = _parse(texts, ".", ","), _parse(texts, ",", ".")

    def by_row(values: np.ndarray) -> pd.Series:
        return pd.Series(values[codes], index=table.cells.index)

    readings = [values for values in (point, comma) if (np.isfinite(values) | blank).all()]
    if not readings:
        closer = max(point, comma, key=lambda values: np.isfinite(values).sum())
        wrong = by_row(~np.isfinite(closer) & ~blank)
        table.refuse(role, wrong, "is not a number like the others. Write it as 1234.5.")
    if len(readings) == 2 and (differ := (point != comma) & ~blank).any():
        # 1.234 is a fraction in some countries and over a thousand in others.
        likely = [
            values
            for values in readings
            if (values[differ] % 1 == 0 if counts else values[differ] <= 2).all()
        ]
        if len(likely) != 1 and table.header.separator == ";":
            problem = "could have decimals or thousands. Save it without thousands separators."
            table.refuse(role, by_row(differ), problem)
        readings = likely or readings
    values = by_row(readings[0])
    if counts and (values < 0).any():
        table.refuse(role, values < 0, "is negative. Give a count of 0 or more.")
    return values


def lists(column: pd.Series) -> list[list[str]]:
    """Split each cell at the separator that most of the column's cells use."""
    texts = column.tolist()
    patterns = [re.compile(separator) for separator in LIST_SEPARATORS]
    separator = max(patterns, key=lambda pattern: sum(1 for text in texts if pattern.search(text)))
    return [[name.strip() for name in _names(text, separator) if name.strip()] for text in texts]


def _names(text: str, separator: re.Pattern[str]) -> list[str]:
    # A list as JSON or pandas writes it.
    if text == "[]" or text.startswith(("['", '["', "[{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return [tidy_cell(_name(entry), "tag") for entry in parse(text)]
    if _BRACKETED.fullmatch(text):
        return text[1:-1].split("><")
    return separator.split(text)


def _name(entry: object) -> str:
    """TMDB lists objects with a name. Of a film's crew, only its directors are wanted."""
    if isinstance(entry, dict):
        entry = entry.get("name") if entry.get("job", "Director") == "Director" else None
    return "" if entry is None else str(entry)


def _parse(texts: list[str], decimal: str, thousands: str) -> np.ndarray:
    fraction = rf"(?:[{decimal}]\d*)?"
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}']\d{{3}})+{fraction}"
    number = re.compile(rf"[+-]?(?=[{decimal}]?\d)(?:{grouped}|\d*{fraction}(?:[eE][+-]?\d+)?)")
    plain = str.maketrans({decimal: ".", thousands: None, "'": None})
    return np.array(
        [float(text.translate(plain)) if number.fullmatch(text) else np.nan for text in texts]
    )
