"""Each endpoint on the sample, over HTTP on `serve`'s defaults: `python -m benchmarks.api`."""

import json
import time
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import show
from seeding.sample import load_sample
from tests.installation import Installation

READS, BATCHES, ENTRIES = 100, 3, 10_000
SET_UP = """
from django.contrib.auth.models import User
from experiment.api.keys import make_key
from experiment.api.models import Key
from experiment.community.suggestions.fitting import fit
from experiment.studies.bots import play_out
from experiment.studies.launch import launch_study
from experiment.studies.models import Study
from experiment.studies.publishing import publish
from tests.fixtures import people, sample, stored

dataset = stored(sample())
study, _ = launch_study("s", dataset, people(40), ["hybrid"], opened=False, simulated=True)
play_out(study)
Study.objects.update(simulated=False)  # so that there is something to publish
publish(Study.objects.get())
fit(dataset)
print(make_key(dataset, User.objects.create_superuser("a"), "Benchmark", Key.Scope.values))
"""


def main(tagseed: Installation) -> None:
    tagseed.serve()
    made = tagseed.run("shell", "--verbosity=0", "--command", SET_UP)
    assert made.returncode == 0, made.stderr
    headers = {"Authorization": f"Bearer {made.stdout.strip()}", "Content-Type": "application/json"}
    server = HTTPConnection("127.0.0.1", tagseed.port, timeout=120)

    def milliseconds(route: str, body: dict | None = None) -> float:
        content, start = body and json.dumps(body), time.perf_counter()
        server.request("POST" if body else "GET", f"/api/v1/{route}", content, headers)
        response = server.getresponse()
        answer = response.read()
        assert response.status == 200, answer
        return 1000 * (time.perf_counter() - start)

    show("the first request, which loads the API", f"{milliseconds('seed-tags'):.0f} ms")
    reads = "key", "seed-tags", "seed-tags?strategy=adaptive", "tasks?member=m001", "studies"
    for route in (*reads, "studies/1/applications"):
        median, slow = np.quantile([milliseconds(route) for _ in range(READS)], [0.5, 0.95])
        show(f"{route}: median, 95th percentile", f"{median:.0f}, {slow:.0f} ms")

    folksonomy, rng = load_sample().folksonomy, Random(0)

    def tag_box() -> dict:
        who, item = rng.choice(folksonomy.members), rng.choice(folksonomy.items)
        return {"member": who, "item": item, "typed": rng.sample(folksonomy.tags, 2)}

    waits = [milliseconds("suggestions", tag_box()) for _ in range(READS)]
    median, slow = np.quantile(waits, [0.5, 0.95])
    show("suggestions: median, 95th percentile", f"{median:.0f}, {slow:.0f} ms")

    def entries(**choices: list[str]) -> list[dict[str, str]]:
        choices |= {"tag": folksonomy.tags, "member": [f"u{n}" for n in range(5000)]}
        return [{name: rng.choice(of) for name, of in choices.items()} for _ in range(ENTRIES)]

    days = [f"2024-05-{day:02}T12:00:00Z" for day in range(1, 29)]
    events = [entries(event=["view", "click", "search"], time=days) for _ in range(BATCHES)]
    applications = [entries(item=folksonomy.items) for _ in range(BATCHES)]
    for label, route, field, batches in [
        ("events", "events", "events", events),
        ("events, repeated", "events", "events", events),
        ("applications", "applications", "applications", applications),
        ("removals", "applications/removals", "applications", applications),
    ]:
        waits = [milliseconds(route, {"batch": n, field: rows}) for n, rows in enumerate(batches)]
        show(f"{ENTRIES:,} {label}: median", f"{np.median(waits):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        installation.env["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
        main(installation)
