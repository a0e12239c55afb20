from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analytics import presentation, summary
from analytics.reports import report_on
from analytics.tables.study import study_tables
from experiment.console import ResultCommand
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress

# The rest are too long for a terminal.
_PRINTED = (
    "table_2_people",
    "participation",
    "table_3_gains",
    "coverage",
    "equal_numbers",
    "table_4_gains_per_person",
    "pairwise_finished",
)


class Command(ResultCommand):
    help = "Analyse a study: gains, tests between conditions, acceptance and the survey."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--html", type=Path, metavar="FILE", help="write a page with charts")
        parser.add_argument(
            "--tables", type=Path, metavar="FOLDER", help="write each table as CSV and LaTeX"
        )
        parser.add_argument(
            "--finished-only", action="store_true", help="count only those who answered every tag"
        )

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        analysis = report_on(Study.named(options["study"]), options["finished_only"], progress)
        result = analysis.result
        files: dict[Path, str] = {}
        if folder := options["tables"]:
            files |= {folder / name: text for name, text in presentation.table_files(result)}
        if page := options["html"]:
            files[page] = presentation.standalone_html(analysis, result)
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
            for path, text in files.items():
                path.write_text(text, "utf-8", newline="")
        except OSError as error:
            raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error
        words = {"summary": summary.summarise(result), "notes": summary.notes(result)}
        return result | {"inputs": analysis.inputs} | words

    def show(self, result: dict[str, Any]) -> None:
        self.say(*result["summary"])
        for name, sheet in study_tables(result).items():
            if name in _PRINTED and sheet.values:
                self.say("", sheet.title)
                self.table(sheet.rows, sheet.headers)
        self.say("", "--html FILE and --tables FOLDER give the whole report.")
