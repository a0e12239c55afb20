"""What every command shares: no set-up step, a progress bar, plain errors, tables or JSON."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from experiment import schema
from experiment.locks import lock
from experiment.storage import secret_key
from experiment.whole_numbers import LARGEST, number_in
from seeding.errors import InputError
from seeding.phrases import one_line
from seeding.progress import Progress, silent


class ConsoleCommand(BaseCommand):
    requires_system_checks = []
    sets_up = True  # whether the database is first created or upgraded
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.sets_up:
                with lock("setup"):
                    schema.bring_up_to_date()
                    secret_key.agree()
            return super().execute(*args, **options)
        except InputError as error:
            # Notes hold the advice that suits only a terminal.
            said = " ".join([str(error), *getattr(error, "__notes__", ())])
            raise CommandError(_printable(said)) from error
        except OperationalError as error:
            raise CommandError(f"The database is not usable; see DATABASE_URL. {error}") from error

    def say(self, *lines: str) -> None:
        self.stdout.write(_printable("\n".join(lines)))
        self.stdout.flush()

    @contextmanager
    def progress_bar(self) -> Iterator[Progress]:
        if not sys.stderr.isatty():
            yield silent
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Starting", total=1)
            yield lambda share, step: bar.update(
                task, completed=share, description=escape(one_line(step))
            )


class ResultCommand(ConsoleCommand):
    """A command that computes one result, and prints it for people or, with --json, scripts."""

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def show(self, result: dict[str, Any]) -> None:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def handle(self, **options: Any) -> None:
        with self.progress_bar() as progress:
            result = self.compute(progress, **options)
        if options["json"]:
            self.say(json.dumps(result, indent=2, allow_nan=False))
        else:
            self.show(result)
            for note in result.get("notes", ()):
                self.say(f"Note: {note}")

    def table(self, rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=None, show_header=bool(headers), pad_edge=False)
        for header in headers:
            table.add_column(Text(one_line(header)))
        for row in rows:
            table.add_row(*(Text(one_line(str(cell))) for cell in row))
        # Wide, because a wrapped or shortened link no longer works.
        console = Console(width=1000, color_system=None)
        with console.capture() as capture:
            console.print(table)
        self.say(*(line.rstrip() for line in capture.get().splitlines()))


def _printable(text: str) -> str:
    """Without control characters, by which users' text could command the terminal."""
    return "\n".join(map(one_line, text.split("\n")))


def add_column_argument(parser: ArgumentParser) -> None:
    def role_and_header(text: str) -> tuple[str, str]:
        role, equals, header = text.partition("=")
        if not equals:
            raise ArgumentTypeError(f"{text!r} should look like tag=Keyword")
        return role.strip().lower(), header

    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=role_and_header,
        metavar="ROLE=HEADER",
        help="say which column is which; may be repeated",
    )


def add_dates_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dates",
        choices=("day-first", "month-first"),
        default="",
        help="how to read 01/02/2024, where a file does not show it",
    )


def whole_number(text: str) -> int:
    if (number := number_in(text)) is None:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {LARGEST}")
    return number
