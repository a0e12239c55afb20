from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from experiment.console import ConsoleCommand
from experiment.hosts import is_loopback
from experiment.project import demo_access, serving


class Command(ConsoleCommand):
    help = "Set up an open study and a finished, simulated one, and serve them. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--data", metavar="PATH_OR_NAME", help="real data, in place of the sample films"
        )
        parser.add_argument("--metadata", type=Path, metavar="FILE", help="item details, by id")
        serving.add_address_arguments(parser)

    def handle(
        self, *, data: str | None, metadata: Path | None, host: str, port: int, **options: Any
    ) -> None:
        from experiment.project.demo import set_up_demo

        serving.claim_address(host, port)
        names = (host, urlsplit(settings.TAGSEED_URL).hostname or "")
        with self.progress_bar() as progress:
            demo = set_up_demo(data, metadata, progress, public=not all(map(is_loopback, names)))
        lines = [
            *(f"Note: {note}" for note in demo.notes),
            "",
            "tagseed is serving (Ctrl-C stops it, and switches off this account and site).",
            "",
            f"  Admin:     {settings.TAGSEED_URL}/admin/",
            f"  Username:  {demo.username}",
            f"  Password:  {demo.password}",
            "",
            f"  Participant link:  {demo.link}",
            "",
        ]
        if demo.site:
            lines += [
                f"  Tagging site:      {demo.site}",
                f"  Member sign-in:    {demo.member_link}",
                "                     (works once, within an hour; the Site tab makes more)",
                "",
            ]
        try:
            serving.serve(host, port, with_worker=True, when_ready=lambda: self.say(*lines))
        finally:
            demo_access.close()
