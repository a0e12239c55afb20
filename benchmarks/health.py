"""The monthly series, health report and tag explorer: `python -m benchmarks.health`."""

import os
import time
from statistics import median
from tempfile import TemporaryDirectory

import django
import numpy as np

from benchmarks import generated
from benchmarks.measuring import show, timed
from seeding.analysis.monthly import monthly_series
from seeding.folksonomy import Folksonomy
from tests.installation import Installation


def two_million() -> None:
    rng, size = np.random.default_rng(0), 2_000_000
    folksonomy = Folksonomy(
        tags=[str(tag) for tag in range(generated.TAGS)],
        items=[str(item) for item in range(generated.MOVIES)],
        members=["1"],
        tag=(generated.long_tail(rng, generated.TAGS, size, 1.1) - 1).astype(np.int32),
        item=(generated.long_tail(rng, generated.MOVIES, size, 0.9) - 1).astype(np.int32),
        member=np.zeros(size, np.int32),
        time=rng.integers(1_135_000_000, 1_574_000_000, size).astype("datetime64[s]"),
    )
    with timed("monthly series of 2,000,000 applications"):
        monthly_series(folksonomy)


def at_movielens_size(tagseed: Installation) -> None:
    release = generated.write_release(tagseed.folder / "release")
    tagseed.json("import_dataset", release, "--name=large")
    os.environ.update(tagseed.env, DJANGO_SETTINGS_MODULE="experiment.project.settings")
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from analytics.explorer.scoring import table_of
    from analytics.health.measuring import health_report
    from experiment.catalogue.models import Dataset
    from experiment.workbench.pages import page_url

    dataset = Dataset.named("large")
    with timed("job: the health report"):
        health_report.of(dataset)
    with timed("job: every tag's scores and items"):
        commonest = table_of(dataset).rows.latest("applications").place

    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(User.objects.create_superuser("benchmark"))
    tags = page_url(dataset, "tags")
    pages = {
        "health": page_url(dataset, "health"),
        "candidates": tags,
        "a search of all tags": tags + "?q=tag+12",
        "all tags by views, a late page": tags + "?group=all&sort=views&page=1000",
        "the most used tag": page_url(dataset, "tag", commonest) + "?items=current",
    }
    for name, url in pages.items():
        seconds = []
        for _ in range(7):
            start = time.perf_counter()
            assert client.get(url).status_code == 200
            seconds.append(time.perf_counter() - start)
        show(f"page, median of 7: {name}", f"{median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    two_million()
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        at_movielens_size(installation)
