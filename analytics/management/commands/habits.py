from argparse import ArgumentParser
from textwrap import fill
from typing import Any

from analytics.reporting.commands import (
    add_file_arguments,
    newer_tagging_notes,
    print_sheets,
    save_files,
)
from analytics.reporting.tables import caveat_notes
from analytics.reuse.measuring import beside, reuse_report
from analytics.reuse.page import PRESENTATION, findings
from analytics.reuse.sheets import sheets_of
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Measure what makes members reuse a tag, posts per item, and n-gram window sizes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        add_file_arguments(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        result = beside(reuse_report.of(dataset, progress), Dataset.objects.exclude(pk=dataset.pk))
        save_files(options, PRESENTATION, result)
        notes = caveat_notes(result)
        notes += newer_tagging_notes(dataset)
        return result | {"findings": findings(result), "notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        for topic, finding in result["findings"].items():
            self.say(fill(f"- {topic.capitalize()}: {finding}", 88, subsequent_indent="  "))
        print_sheets(self, (one for name, one in sheets_of(result).items() if name != "reuse"))
