from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analytics import tables
from analytics.reports import report_on
from experiment.console import ResultCommand
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Analyse a study: the gain of each condition and each participant."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--html", type=Path, metavar="FILE", help="write a page with charts")
        parser.add_argument(
            "--finished-only", action="store_true", help="count only those who answered every tag"
        )

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        analysis = report_on(Study.named(options["study"]), options["finished_only"], progress)
        if path := options["html"]:
            from analytics.presentation import standalone_html

            try:
                path.write_text(standalone_html(analysis), "utf-8")
            except OSError as error:
                raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        return analysis.result | {"inputs": analysis.inputs, "notes": tables.notes(analysis.result)}

    def show(self, result: dict[str, Any]) -> None:
        self.say(f"Efficiency before: {result['efficiency_before']:.4f} bits")
        if result["gain"] is None:
            self.say("There are no answers to count yet.")
        for table in tables.condition_tables(result).values():
            self.say("", table.title)
            self.table(table.rows, table.headers)
