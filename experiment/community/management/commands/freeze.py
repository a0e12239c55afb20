from argparse import ArgumentParser
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.community import freezing
from experiment.console import ResultCommand
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Make a new snapshot of a data set from its import and all tagging and usage since."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        changed = freezing.freeze(dataset, progress) is not None
        summary = dataset.summary
        return {
            "changed": changed,
            "snapshot": dataset.latest_corpus().digest,
            **{name: summary[name] for name in ("applications", "members", "items", "tags")},
            "usage": freezing.kind_of_usage(summary),
            "provenance": summary["provenance"],
            "notes": [caveat["note"] for caveat in summary["provenance"]],
        }

    def show(self, result: dict[str, Any]) -> None:
        start = "Frozen as" if result["changed"] else "Nothing has changed since"
        self.say(f"{start} snapshot {result['snapshot'][:12]}.")
        counts = ("applications", "members", "items", "tags")
        rows = [(name.capitalize(), f"{result[name]:,}") for name in counts]
        self.table([*rows, ("Usage", result["usage"])])
