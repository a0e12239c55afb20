from argparse import ArgumentParser
from typing import Any

from analytics.lasting.keeping import lasting_effect_of
from analytics.reporting.commands import WHOLE_REPORT, add_file_arguments, print_sheets, save_files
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
        save_files(options, page.PRESENTATION, result)
        return result | {"summary": wording.summarise(result), "notes": wording.notes(result)}

    def show(self, result: dict[str, Any]) -> None:
        from analytics.lasting.sheets import sheets_of

        self.say(*result["summary"])
        too_long = ("windows", "daily")
        print_sheets(self, (one for name, one in sheets_of(result).items() if name not in too_long))
        self.say("", WHOLE_REPORT)
