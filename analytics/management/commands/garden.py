from argparse import ArgumentParser
from typing import Any

from analytics.garden import proposing
from analytics.garden.reviewing import Review
from analytics.garden.wording import KINDS, shortfalls
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, whole_number
from seeding.progress import Progress


class Command(ResultCommand):
    help = "List the proposals to weed and merge that await a decision in the Garden tab."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("--kind", choices=list(map(str, KINDS)))
        parser.add_argument("--top", type=whole_number, help="how many of each kind; else all")
        parser.add_argument("--again", action="store_true", help="work them out afresh")

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        dataset = Dataset.named(options["dataset"])
        kept = None if options["again"] else proposing.stored(dataset)
        result = kept or proposing.afresh(dataset, progress)
        pending = Review.of(dataset).pending(result["proposals"])
        kinds = [options["kind"]] if options["kind"] else KINDS
        by_kind = {kind: [row for row in pending if row["kind"] == kind] for kind in kinds}
        notes = shortfalls(result)
        if not proposing.is_current(dataset, result):
            notes.append("These come from an earlier snapshot. For the latest, add --again.")
        return {
            "counts": {kind: len(rows) for kind, rows in by_kind.items()},
            "proposals": [row for rows in by_kind.values() for row in rows[: options["top"]]],
            "notes": notes + [caveat["note"] for caveat in proposing.caveats(dataset)],
        }

    def show(self, result: dict[str, Any]) -> None:
        for kind, count in result["counts"].items():
            self.say(f"{KINDS[kind][0]}: {count:,}")
            rows = [
                (
                    row["name"],
                    f"merge into {row['ends_as'] or row['into_name']}" if row["into"] else "weed",
                    f"{row['applications']:,}",
                    f"{row['gain']:+.6f}",
                    "Stands out. " * row["stands_out"] + row["reason"],
                )
                for row in result["proposals"]
                if row["kind"] == kind
            ]
            if rows:
                self.table(rows, ["Subject", "Change", "Applications", "Bits", "Reason"])
                self.say("")
