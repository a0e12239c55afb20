from argparse import ArgumentParser
from typing import Any

from analytics.reporting.commands import (
    add_file_arguments,
    newer_tagging_notes,
    print_sheets,
    save_files,
)
from analytics.reporting.tables import caveat_notes
from analytics.words.measuring import with_acceptance, words_report
from analytics.words.page import PRESENTATION, findings
from analytics.words.sheets import sheets_of
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Report tags by WordNet category, vote against sum, and acceptance by category."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        add_file_arguments(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        result = with_acceptance(words_report.of(dataset, progress), dataset)
        save_files(options, PRESENTATION, result)
        notes = caveat_notes(result)
        if not result["groups"]:
            notes.append("The reports by category need WordNet. Run `tagseed install_wordnet`.")
        notes += newer_tagging_notes(dataset)
        return result | {"findings": findings(result), "notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        self.say(*result["findings"])
        print_sheets(self, (one for name, one in sheets_of(result).items() if name != "categories"))
