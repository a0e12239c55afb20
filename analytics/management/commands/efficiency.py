from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analytics.health.page import BITS
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, add_column_argument, add_dates_argument
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Measure a data set's entropies in bits, before and after extra applications."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("--add", type=Path, metavar="FILE", help="a table of applications")
        add_column_argument(parser)
        add_dates_argument(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from analytics.health.efficiency import measure

        dataset = Dataset.named(options["dataset"])
        return measure(dataset, options["add"], dict(options["column"]), options["dates"])

    def show(self, result: dict[str, Any]) -> None:
        states = [result["before"], result] if result["added"] else [result]
        rows = [["Applications", *(f"{state['applications']:,}" for state in states)]]
        rows += [[label, *(f"{s[key]:.6f}" for s in states)] for key, label in BITS.items()]
        self.table(rows, ("", "Before", "After") if result["added"] else ())
        if result["added"]:
            self.say(f"Gain: {result['gain']:+.6f} bits")
