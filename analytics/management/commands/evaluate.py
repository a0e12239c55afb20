from argparse import ArgumentParser
from typing import Any

from analytics.recommenders.measuring import evaluation_report
from analytics.recommenders.page import PRESENTATION
from analytics.recommenders.sheets import sheets_of
from analytics.recommenders.wording import split_sentences, verdict
from analytics.reporting.commands import (
    add_file_arguments,
    newer_tagging_notes,
    print_sheets,
    save_files,
)
from analytics.reporting.tables import caveat_notes
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, whole_number
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Measure how well tag recommenders predict a data set's held-out posts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument(
            "--method",
            action="extend",
            nargs="+",
            default=[],
            metavar="M",
            help="such as mp-r or act-r; may be repeated. Without it, all that the data allows",
        )
        parser.add_argument(
            "--validation",
            action="store_true",
            help="set the test posts aside, and split the training posts in the same way",
        )
        parser.add_argument("--seed", type=whole_number, default=0)
        add_file_arguments(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        asked = {key: options[key] for key in ("validation", "seed")}
        result = evaluation_report.afresh(dataset, progress, methods=options["method"], **asked)
        save_files(options, PRESENTATION, result)
        notes = [*split_sentences(result), *result["left_out"]]
        notes += caveat_notes(result)
        notes += newer_tagging_notes(dataset)
        return result | {"notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        for comparison in result["comparisons"]:
            sheets = sheets_of(result, comparison)
            self.say(verdict(comparison))
            print_sheets(self, (sheets["accuracy"], sheets["efficiency"]))
            self.say("")
