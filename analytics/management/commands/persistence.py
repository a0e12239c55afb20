from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analytics.lasting.keeping import lasting_effect_of
from experiment.console import ResultCommand
from experiment.studies.models import Study
from seeding.errors import InputError
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Measure whether a published study's tags went on being seen and used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--html", type=Path, metavar="FILE", help="write a page with charts")
        parser.add_argument(
            "--tables", type=Path, metavar="FOLDER", help="write each table as CSV and LaTeX"
        )

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from analytics.lasting import page, wording

        result = lasting_effect_of(Study.named(options["study"]), progress).result
        try:
            if folder := options["tables"]:
                folder.mkdir(parents=True, exist_ok=True)
                for name, text in page.table_files(result).items():
                    (folder / name).write_text(text, "utf-8", newline="")
            if path := options["html"]:
                path.write_text(page.lasting_html(result), "utf-8", newline="")
        except OSError as error:
            raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error
        return result | {"summary": wording.summarise(result), "notes": wording.notes(result)}

    def show(self, result: dict[str, Any]) -> None:
        from analytics.lasting.tables import lasting_tables

        self.say(*result["summary"])
        for name, sheet in lasting_tables(result).items():
            if sheet.values and name not in ("windows", "daily"):  # too large for a terminal
                self.say("", sheet.title)
                self.table(sheet.rows, sheet.headers)
        self.say("", "--html FILE and --tables FOLDER give the whole report.")
