from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.community.event_logs import import_usage
from experiment.console import ResultCommand, add_column_argument, add_dates_argument
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Add an event log to a data set, and freeze it. The same file never counts twice."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("file", type=Path, help="tag, event, time, and maybe member and count")
        add_column_argument(parser)
        add_dates_argument(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from seeding.readers.tables.intake import Intake

        intake = Intake(dict(options["column"]), progress, dates=options["dates"])
        return import_usage(Dataset.named(options["dataset"]), options["file"], intake)

    def show(self, result: dict[str, Any]) -> None:
        if result["added"]:
            self.say(f"Added {result['name']}.")
            rows = [(name.capitalize(), f"{result[name]:,}") for name in ("events", "skipped")]
            rows += [(f"  {why}", f"{n:,}") for why, n in result["skipped_by_reason"].items()]
            self.table([*rows, ("Period", f"{result['first_day']} to {result['last_day']}")])
