from argparse import ArgumentParser
from typing import Any

from analytics import presentation, summary
from analytics.reports import report_on
from analytics.saving import add_file_arguments, save_files
from analytics.tables.study import study_tables
from experiment.console import ResultCommand
from experiment.studies.models import Study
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
        add_file_arguments(parser)
        parser.add_argument(
            "--finished-only", action="store_true", help="count only those who answered every tag"
        )

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        analysis = report_on(Study.named(options["study"]), options["finished_only"], progress)
        result = analysis.result
        save_files(
            options,
            lambda: presentation.standalone_html(analysis, result),
            lambda: presentation.table_files(result),
        )
        words = {"summary": summary.summarise(result), "notes": summary.notes(result)}
        return result | {"inputs": analysis.inputs} | words

    def show(self, result: dict[str, Any]) -> None:
        self.say(*result["summary"])
        for name, sheet in study_tables(result).items():
            if name in _PRINTED and sheet.values:
                self.say("", sheet.title)
                self.table(sheet.rows, sheet.headers)
        self.say("", "--html FILE and --tables FOLDER give the whole report.")
