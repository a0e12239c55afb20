from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from experiment.campaigns import control, status
from experiment.console import ResultCommand
from experiment.studies.models import Study
from seeding.progress import Progress


class Command(ResultCommand):
    help = "Send a study's invitation to everyone who has not had it. Safe to run again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--remind", action="store_true", help="send the first reminder to the unfinished"
        )
        parser.add_argument(
            "--overdue", action="store_true", help="confirm that long overdue mail should go"
        )

    def handle(self, **options: Any) -> None:
        super().handle(**options)
        if self.trouble:
            raise CommandError(self.trouble)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        invitation, reminder, *_ = control.campaigns_of(Study.named(options["study"]))
        campaign = reminder if options["remind"] else invitation
        control.send_and_wait(campaign, even_if_overdue=options["overdue"], progress=progress)
        health = status.health(campaign)
        self.trouble = campaign.trouble if health["pending"] and settings.EMAIL_URL else ""
        notes = [health["problem"]] if health["problem"] not in ("", self.trouble) else []
        if health["state"] == "retrying":
            notes.append("The pending are tried again by the worker, or by running this again.")
        if not health["recipients"]:
            who = "has been invited and is unfinished" if options["remind"] else "has an address"
            notes.append(f"Nobody {who}.")
        return health | {"study": campaign.study.name, "notes": notes}

    def show(self, result: dict[str, Any]) -> None:
        self.say(f"{result['label']} of {result['study']}, totals so far:")
        self.table((name.capitalize(), f"{result[name]:,}") for name in status.TOTALS)
