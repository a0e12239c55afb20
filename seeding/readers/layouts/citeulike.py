"""CiteULike: the site's own who-posted-what log, and citeulike-a (Wang, Chen and Li 2013)."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.errors import InputError
from seeding.readers.files import is_workbook, open_text, opening
from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.roles.applications import APPLICATIONS, tag_log
from seeding.readers.source import Source
from seeding.readers.tables import workbooks
from seeding.readers.tables.glimpse import split_lines
from seeding.readers.tables.headers import HEAD_LINES, SEPARATORS, Header, Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import read_table, table_of

_ROLES = ["item", "member", "time", "tag"]
_RELEASED = re.compile(r"\d+\|[^|\n]+\|\d{4}-\d\d-\d\d[^|\n]*\|")
# Saved any other way, only the site's hashed user names tell it from other logs without a header.
_USER = re.compile(r"[0-9a-f]{32}")
_LOG_NAME = re.compile(r"current|.*who.?posted.?what.*|\d{4}-\d\d-\d\d")
# What the site logged for an article that was saved without tags.
PLACEHOLDER = "no-tag"
ARTICLES = Schema(
    ("item", "title"), ("synopsis",), synonyms={"item": "docid", "synopsis": "rawabstract"}
)


def _postings(source: Source) -> tuple[Path, Header] | None:
    path = source.only_file() or source.find(*filter(_LOG_NAME.fullmatch, source.files))
    if path is None:
        return None
    header = Header(0, _ROLES, {role: place for place, role in enumerate(_ROLES)}, "|")
    start = opening(path)
    if _RELEASED.match(start.lstrip()):
        return path, header
    if is_workbook(path):
        tops = {"": next(workbooks.sheets(path), [])[:HEAD_LINES]}
    else:
        lines = re.split(r"\r\n?|\n", start)
        tops = {mark: split_lines(lines, mark, quoted=True) for mark in SEPARATORS}
    for separator, top in tops.items():
        # Past any title. A header has as many cells as a posting, and makes this a plain table.
        line, cells = next((row for row in top if sum(map(bool, row[1])) > 2), (0, []))
        if len(cells) >= len(_ROLES) and cells[0][:1].isdigit() and _USER.fullmatch(cells[1]):
            quoted = separator != "|" or lines[line - 1].startswith('"')
            return path, replace(header, line=line - 1, separator=separator, quoted=quoted)
    return None


def _read_postings(source: Source, intake: Intake) -> Contents:
    found = _postings(source)
    assert found
    path, header = found
    table = read_table(path, APPLICATIONS, replace(intake, headers={path.name: header}))
    if "|" in "".join(table["tag"].to_numpy()):
        table = replace(table, cells=table.cells.assign(tag=table["tag"].str.rstrip("|")))
    table = table.without(table["tag"] == PLACEHOLDER, f"the placeholder {PLACEHOLDER}")
    return Contents(tag_log(table))


def _read_articles(source: Source, intake: Intake) -> Contents:
    """An article's id, like a tag's, is its line's number, counted from 0."""
    tags = _lines(source.need("tags.dat"))
    path = source.need("item-tag.dat")
    tagged = _id_lists(path, len(tags), "tags.dat")
    applied = ((item + 1, [str(item), tags[tag]]) for item, ids in enumerate(tagged) for tag in ids)
    table = table_of(path.name, ("item", "tag"), applied, intake)
    details = pd.DataFrame(index=[str(item) for item in range(len(tagged))])
    if libraries := source.find("users.dat"):
        saved = Counter(
            item for ids in _id_lists(libraries, len(tagged), path.name) for item in ids
        )
        details["popularity"] = [saved[item] for item in range(len(tagged))]
        intake.notes.append(
            "users.dat says who saved each article, not who tagged it, so it gives popularity "
            "and no members."
        )
    if described := source.find("raw-data.csv"):
        details = details.join(_titles(described, intake))
    return Contents(tag_log(table), details)


def _lines(path: Path) -> list[str]:
    with open_text(path) as file:
        return re.split(r"\r\n?|\n", file.read().removeprefix("\ufeff").rstrip())


def _id_lists(path: Path, known: int, listed_in: str) -> list[list[int]]:
    """Each line is a count, then that many ids."""
    lists = []
    for line, text in enumerate(_lines(path), 1):
        cells = text.split()
        counted = all(cell.isdecimal() and len(cell) < 20 for cell in cells)
        if not (cells and counted and int(cells[0]) == len(cells) - 1):
            raise InputError(
                f"{path.name}, line {line}: expected a count and then that many ids, "
                f"not {text[:60]!r}. Use the file as it was released."
            )
        lists.append([int(cell) for cell in cells[1:]])
        if (highest := max(lists[-1], default=0)) >= known:
            raise InputError(
                f"{path.name}, line {line}: the id {highest} is past the end of {listed_in}. "
                "Take both files from the same release."
            )
    return lists


def _titles(path: Path, intake: Intake) -> pd.DataFrame:
    # The column called `title` is in lower case, without punctuation.
    table = read_table(path, ARTICLES, replace(intake, columns={"title": "raw.title"}))
    table = table.without(~table["item"].str.fullmatch(r"\d{1,9}"), "details without an item")
    table = table.without(table["item"].duplicated(), "repeated item details")
    # This file alone counts from 1.
    ids = [str(int(item) - 1) for item in table["item"]]
    # Titles and abstracts came from BibTeX, whose braces only protect capitals.
    return table.cells.drop(columns="item").replace(r"[{}]", "", regex=True).set_axis(ids)


WHO_POSTED_WHAT = Layout(
    "CiteULike who-posted-what",
    lambda source: _postings(source) is not None,
    _read_postings,
    noun="article",
)
CITEULIKE_A = Layout(
    "citeulike-a",
    lambda source: source.has("item-tag.dat"),
    _read_articles,
    noun="article",
    terms="For citeulike-a, cite Wang, Chen and Li (2013), Collaborative Topic Regression with "
    "Social Regularization for Tag Recommendation.",
    credit="Article data from CiteULike, collected by Wang, Chen and Li.",
)
