"""An installation to time: its commands, its pages and its jobs, each recorded as a row."""

import json
import os
import re
import subprocess
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.browser import Browser
from benchmarks.generated import Data, Size
from benchmarks.measuring import cpu_seconds, measured, postgres_process
from benchmarks.rows import Row
from tests.installation import PROGRAM, Installation
from tests.mailbox import Mailbox

PASSWORD = "seven-green-tags"
# A slow page is asked for only until its seconds are spent, but at least five times.
ADMIN_REQUESTS, SECONDS_A_PAGE = 10, 3
# The most that each figure may be. It is passed under the name of the size that it was set for.
Targets = dict[str, float]


class Bench(ExitStack):
    def __init__(self, size: Size, options: Namespace, rows: list[Row], port: int | None) -> None:
        super().__init__()
        self.size, self.options, self.rows, self.port, self.feature = size, options, rows, port, ""
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        self.data = Data(options.cache, options.seed)
        url = os.environ.get("DATABASE_URL")
        self.database = postgres_process(url) if url else None
        self.mailbox = self.enter_context(Mailbox(port and port + 1))
        self.tagseed = self.enter_context(Installation(self.folder, port))
        self.tagseed.env["EMAIL_URL"] = self.mailbox.url

    def apart(self) -> "Bench":
        """An empty installation, whose figures owe nothing to what other features left."""
        other = Bench(self.size, self.options, self.rows, self.port and self.port + 2)
        other.feature = self.feature
        return other

    @contextmanager
    def timing(self, feature: str) -> Iterator[None]:
        """A failure between rows ends the feature, but not the run."""
        self.feature = feature
        print(f"-- {feature}", flush=True)
        try:
            yield
        except Exception as error:
            with self.row("set-up", f"the rest of {feature}") as row:
                row.error = _worded(error)

    @contextmanager
    def row(self, interface: str, name: str, **targets: Targets) -> Iterator[Row]:
        """Record whatever figures the block gives, or its failure."""
        row = Row(self.feature, self.size.name, interface, name, targets.get(self.size.name, {}))
        try:
            yield row
        except Exception as error:
            row.error = _worded(error)
        self.rows.append(row)
        print(row, flush=True)

    @contextmanager
    def served(self, interface: str, name: str, **targets: Targets) -> Iterator[Row]:
        """Time the block, with the CPU time and memory of the server and its worker."""
        with (
            self.row(interface, name, **targets) as row,
            measured(self.tagseed.processes, self.database) as row.figures,
        ):
            yield row

    def run(self, *arguments: object, typed: str = "") -> tuple[str, dict[str, float]]:
        """What a command printed, and its figures."""
        command, started = [PROGRAM, *map(str, arguments)], []
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # In a session of its own it has no terminal, so it reads a password from `typed`.
        place = {"env": self.tagseed.env, "cwd": self.folder, "start_new_session": bool(typed)}
        with (
            measured(started, self.database) as figures,
            subprocess.Popen(command, text=True, **pipes, **place) as process,
        ):
            started.append(process)
            try:
                printed, complaint = process.communicate(typed, self.options.patience)
            except subprocess.TimeoutExpired:
                raise TimeoutError(f"not done after {self.options.patience:.0f} s") from None
            finally:
                process.kill()
        assert process.returncode == 0, complaint.strip()[-300:] or f"exit {process.returncode}"
        return printed, figures

    def json(self, *arguments: object) -> Any:
        return json.loads(self.run(*arguments, "--json")[0])

    def command(self, *arguments: object, note: str = "", **targets: Targets) -> None:
        words = (word.name if isinstance(word, Path) else str(word) for word in arguments)
        with self.row("command", " ".join(words)[:55], **targets) as row:
            row.figures, row.note = self.run(*arguments)[1], note

    def requests(
        self, interface: str, name: str, ask: Callable, cases: Iterable, **targets: Targets
    ) -> None:
        """One request for each case, one at a time."""
        with self.row(interface, name, **targets) as row:
            self._repeat(row, ask, cases)

    def admin_page(self, name: str, url: str, **targets: Targets) -> None:
        """If the first visit starts a job, that has a row of its own."""
        admin = self.admin
        with self.row("admin", name, **targets) as row:
            with measured(self.tagseed.processes, self.database) as first:
                waited = admin.open(url).waiting
                admin.ready()
            if waited:
                with self.row("admin job", name) as job:
                    job.figures = first
            self._repeat(row, admin.open, [url] * ADMIN_REQUESTS)

    def admin_tabs(
        self, name: str, url: str, but: tuple[str, ...] = (), **targets: Targets
    ) -> None:
        """The tab at `url` and all that it leads to, but for addresses that end as given."""
        labels, seen = {self.tagseed.url + url: "Overview"}, set()
        while url := next((one for one in labels if one not in seen), ""):
            seen.add(url)
            if not url.endswith(but):
                self.admin_page(f"{name}: {labels[url]}", url, **targets)
                tabs = self.admin.links("nav.tabs") | self.admin.links("nav.pills")
                labels |= {tab: label for tab, label in tabs.items() if tab.endswith("/")}

    def _repeat(self, row: Row, ask: Callable, cases: Iterable) -> None:
        waits: list[float] = []
        with measured(self.tagseed.processes, self.database) as figures:
            for case in cases:
                start = time.perf_counter()
                ask(case)
                waits.append(time.perf_counter() - start)
                if len(waits) >= 5 and sum(waits) > SECONDS_A_PAGE:
                    break
        each = {"seconds": float(np.quantile(waits, 0.95)), "cpu": figures["cpu"] / len(waits)}
        row.figures, row.note = figures | each, f"of {len(waits)}"

    def browser(self) -> Browser:
        return Browser(self.tagseed.url, self.options.patience)

    @cached_property
    def admin(self) -> Browser:
        """The first account's browser. Asking for it starts the server."""
        welcome = re.search(r"\S+/welcome/\S+", self.tagseed.serve().read_text())[0]
        browser = self.browser().open(welcome)
        typed = {field["name"]: PASSWORD for field in browser.select("[type=password]")}
        typed |= {"username": "lab", "first_name": "The lab", "email": "lab@example.org"}
        return browser.press("Create account", **typed)

    def number_of(self, model: str, name: str) -> int:
        """The id of a `catalogue/dataset` or a `studies/study`, from the admin's list."""
        listed = self.admin.open(f"/admin/{model}/").links("h3")
        (url,) = (url for url, text in listed.items() if text == name and model in url)
        return int(re.search(r"/(\d+)/change/", url)[1])

    def settle(self) -> None:
        """Wait until the worker has been idle for a second."""
        pids = [process.pid for process in self.tagseed.processes]
        for _ in range(int(self.options.patience)):
            before = cpu_seconds(pids)
            time.sleep(1)
            if cpu_seconds(pids) - before < 0.05:
                return


def _worded(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:400]
