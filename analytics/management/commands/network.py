from argparse import ArgumentParser
from textwrap import fill
from typing import Any

from analytics.network.measuring import network_report
from analytics.network.page import PRESENTATION
from analytics.network.sheets import sheets_of
from analytics.network.wording import model_finding, shortcuts
from analytics.reporting.commands import (
    add_file_arguments,
    newer_tagging_notes,
    save_files,
)
from analytics.reporting.tables import caveat_notes, number
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand
from seeding.progress import Progress

_PRINTED = 10  # suspects


class Command(ResultCommand):
    help = "Measure the network of tags that share items, and list items that look like spam."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        add_file_arguments(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        result = network_report.of(dataset, progress)
        save_files(options, PRESENTATION, result)
        notes = caveat_notes(result) + shortcuts(result)
        notes += newer_tagging_notes(dataset)
        return result | {"notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        size = f"Tags {result['tags']:,}, edges {result['edges']:,}"
        self.say(f"{size}, mean clustering {number(result['mean_clustering'], '.5f')}", "")
        exponents = sheets_of(result)["exponents"]
        self.table(exponents.rows, exponents.headers)
        self.say("", fill(model_finding(result), 88), "")
        self.say("The worst suspects (--json and --tables give all):")
        for rank, one in enumerate(result["suspect_details"][:_PRINTED], 1):
            name = one["item"] + f" ({one['title']})" * (one["title"] not in ("", one["item"]))
            self.say(fill(f"{rank:>2}. {name}: {one['reason']}", 88, subsequent_indent="    "))
