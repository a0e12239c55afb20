"""The tagging site at ml-25m's shape, on `serve`'s defaults: `python -m benchmarks.site`.

One signed-in member asks for one page after another. Items and tags are drawn from the same long
tails as the data, so the heaviest come up most. The site has 50,000 live applications as well.
The server's CPU time is shown too, as waits mean little on a busy machine.
"""

import os
import time
from collections.abc import Iterable
from contextlib import closing
from http.client import HTTPConnection
from tempfile import TemporaryDirectory
from urllib.parse import quote

import django
import numpy as np
import psutil

from benchmarks.generated import MEMBERS, MOVIES, TAGS, long_tail, write_release
from benchmarks.measuring import show, timed
from tests.installation import Installation

REQUESTS, LIVE = 200, 50_000
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def open_site(rng: np.random.Generator) -> str:
    """Gives a member's cookie."""
    from django.http import HttpResponse

    from experiment.catalogue.models import Dataset
    from experiment.community import tagging
    from experiment.community.membership import cookies, members
    from experiment.community.models import Site
    from experiment.community.suggestions import fitting

    site = Site.objects.create(dataset=Dataset.named("big"), slug="big", title="Big", enabled=True)
    tails = [(MEMBERS, 1.2), (MOVIES, 0.9), (TAGS, 1.1)]
    drawn = zip(*(long_tail(rng, kinds, LIVE, slope) for kinds, slope in tails), strict=True)
    tagging.apply_tags(site.pk, [(f"m{m}", str(i), f"tag {t}", None) for m, i, t in drawn], "site")
    with timed("fitting the default method of suggesting"):
        fitting.fit(site.dataset)
    cookies.remember(response := HttpResponse(), members.add_member(site, "a@b.org", "1", False))
    return response.cookies.output(attrs=["none"], header="").strip()


def main(tagseed: Installation) -> None:
    tagseed.json("import_dataset", write_release(tagseed.folder / "release"), "--name=big")
    os.environ.update(tagseed.env, DJANGO_SETTINGS_MODULE="experiment.project.settings")
    django.setup()
    from experiment.community.models import Showing

    rng = np.random.default_rng(1)
    headers = {"Cookie": open_site(rng), "User-Agent": BROWSER}
    tagseed.serve()
    serving = psutil.Process(tagseed.processes[-1].pid).children(recursive=True)

    def cpu_seconds() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in serving)

    tags = [f"tag {tag}" for tag in long_tail(rng, TAGS, REQUESTS, 1.1)]
    movies = long_tail(rng, MOVIES, REQUESTS, 0.9)
    names = [*tags[::2], *(f"Film {movie}" for movie in movies[::2])]
    pages = {
        "home": [""] * REQUESTS,
        "item, with suggestions": [f"items/{movie}/" for movie in movies],
        "tag": [f"tag/?tag={quote(tag)}" for tag in tags],
        "list of items": [f"items/?page={page}" for page in rng.integers(1, 50, REQUESTS)],
        "list of tags": [f"tags/?page={page}" for page in rng.integers(1, 50, REQUESTS)],
        "search": [f"search/?q={quote(name)}" for name in names],
        "completing a tag": [
            f"suggest/?item={movie}&q={quote(tag[:5])}"
            for movie, tag in zip(movies, tags, strict=True)
        ],
        # Every generated tag begins alike, so a short prefix matches them all: the worst case.
        "autocomplete": [
            f"suggest/?titles&q={quote(name[: rng.integers(1, len(name) + 1)])}" for name in names
        ],
    }
    with closing(HTTPConnection("127.0.0.1", tagseed.port, timeout=120)) as server:

        def waits(paths: Iterable[str]) -> Iterable[tuple[float, float]]:
            for path in paths:
                cpu, start = cpu_seconds(), time.perf_counter()
                server.request("GET", f"/site/big/{path}", headers=headers)
                response = server.getresponse()
                response.read()
                assert response.status in (200, 404), path  # the rarest tags were never applied
                yield 1000 * (time.perf_counter() - start), 1000 * (cpu_seconds() - cpu)

        ((first, _),) = waits([""])
        show("first page after starting, which reads the import", f"{first:.0f} ms")
        while not Showing.objects.exists():  # until the server has opened the fit
            list(waits([f"items/{movies[0]}/"]))
        for name, paths in pages.items():
            wait, cpu = np.array(list(waits(paths))).T
            show(f"{name}: 95th percentile", f"{np.quantile(wait, 0.95):.0f} ms")
            show("  median, and mean CPU time", f"{np.median(wait):.0f}, {cpu.mean():.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        main(installation)
