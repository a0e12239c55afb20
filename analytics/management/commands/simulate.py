from argparse import ArgumentParser
from typing import Any

from analytics.planning import wording
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, whole_number
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.simulation.design import PEOPLE, Design
from seeding.strategies import PAPER_STRATEGIES, STRATEGY_LABELS


class Command(ResultCommand):
    help = "Run the study with simulated participants. Nothing is stored."
    people, runs = PEOPLE, 1

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument(
            "--participants", type=whole_number, default=self.people, metavar="PER_ARM"
        )
        parser.add_argument(
            "--strategy",
            action="append",
            choices=STRATEGY_LABELS,
            help="an arm; may be repeated (default: the paper's five)",
        )
        parser.add_argument("--runs", type=whole_number, default=self.runs, help="how many studies")
        parser.add_argument("--seed", type=whole_number, default=0)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        design = Design(
            strategies=list(dict.fromkeys(options["strategy"] or PAPER_STRATEGIES)),
            people=options["participants"],
            **{
                name: options[name]
                for name in ("runs", "seed", "finishing", "power")
                if name in options
            },
        )
        result = self.study(Dataset.named(options["dataset"]), design, progress)
        return result | {"notes": wording.notes(result)}

    def study(self, dataset: Dataset, design: Design, progress: Progress) -> dict[str, Any]:
        from analytics.planning.simulating import simulate

        return simulate(dataset, Protocol(), design, progress)

    def show(self, result: dict[str, Any]) -> None:
        table = wording.table(result)
        self.say(wording.summary(result), "")
        self.table(table.rows, table.headers)
        self.say(table.note)
