"""A Stack Exchange site's dump. A question is an item, tagged by its owner when it was asked."""

import html
import re
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from seeding.errors import InputError
from seeding.readers.files import check_file, opening
from seeding.readers.layouts.layout import Contents, Layout
from seeding.readers.roles.applications import tag_log
from seeding.readers.source import Source
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.rows import Row
from seeding.readers.tables.table import Table, table_of

POSTS = "posts.xml"
QUESTION = "1"
ATTRIBUTES = {
    "item": "Id",
    "member": "OwnerUserId",
    "time": "CreationDate",
    "tags": "Tags",
    "title": "Title",
    "synopsis": "Body",
    "popularity": "ViewCount",
}
BLOCK_BYTES = 2**20
# Far above the longest post. The parser holds a row whole, and reads it anew with each block.
ROW_BYTES = 16 * 2**20
# Bodies are the site's own sanitised HTML, in which any other `<` is escaped.
_INLINE = re.compile(r"</?(?:a|b|code|del|em|i|kbd|s|span|strike|strong|sub|sup)\b[^<>]*>", re.I)
_MARKUP = re.compile(r"<[^<>]*>")


def plain_text(body: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", _INLINE.sub("", body))).split())


def _recognises(source: Source) -> bool:
    dumped = source.has(POSTS) or all(name.endswith(".xml") for name in source.files)
    if dumped and not source.has(POSTS):
        path = source.only_file()
        if path is None or "<posts" not in opening(path):
            raise InputError(
                f"{source.name} has no Stack Exchange posts, the only XML that can be read. "
                "Give the dump's Posts.xml, or save the data as CSV."
            )
    return dumped


def _read(source: Source, intake: Intake) -> Contents:
    table = _questions(source.only_file() or source.need(POSTS), intake)
    table = table.without(table["item"] == "", "question without an id")
    table = table.without(table["item"].duplicated(), "repeated question")
    details = table.cells[["item", "title", "synopsis"]].assign(
        popularity=numbers(table, "popularity", counts=True)
    )
    return Contents(tag_log(table), details.mask(details == "").set_index("item"))


def _questions(path: Path, intake: Intake) -> Table:
    questions: list[Row] = []

    def keep_question(element: str, given: dict[str, str]) -> None:
        if element == "row" and given.get("PostTypeId") == QUESTION:
            given["Body"] = plain_text(given.get("Body", ""))
            cells = [given.get(attribute, "") for attribute in ATTRIBUTES.values()]
            questions.append((parser.CurrentLineNumber, cells))

    def refuse_doctype(*_: object) -> NoReturn:
        # Only there can entities be declared, so none is ever expanded or fetched.
        raise InputError(
            f"{path.name}, line {parser.CurrentLineNumber}: a Stack Exchange dump has no DOCTYPE. "
            "Use the file as it was released."
        )

    parser = expat.ParserCreate()
    parser.StartElementHandler = keep_question
    parser.StartDoctypeDeclHandler = refuse_doctype
    _parse(path, parser, intake)
    if not questions:
        raise InputError(f"{path.name} holds no questions. Give the Posts.xml of a site's dump.")
    return table_of(path.name, list(ATTRIBUTES), questions, intake)


def _parse(path: Path, parser: "expat.XMLParserType", intake: Intake) -> None:
    check_file(path)
    try:
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                parser.Parse(block)
                if file.tell() - parser.CurrentByteIndex > ROW_BYTES:
                    raise ValueError(f"a row of over {ROW_BYTES >> 20} MiB")
                intake.progress(file.tell() / path.stat().st_size, f"Reading {path.name}")
        parser.Parse(b"", True)
    except InputError:
        raise
    # The last two are for encodings that the parser lacks.
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(
            f"{path.name}, line {parser.CurrentLineNumber}: the XML is damaged or incomplete "
            f"({str(error).split(': line')[0]}). Unpack the dump again."
        ) from error


STACK_EXCHANGE = Layout(
    "Stack Exchange",
    _recognises,
    _read,
    noun="question",
    terms="Stack Exchange's posts are under CC BY-SA: whoever shows or shares them must credit "
    "the site and their authors, and keep that licence.",
    credit="Posts from Stack Exchange, by its contributors (CC BY-SA).",
)
