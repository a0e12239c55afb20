"""One cell's text, without what saving it added: stray characters, guards and number formats."""

import re
import unicodedata
from collections.abc import Callable

from seeding.readers import limits

ID_ROLES = frozenset(("item", "member", "follows", "tag_id", "imdb", "tmdb"))
OWN_IDS = ("item", "member", "follows")
LENGTHS = {"tag": limits.TAG_LENGTH, "title": limits.TITLE_LENGTH}
LENGTHS |= dict.fromkeys(OWN_IDS, limits.ID_LENGTH)

# Terminal colours, control characters and lone surrogates, none of which a page can show.
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")
# What a spreadsheet leaves where looking up an id failed.
_FAILED_LOOKUPS = ("#N/A", "#REF!", "#VALUE!", "#NAME?")
_FORMULA_GUARD = re.compile(r"'+[=+\-@\t\r]")
# Ids as spreadsheets and table libraries dress them: 1200.0, 1,200, 1.200 and 1.200E+03.
_FORMATTED_ID = re.compile(
    r"(\d+)\.00?|([1-9]\d{0,2}(?:[,\xa0\u202f]\d{3})+|[1-9]\d{0,2}(?:\.\d{3}){1,2})"
)
_EXPONENT_ID = re.compile(r"(\d)(?:[.,](\d+))?E\+(\d\d)")


class UnusableCell(Exception):
    """With the cell's text, and what is wrong with it."""


def tidier(role: str, *, guarded: bool) -> Callable[[str], str]:
    """`tidy_cell` for one column, which also refuses what is too long or was rounded."""
    longest, is_id = LENGTHS.get(role, limits.FILE_BYTES), role in OWN_IDS

    def tidy(cell: str) -> str:
        if cell.isascii() and cell.isalnum() and len(cell) <= longest:
            return cell
        text = tidy_cell(cell, role, guarded=guarded)
        if len(text) > longest:
            raise UnusableCell(text, f"is longer than {longest:,} characters. Shorten it.")
        if is_id and "E+" in text and _EXPONENT_ID.fullmatch(text):
            problem = "is a rounded number. Format the column as text and export it again."
            raise UnusableCell(text, problem)
        return text

    return tidy


def tidy_cell(text: str, role: str, *, guarded: bool = False) -> str:
    """`guarded` is for CSV, whose exporters put an apostrophe before formula-like text."""
    if guarded and text.startswith("'") and _FORMULA_GUARD.match(text):
        text = text[1:]
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
    text = text.strip()
    if text == "\\N" and role != "tag":
        return ""
    if role not in ID_ROLES:
        return text
    if text.isdecimal():
        return text if text.isascii() else unicodedata.normalize("NFKC", text)
    return _plain_id(text)


def _plain_id(text: str) -> str:
    if text in _FAILED_LOOKUPS:
        return ""
    if formatted := _FORMATTED_ID.fullmatch(text):
        return re.sub(r"\D", "", formatted[1] or formatted[2])
    if exponent := _EXPONENT_ID.fullmatch(text):
        first, rest, power = exponent.groups("")
        if len(rest) == int(power):
            return first + rest
    return text
