"""Live suggestions on a data set of your own: `python -m benchmarks.suggestions PATH [METHOD...]`.

Members and items are drawn by their posts, so the heaviest come up most, and half of the members
have tagged the item already. Times are this process's CPU time; a page is a whole Django request.
"""

import os
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np

from benchmarks.measuring import show
from benchmarks.site import BROWSER
from tests.installation import Installation

REQUESTS = 150


def main(tagseed: Installation, path: str, *methods: str) -> None:
    tagseed.json("import_dataset", Path(path).resolve(), "--name=own")
    os.environ.update(tagseed.env, DJANGO_SETTINGS_MODULE="experiment.project.settings")
    django.setup()
    from django.http import HttpResponse
    from django.test import Client

    from experiment.catalogue.models import Dataset
    from experiment.community.addresses import ItemId
    from experiment.community.browsing import Shelf
    from experiment.community.membership import cookies, members
    from experiment.community.models import Site
    from experiment.community.suggestions import fitting, open_fits, tag_box

    dataset = Dataset.named("own")
    site = Site.objects.create(dataset=dataset, slug="own", title="Own", enabled=True)
    client, shelf = Client(headers={"User-Agent": BROWSER, "Host": "127.0.0.1"}), Shelf(dataset)
    open_fits.PATIENCE = 600
    for method in methods or [fitting.choices(dataset)[0]]:
        fitting.choose(dataset, True, [method])
        start = time.process_time()
        fitting.fit(dataset)
        show(f"{method}: fitting", f"{time.process_time() - start:.1f} s")
        open_fits.close(dataset.pk)
        fit = open_fits.opened(fitting.setup_of(dataset.pk).fit)
        posts, rng, times = fit.suggester.posts, np.random.default_rng(0), []
        shown = np.flatnonzero([posts.items[item] in shelf.titles for item in posts.item])
        for turn, (one, other) in enumerate(rng.choice(shown, (REQUESTS, 2))):
            who = posts.members[posts.member[one]]
            item = posts.items[posts.item[one if turn % 2 else other]]
            member = members.add_member(site, f"{posts.member[one]}@example.org", who, False)
            cookies.remember(response := HttpResponse(), member)
            client.cookies = response.cookies
            moment = tag_box.TagBox(shelf, who, item).moment(fit.snapshot)
            start = time.process_time()
            list(islice(fit.suggester.ranked(method, moment), tag_box.SHOWN))
            ranked = time.process_time()
            page = client.get(f"/site/own/items/{ItemId().to_url(item)}/")
            times.append((ranked - start, time.process_time() - ranked))
            assert "Suggested for you" in page.text
        quantiles = 1000 * np.quantile(times, [0.5, 0.95], axis=0).T
        for name, (median, slow) in zip(("one suggestion", "item page"), quantiles, strict=True):
            show(f"  {name}: median, 95th percentile", f"{median:.1f}, {slow:.1f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        main(installation, *sys.argv[1:])
