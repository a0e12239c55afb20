"""The options by which a command saves its report as files."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from seeding.errors import InputError


def add_file_arguments(parser: ArgumentParser, *, tables: bool = True) -> None:
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page with charts")
    if tables:
        parser.add_argument(
            "--tables", type=Path, metavar="FOLDER", help="write each table as CSV and LaTeX"
        )


def save_files(
    options: dict[str, Any],
    html: Callable[[], str],
    tables: Callable[[], Iterable[tuple[str, str]]] = tuple,
) -> None:
    """Each is drawn only if it was asked for."""
    try:
        if folder := options.get("tables"):
            folder.mkdir(parents=True, exist_ok=True)
            for name, text in tables():
                (folder / name).write_text(text, "utf-8", newline="")
        if page := options["html"]:
            page.write_text(html(), "utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error
