from argparse import ArgumentParser
from typing import Any

from analytics.reporting.commands import WHOLE_REPORT, add_file_arguments, print_sheets, save_files
from analytics.results import wording
from analytics.results.keeping import report_on
from analytics.results.page import PRESENTATION
from analytics.results.sheets import sheets_of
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
        save_files(options, PRESENTATION, result, analysis=analysis)
        words = {"summary": wording.summarise(result), "notes": wording.notes(result)}
        return result | {"inputs": analysis.inputs} | words

    def show(self, result: dict[str, Any]) -> None:
        self.say(*result["summary"])
        print_sheets(self, (one for name, one in sheets_of(result).items() if name in _PRINTED))
        self.say("", WHOLE_REPORT)
