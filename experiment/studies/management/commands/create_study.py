from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, add_column_argument, whole_number
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.strategies import PAPER_STRATEGIES, STRATEGY_LABELS


class Command(ResultCommand):
    help = "Create a study with the paper's protocol, and enrol and assign its people."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--dataset", required=True)
        parser.add_argument("--people", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--strategy",
            action="append",
            choices=STRATEGY_LABELS,
            help="an arm; may be repeated (default: the paper's five)",
        )
        parser.add_argument("--open", action="store_true", help="let the links work at once")
        parser.add_argument("--researcher", default="", help="the name on the consent page")
        parser.add_argument("--contact", default="", help="whom participants can ask")
        parser.add_argument("--seed", type=whole_number, help="for all random draws")
        parser.add_argument(
            "--equal-totals",
            action="store_true",
            help="make the arms equal overall, not within people with and without history",
        )
        add_column_argument(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from experiment.studies.launch import launch_study
        from seeding.readers.roles.people import read_people

        dataset = Dataset.named(options["dataset"])
        listed = read_people(options["people"], dict(options["column"]))
        study, notes = launch_study(
            options["study"],
            dataset,
            listed.people,
            options["strategy"] or PAPER_STRATEGIES,
            opened=options["open"],
            progress=progress,
            protocol=Protocol(equal_totals=options["equal_totals"]),
            seed=options["seed"],
            researcher=options["researcher"][:200],
            contact=options["contact"][:200],
        )
        if not (study.researcher and study.contact):
            notes.append(
                "Without --researcher and --contact, the consent page refers people to whoever "
                "sent their link. Give both under Texts in the admin."
            )
        participants = study.participants.select_related("condition").order_by("pk")
        return {
            "study": study.name,
            "state": study.state,
            "seed": study.seed,
            "participants": [
                {
                    "email": person.email,
                    "member": person.member,
                    "condition": person.condition.strategy,
                    "link": person.link,
                }
                for person in participants
            ],
            "skipped": sum(listed.skipped.values()),
            "provenance": study.provenance,
            "notes": [*listed.notes, *notes],
        }

    def show(self, result: dict[str, Any]) -> None:
        people = result["participants"]
        self.table(
            ((one["email"], one["condition"], one["link"]) for one in people),
            ("Email", "Condition", "Link"),
        )
        sizes = sorted(Counter(one["condition"] for one in people).items())
        state = "open" if result["state"] == "open" else "a draft; open it in the admin"
        self.say("", f"Arms: {', '.join(f'{arm} {size:,}' for arm, size in sizes)}.")
        self.say(f"{result['study']} is {state}. Its random seed is {result['seed']}.")
