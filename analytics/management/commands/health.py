from argparse import ArgumentParser
from dataclasses import asdict
from textwrap import fill
from typing import Any

from analytics.health.measuring import health_report
from analytics.health.page import BITS, PRESENTATION
from analytics.health.wording import tail_sentence, verdict_on
from analytics.reporting.commands import (
    add_file_arguments,
    newer_tagging_notes,
    save_files,
)
from analytics.reporting.tables import caveat_notes
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Say whether a data set's tagging is decaying: entropies by month, and the long tail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        add_file_arguments(parser, tables=False)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        result = health_report.of(dataset, progress)
        save_files(options, PRESENTATION, result)
        notes = caveat_notes(result)
        if frozen := result.get("frozen_at"):
            notes.append(f"This is the data as frozen on {frozen}.")
        notes += newer_tagging_notes(dataset)
        return result | {"verdict": asdict(verdict_on(result)), "notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        self.say(result["verdict"]["headline"] + ".")
        for sentence in (*result["verdict"]["sentences"], tail_sentence(result)):
            self.say(fill(sentence, 88, initial_indent="- ", subsequent_indent="  "))
        self.table([label, f"{result[key]:.6f} bits"] for key, label in BITS.items())
