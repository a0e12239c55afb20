from argparse import ArgumentParser
from typing import Any

from analytics.management.commands import simulate
from experiment.catalogue.models import Dataset
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.simulation.design import PLANNED_SIZES, Design


class Command(simulate.Command):
    help = "Estimate by simulation how many invitations tell the arms apart, up to --participants."
    people, runs = PLANNED_SIZES[-1], 50

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--finishing",
            type=float,
            default=Design.finishing,
            metavar="SHARE",
            help="of those invited (default: the paper's 0.12)",
        )
        parser.add_argument("--power", type=float, default=Design.power)

    def study(self, dataset: Dataset, design: Design, progress: Progress) -> dict[str, Any]:
        from analytics.planning.simulating import plan

        return plan(dataset, Protocol(), design, progress)
