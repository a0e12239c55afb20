"""A whole study from the command line, on the real server. CI repeats it on installed copies."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

from tests.files import write_people, write_sample
from tests.volunteer import Tab, through_http


def open_study(tagseed, films, size, *options):
    people = write_people(tagseed.folder / "people.csv", size)
    tagseed.json("import_dataset", films, "--name=films")
    made = tagseed.json("create_study", "s", "--dataset=films", "--people", people, *options)
    return [person["link"] for person in made["participants"]]


def test_a_study_from_files_to_a_report(tagseed):
    links = open_study(tagseed, write_sample(tagseed.folder / "films"), 5, "--open")
    log = tagseed.serve()

    applied = [Tab(link, through_http).finish() for link in links]

    report = tagseed.json("report", "s", "--html", "report.html")
    assert [arm["applications"] for arm in report["conditions"].values()] == [40] * 5
    assert report["new_pairs"] == len({pair for own in applied for pair in own})
    assert "Gain of each condition" in (tagseed.folder / "report.html").read_text()
    for asset in ("participant.css", "plotly/plotly.min.js", "unfold/css/styles.css"):
        assert through_http(f"{tagseed.url}/static/{asset}")[0] == 200
    assert "Create account" in through_http(re.search(r"\S+/welcome/\S+", log.read_text())[0])[1]


def test_fifty_at_once_in_one_arm_lose_nothing_and_overshoot_no_pair(tagseed):
    films = write_sample(tagseed.folder / "films")
    # Every tag fits every film, so other movies always remain to be offered.
    scores = films / "relevance.csv"
    scores.write_text(re.sub(r",[\d.]+$", ",0.9", scores.read_text(), flags=re.M))
    links = open_study(tagseed, films, 50, "--strategy=opportunity-gap", "--open")
    tagseed.serve()
    gate = Barrier(50)

    def take_part(link):
        tab, rng = Tab(link, through_http), Random(link)
        gate.wait()
        return tab.finish(lambda tiles: [tile for tile in tiles if rng.random() < 0.8])

    with ThreadPoolExecutor(50) as pool:
        applied = Counter(pair for own in pool.map(take_part, links) for pair in own)

    arm = tagseed.json("report", "s")["conditions"]["opportunity-gap"]
    assert (arm["finished"], arm["applications"]) == (50, applied.total())
    assert arm["new_pairs"] == len(applied)
    assert max(applied.values()) == 10


def test_the_secret_key_is_generated_kept_and_private(tagseed):
    key = tagseed.folder / "home" / "secret-key"
    refused = tagseed.run("efficiency", "nothing", "--json")
    first = key.read_text()
    tagseed.run("efficiency", "nothing")

    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert key.read_text() == first
    assert (len(first), key.stat().st_mode & 0o077) == (67, 0)


@pytest.mark.parametrize("setting", ["TAGSEED_URL", "DATABASE_URL", "REDIS_URL"])
def test_a_mistyped_setting_is_named(tagseed, setting):
    tagseed.env[setting] = "example.org"

    refused = tagseed.run("efficiency", "films")

    assert refused.returncode == 1
    assert refused.stderr.startswith(f"Error: {setting}")
