from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from experiment.console import ResultCommand, add_column_argument, add_dates_argument
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Import a data set from a folder, archive or file, or download a release by name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="PATH_OR_NAME")
        parser.add_argument("--name", required=True, help="what other commands will call it")
        parser.add_argument("--relevance", metavar="PATH", help="a Tag Genome or relevance table")
        parser.add_argument("--usage", type=Path, metavar="FILE", help="views, clicks, searches")
        parser.add_argument("--metadata", type=Path, metavar="FILE", help="item details, by id")
        parser.add_argument(
            "--judgements", type=Path, metavar="FILE", help="scores of 1 to 5 to estimate from"
        )
        parser.add_argument("--follows", type=Path, metavar="FILE", help="who follows whom")
        parser.add_argument("--noun", help="what one item is called, such as book")
        add_column_argument(parser)
        add_dates_argument(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from experiment.catalogue.forms import ImportForm
        from experiment.catalogue.importing import import_dataset

        given = {name: options[name] for name in (*ImportForm.PARTS, "name", "noun", "dates")}
        dataset = import_dataset(**given, columns=dict(options["column"]), progress=progress)
        notes = [*dataset.summary["notes"], *(c["note"] for c in dataset.summary["provenance"])]
        named = {"name": dataset.name, "layout": dataset.layout, "noun": dataset.noun}
        return named | dataset.summary | {"notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        self.say(f"Imported {result['name']} ({result['layout']}).")
        counts = ("applications", "members", "items", "tags", "skipped")
        rows = [(name.capitalize(), f"{result[name]:,}") for name in counts]
        rows += [(f"  {why}", f"{n:,}") for why, n in result["skipped_by_reason"].items()]
        rows += [(n.capitalize(), f"{result[n]:,}") for n in ("judgements", "follows") if result[n]]
        if result["first_time"]:
            rows += [("Period", f"{result['first_time'][:10]} to {result['last_time'][:10]}")]
        self.table(rows)
