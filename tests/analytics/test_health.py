import json
from dataclasses import replace

import numpy as np
import pytest

from analytics.health.page import PRESENTATION
from analytics.models import Findings
from experiment.jobs import queue, runner
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.corpus import Corpus, describe_items
from tests.fixtures import sample, stored
from tests.logs import log_of, mutual_information, stationary


def own_tags(start, count=40):
    return [(f"t{n}", f"m{n}") for n in range(start, start + count)]


def vague(count):
    return [("good", f"m{n % 40}") for n in range(count)]


SAME = own_tags(0)
HISTORIES = {
    "rising": [own_tags(40 * month) for month in range(12)],
    "flat": [SAME] * 12,
    "declining": [SAME] * 6 + [vague(40)] * 6,
    "dropped": [SAME] * 9 + [vague(200), SAME, SAME],
    "jumped": [SAME] * 9 + [own_tags(40, 400), SAME, SAME],
    "short": [SAME, [], [], vague(40), [], [], [], [], SAME],
    "quiet": [SAME] * 6 + [[], [], [], [("good", "m1")]] * 3,
}


@pytest.fixture
def health(command):
    def run(months, undated=(), *options):
        log = log_of(months, undated)
        stored(Corpus(log, describe_items(log)), "log")
        result = command("health", "log", "--json", *options)
        return result, " ".join(result["verdict"]["sentences"])

    return run


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("rising", "from 7.907 to 8.907 bits (+1.000). It fell in 0 of those months and rose in 6"),
        ("flat", "from 5.322 to 5.322 bits (+0.000). It fell in 0 of those months and rose in 0"),
        ("declining", "2.661 bits below its peak"),
        ("dropped", "October 2010 alone moved it by \N{MINUS SIGN}1.901 bits"),
        ("jumped", "October 2010 alone moved it by +"),
        ("short", "only 3 months"),
        ("quiet", "hold only 3 applications, made in 3 months"),
    ],
)
def test_the_verdict_follows_the_history(health, kind, words):
    result, text = health(HISTORIES[kind])
    assert result["verdict"]["kind"] == kind
    assert words in text


@pytest.mark.parametrize("kind", ["rising", "flat", "declining", "dropped", "jumped"])
def test_the_headline_names_the_months_that_it_judges(health, kind):
    result, _ = health(HISTORIES[kind])
    assert "in the 6 months from July 2010 to December 2010" in result["verdict"]["headline"]


def test_a_fall_that_size_explains_is_not_blamed_on_the_taggers(health):
    result, text = health(stationary(12))
    assert result["verdict"]["kind"] == "declining"
    assert "growth alone" in result["verdict"]["headline"]
    assert "Growth alone can account for the fall" in text


def test_a_gappy_decline_equals_an_independent_count(health):
    months = [SAME] * 8 + [[], vague(40)] * 4
    change = mutual_information(months) - mutual_information(months[:8])

    result, text = health(months)

    assert result["trend"]["change"] == pytest.approx(change)
    assert "It fell in 4 of those months and rose in 0; 4 had no tagging." in text
    assert "1 new tag in 160 applications (0.6%), and the 8 before, 40 in 320 (12.5%)" in text
    assert "can account" not in text


def test_a_late_turn_is_mentioned(health):
    result, text = health([own_tags(40 * month) for month in range(21)] + [vague(8)] * 6)
    assert result["verdict"]["kind"] == "rising"
    assert "In the last 6 months, however, it fell" in text


def test_a_verdict_that_depends_on_the_span_says_so(health):
    months = [SAME] * 8 + [vague(2000)] + [own_tags(40 + 8 * month, 8) for month in range(21)]
    longer = mutual_information(months) - mutual_information(months[:6])

    result, text = health(months)

    assert result["verdict"]["headline"] == (
        "Efficiency rose in the 15 months from April 2011 to June 2012, but is below its peak"
    )
    assert f"24 months, the change is \N{MINUS SIGN}{-longer:.3f} bits" in text


def test_undated_applications_are_declared(health):
    result, text = health(HISTORIES["flat"], vague(7))
    assert "(7 of 487)" in text
    assert result["series"]["efficiency"][-1] == pytest.approx(result["efficiency"])


def test_timeless_data_still_has_a_long_tail(health, tmp_path):
    result, _ = health([], [("noir", "1")], "--html", tmp_path / "health.html")

    assert result["verdict"]["kind"] == "timeless"
    assert result["long_tail"]["top_application_share"] == 1
    page = (tmp_path / "health.html").read_text()
    assert 'data-figure="long_tail"' in page
    assert 'data-figure="efficiency"' not in page


def test_the_curves_leave_out_a_tiny_start_and_say_so(health):
    result, _ = health([[("t0", "m0")], *HISTORIES["flat"]])
    context = PRESENTATION.context(result)

    assert context["drawn_from"] == context["figures"]["efficiency"]["data"][0]["x"][0] == "2010-02"
    assert context["table"].rows[0][:2] == ["2010-01", "1"]


def test_one_members_burst_is_named(command):
    log = log_of(HISTORIES["dropped"])
    burst = log.time.astype("datetime64[M]") == np.datetime64("2010-10")
    log = replace(log, members=["ann", "bo"], member=burst.astype(np.int32))
    stored(Corpus(log, describe_items(log)), "log")
    assert "One member made 100%" in " ".join(command("health", "log").split())


@pytest.mark.django_db(transaction=True)
def test_the_page_measures_once_in_the_background_and_labels_its_charts(admin_client, dataset):
    url = page_url(dataset, "health")
    for _ in range(2):
        assert "Check the health" in admin_client.get(url).text
    assert not Findings.objects.exists()
    runner.run(Job.objects.get().pk)

    page = admin_client.get(url)

    assert Job.objects.get().state == "done"
    assert page.context["result"]["applications"] == len(sample().folksonomy)
    assert len(figures := page.context["figures"]) == 7
    assert all("Simulated applications" in json.dumps(figure) for figure in figures.values())
    assert page.context["verdict"].headline in admin_client.get(url + "?download").text


def test_a_cancelled_check_waits_to_be_asked_again(admin_client, dataset):
    url = page_url(dataset, "health")
    queue.cancel(admin_client.get(url).context["job"])

    assert "Try again" in admin_client.get(url).text
    assert not queue.due().exists()
    admin_client.post(url)
    assert queue.due().count() == 1
