"""What the commands of reports share: saving files, printing tables, and notes."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result, Sheet
from experiment.catalogue.models import Dataset
from experiment.community.freezing import has_newer_tagging
from experiment.console import ResultCommand
from seeding.errors import InputError

WHOLE_REPORT = "--html FILE and --tables FOLDER give the whole report."


def add_file_arguments(parser: ArgumentParser, *, tables: bool = True) -> None:
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page with charts")
    if tables:
        parser.add_argument(
            "--tables", type=Path, metavar="FOLDER", help="write each table as CSV and LaTeX"
        )


def save_files(
    options: dict[str, Any], presentation: Presentation, result: Result, **context: Any
) -> None:
    try:
        if folder := options.get("tables"):
            folder.mkdir(parents=True, exist_ok=True)
            for name, text in presentation.files(result).items():
                (folder / name).write_text(text, "utf-8", newline="")
        if page := options["html"]:
            page.write_text(presentation.html(result, **context), "utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error


def print_sheets(command: ResultCommand, sheets: Iterable[Sheet]) -> None:
    for sheet in sheets:
        if sheet.values:
            command.say("", sheet.title)
            command.table(sheet.rows, sheet.headers)


def newer_tagging_notes(dataset: Dataset) -> list[str]:
    note = "There is newer tagging. To include it, run `tagseed freeze` first."
    return [note] if has_newer_tagging(dataset) else []
