"""Tile pages under load, on `serve`'s defaults: `python -m benchmarks.pages [ENROLLED [STRATEGY]]`.

Fifty people at once answer 20 pages each. A submission is one POST and the GET of the next page.
The CPU time is that of the server and its worker, and of PostgreSQL's sessions if it is in use.
"""

import html
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

from benchmarks.generated import write_people
from benchmarks.measuring import show, timed
from tests.files import write_sample
from tests.installation import Installation

AT_ONCE, ROUNDS = 50, 3
TICK_CHANCE = 0.475  # the paper's applications over the tiles that its finishers saw
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def take_part(link: str) -> list[float]:
    """The seconds that each submission took."""
    url, rng, waits = urlsplit(link), Random(link), []
    with closing(HTTPConnection(url.netloc, timeout=120)) as server:

        def submit(fields: list[tuple[str, str]]) -> str:
            server.request("POST", url.path, urlencode(fields), FORM)
            response = server.getresponse()
            response.read()
            assert (response.status, response.getheader("Location")) == (302, url.path)
            server.request("GET", url.path)
            return server.getresponse().read().decode()

        page = submit([("step", "consent")])
        while tiles := re.findall(r'type="checkbox" name="(ticks-\d+)" value="([^"]+)"', page):
            ticks = [(name, html.unescape(v)) for name, v in tiles if rng.random() < TICK_CHANCE]
            start = time.perf_counter()
            page = submit([("step", tiles[0][0].replace("ticks", "page")), *ticks])
            waits.append(time.perf_counter() - start)
    return waits


def cpu_seconds(tagseed: Installation) -> float:
    roots = [psutil.Process(process.pid) for process in tagseed.processes]
    processes = [one for root in roots for one in (root, *root.children(recursive=True))]
    if database := urlsplit(tagseed.env.get("DATABASE_URL", "")).path.strip("/"):
        everything = psutil.process_iter(["cmdline"])
        processes += [one for one in everything if database in " ".join(one.info["cmdline"] or ())]
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main(tagseed: Installation, enrolled: int, arms: list[str]) -> None:
    tagseed.json("import_dataset", write_sample(tagseed.folder / "films"), "--name=films")
    people = write_people(tagseed.folder / "people.csv", enrolled)
    options = ["--open", "--people", people, *(f"--strategy={arm}" for arm in arms)]
    made = tagseed.json("create_study", "s", "--dataset=films", *options)
    links = [person["link"] for person in made["participants"]]
    tagseed.serve()
    for start in range(0, min(ROUNDS * AT_ONCE, enrolled), AT_ONCE):
        before = cpu_seconds(tagseed)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            waits = np.concatenate(list(pool.map(take_part, links[start : start + AT_ONCE])))
        rate = len(waits) / (cpu_seconds(tagseed) - before)
        show(f"{len(waits)} submissions, per CPU-second", f"{rate:.0f}")
        show("  95th percentile", f"{np.quantile(waits, 0.95):.3f} s")
    with timed("command: report"):
        tagseed.json("report", "s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        main(installation, int(sys.argv[1]) if sys.argv[1:] else 1611, sys.argv[2:])
