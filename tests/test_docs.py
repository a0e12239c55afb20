"""The manual's links lead somewhere, and its commands are ones that the program takes."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.core.management import CommandError, get_commands, load_command_class
from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[1]
PAGES = {
    path: MarkdownIt().enable("table").parse(path.read_text())
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
}
CODE = ["analytics", "benchmarks", "deploy", "experiment", "seeding", "templates", "tests"]


def test_relative_links_resolve() -> None:
    links = [(page, link) for page, tokens in PAGES.items() for link in _links(tokens)]
    assert links
    assert [(page.name, link) for page, link in links if not _resolves(link, page)] == []


def test_pages_named_in_the_code_exist() -> None:
    named = {
        (path.name, link)
        for folder in CODE
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
        for link in re.findall(
            r"(?<![\w/])docs/[\w/-]+\.\w+(?:#[\w-]+)?", path.read_text(errors="ignore")
        )
    }
    assert named
    assert [(name, link) for name, link in named if not _resolves(link, ROOT / "README.md")] == []


def test_commands_in_code_blocks_parse() -> None:
    commands = [(page, words) for page, tokens in PAGES.items() for words in _commands(tokens)]
    assert commands
    refused = []
    for page, (name, *arguments) in commands:
        try:
            command = load_command_class(get_commands()[name], name)
            command.create_parser("tagseed", name).parse_args(arguments)
        except (KeyError, CommandError) as error:
            refused.append((page.name, name, error))
    assert refused == []


def _links(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        link = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if link and not urlsplit(link).scheme:
            yield unquote(link)
        yield from _links(token.children or [])


def _resolves(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or anchor in _anchors(PAGES.get(target, [])))


def _anchors(tokens: list[Token]) -> set[str]:
    """As GitHub makes them from headings."""
    headings = [tokens[i + 1] for i, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", head.content.lower()).replace(" ", "-") for head in headings}


def _commands(tokens: list[Token]) -> Iterator[list[str]]:
    """The words after `tagseed` on each line that runs it."""
    for block in (token.content for token in tokens if token.type in ("fence", "code_block")):
        lines = re.findall(r"^ *(?:uv run )?tagseed ([^&|>\n]+)", block.replace("\\\n", ""), re.M)
        for line in lines:
            if (words := shlex.split(line, comments=True)) != ["--help"]:
                yield words
