from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from experiment.console import ConsoleCommand
from experiment.jobs.worker import load_libraries, work
from experiment.storage import files


class Command(ConsoleCommand):
    help = "Run background jobs. Any number of workers may run at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *, parent: int | None, **options: Any) -> None:
        load_libraries()
        if parent is None:  # otherwise `serve` does these
            files.check()
            files.keep_tidy()
            self.say("Waiting for jobs (Ctrl-C stops the worker).")
        with suppress(KeyboardInterrupt):
            work(parent)
