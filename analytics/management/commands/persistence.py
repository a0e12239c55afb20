from argparse import ArgumentParser
from typing import Any

from analytics.lasting.keeping import lasting_effect_of
from analytics.saving import add_file_arguments, save_files
from experiment.console import ResultCommand
from experiment.studies.models import Study
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Measure whether a published study's tags went on being seen and used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        add_file_arguments(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from analytics.lasting import page, wording

        result = lasting_effect_of(Study.named(options["study"]), progress).result
        save_files(
            options, lambda: page.lasting_html(result), lambda: page.table_files(result).items()
        )
        return result | {"summary": wording.summarise(result), "notes": wording.notes(result)}

    def show(self, result: dict[str, Any]) -> None:
        from analytics.lasting.tables import lasting_tables

        self.say(*result["summary"])
        for name, sheet in lasting_tables(result).items():
            if sheet.values and name not in ("windows", "daily"):  # too large for a terminal
                self.say("", sheet.title)
                self.table(sheet.rows, sheet.headers)
        self.say("", "--html FILE and --tables FOLDER give the whole report.")
