"""Tile pages with 50 people at once, under `serve`'s defaults, on the sample and on large data.

A submission is the GET of a page and the POST of its answer. Its CPU time includes the worker's.
As in the peer's script, the 95th percentile is of single requests, and that of the slower kind.
"""

import html
import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from random import Random
from statistics import mean
from urllib.parse import urlencode, urlsplit

import numpy as np

from benchmarks.bench import Bench, Targets
from benchmarks.generated import Shape
from benchmarks.measuring import measured

AT_ONCE, ROUNDS, PAGES = 50, 2, 20
FEW, CROWD = 100, 100_000
TICK_CHANCE = 0.475  # the paper's applications over the tiles that its finishers saw
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
ARMS = {"five arms": [], "adaptive": ["--strategy=adaptive"]}


def run(bench: Bench) -> None:
    ours = load(bench, "five arms", bench.size.invited, whole=True, usual={"seconds": 0.8 / 3})
    if bench.options.peer:
        beside_peer(bench, ours)
    if bench.size.name != "usual":
        load(bench, "adaptive", bench.size.invited)
        return
    for arms in ARMS:
        load(bench, arms, bench.size.invited, shape=bench.size.films)
        few, many = load(bench, arms, FEW), load(bench, arms, CROWD)
        name = f"{arms}: cost with {CROWD:,} enrolled against {FEW}"
        with bench.row("participant", name, usual={"ratio": 1.2}) as row:
            row.figures = {"ratio": many["cpu"] / few["cpu"]}


def load(
    shared: Bench,
    arms: str,
    enrolled: int,
    whole: bool = False,
    shape: Shape | None = None,
    **targets: Targets,
) -> dict[str, float]:
    with shared.apart() as bench:
        bench.json("import_dataset", bench.data.folder(shape), "--name=films")
        people = bench.data.people(shape, enrolled, enrolled)
        options = "--dataset=films", "--open", "--seed", bench.options.seed, *ARMS[arms]
        made = bench.json("create_study", "tiles", "--people", people, *options)
        links = [person["link"] for person in made["participants"][: ROUNDS * AT_ONCE]]
        bench.tagseed.serve()
        browser = bench.browser()
        browser.open(links[0])
        if whole:
            bench.requests("participant", "consent page", browser.open, links[:20])
        for link in links:
            browser.open(link, data={"step": "consent"}, allow_redirects=False)
        bench.settle()
        name = f"{arms}: tile page, {AT_ONCE} at once, {enrolled:,} enrolled"
        name += ", large" if shape else ""
        with bench.row("participant", name, **targets) as row:
            with measured(bench.tagseed.processes, bench.database) as figures:
                rounds = [at_once(links[n : n + AT_ONCE]) for n in range(0, len(links), AT_ONCE)]
            submissions = sum(map(len, rounds))
            slow = mean(np.quantile(waits, 0.95, axis=0).max() for waits in rounds)
            row.figures = figures | {"seconds": float(slow), "cpu": figures["cpu"] / submissions}
            row.note = f"{submissions / figures['cpu']:.0f} submissions per CPU-second"
        if whole:
            other_pages(bench, links[:20])
        return row.figures


def other_pages(bench: Bench, finished: list[str]) -> None:
    browser = bench.browser()

    def send_survey(link: str) -> None:
        radios = browser.open(link).select("[type=radio]")
        browser.press("Finish", **{radio["name"]: "4" for radio in radios})

    bench.requests("participant", "survey", browser.open, finished)
    bench.requests("participant", "survey, opened and sent", send_survey, finished)
    leaving = [f"{link}/withdraw" for link in finished]
    bench.requests("participant", "withdrawal page", browser.open, leaving)


def at_once(links: list[str]) -> np.ndarray:
    with ThreadPoolExecutor(len(links)) as pool:
        return np.vstack(list(pool.map(answer, links)))


def answer(link: str) -> list[tuple[float, float]]:
    """The seconds of each GET and POST. This client is bare, to leave the cores to the server."""
    url, rng, waits = urlsplit(link), Random(link), []
    with closing(HTTPConnection(url.netloc, timeout=120)) as server:

        def ask(status: int, method: str, *sent: object) -> tuple[float, str]:
            start = time.perf_counter()
            server.request(method, url.path, *sent)
            response = server.getresponse()
            page = response.read().decode()
            assert response.status == status, f"{method} gave {response.status}"
            return time.perf_counter() - start, page

        for _ in range(PAGES):
            getting, page = ask(200, "GET")
            tiles = re.findall(r'type="checkbox" name="(ticks-\d+)" value="([^"]+)"', page)
            if not tiles:  # the arm has run out of tags
                break
            ticks = [(name, html.unescape(v)) for name, v in tiles if rng.random() < TICK_CHANCE]
            form = urlencode([("step", tiles[0][0].replace("ticks", "page")), *ticks])
            waits.append((getting, ask(302, "POST", form, FORM)[0]))
    assert waits, "a participant was shown no tiles"
    return waits


def beside_peer(bench: Bench, ours: dict[str, float]) -> None:
    """The script prints a JSON line for each round, whose `step` is "load"."""
    with bench.row("peer", "the same task, by its own script") as peer:
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        printed = subprocess.check_output([bench.options.peer.resolve()], env=env, text=True)
        lines = (json.loads(line) for line in printed.splitlines() if line.startswith("{"))
        rounds = [line for line in lines if line["step"] == "load"]
        assert not any(one["errors"] for one in rounds), "the peer's script met errors"
        peer.figures = {
            "seconds": mean(max(one["get_ms"][1], one["post_ms"][1]) for one in rounds) / 1000,
            "cpu": mean(1 / one["per_cpu_s"] for one in rounds),
        }
        peer.note = f"{1 / peer.figures['cpu']:.0f} submissions per CPU-second"
    if peer.error:
        return
    for figure, name in {"cpu": "CPU time", "seconds": "95th percentile"}.items():
        target = {bench.size.name: {"ratio": 1 / 3}}
        with bench.row("participant", f"{name} against the peer's", **target) as row:
            row.figures = {"ratio": ours[figure] / peer.figures[figure]}
            row.note = f"{1 / row.figures['ratio']:.1f} times as fast"
