import csv
import json

import pytest
from bs4 import BeautifulSoup

from analytics.results.keeping import report_on
from experiment.jobs.models import Job
from experiment.studies.bots import play_out
from experiment.workbench.pages import page_url
from tests.fixtures import sample
from tests.jobs import run_due
from tests.seeding.test_information import naive_efficiency
from tests.volunteer import Tab


def recount(applied):
    base = list(sample().folksonomy.to_frame()[["tag", "item"]].itertuples(index=False, name=None))
    return pytest.approx(naive_efficiency(base + applied) - naive_efficiency(base), abs=1e-10)


def test_gains_equal_a_recount_of_what_people_ticked(command, make_study, tmp_path):
    study = make_study(3, ["hybrid"], tags_per_participant=3)
    ann, bob, dropout = study.participants.order_by("number")
    first, second = Tab(ann.link).finish(), Tab(bob.link).finish(lambda tiles: tiles[1:4])
    tab = Tab(dropout.link).submit()
    partial = [(tab.tag, tab.tiles[5])]
    tab.submit(tab.tiles[5:])

    arm = command("report", "study", "--json")["conditions"]["hybrid"]
    finished = command("report", "study", "--finished-only", "--json")["conditions"]["hybrid"]

    assert (arm["finished"], arm["applications"], arm["new_pairs"]) == (2, 16, 13)
    assert arm["gain"] == recount(first + second + partial)
    assert [one["gain"] for one in arm["participants"]] == list(
        map(recount, (first, second, partial))
    )
    assert arm["gain_interval"][0] < arm["gain"] < arm["gain_interval"][1]
    assert finished["gain"] == recount(first + second)

    with (path := tmp_path / "added.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("tag", "item"), *first, *second, *partial])
    assert command("efficiency", "films", "--add", path, "--json")["gain"] == pytest.approx(
        arm["gain"]
    )


def test_coverage_is_the_share_of_ideal_items_that_carry_the_tag(make_study):
    study = make_study(2, ["hybrid"], tags_per_participant=1)
    (((tag, _), _),) = {tuple(Tab(person.link).finish()) for person in study.participants.all()}
    ideal = sample().genome.scores.toarray()[sample().genome.tags.index(tag)] > 0.65
    current = sample().folksonomy.to_frame().query("tag == @tag")["item"].nunique()

    arm = report_on(study).result["conditions"]["hybrid"]

    assert arm["coverage"] == [current / ideal.sum(), (current + 2) / ideal.sum()]


def test_an_arm_without_answers_has_no_gain_but_one_without_ticks_has_zero(command, participant):
    assert "no answers to count" in command("report", "study")
    Tab(participant.link).finish(lambda tiles: [])

    arms = command("report", "study", "--json")["conditions"]

    assert (arms["hybrid"]["gain"], arms["baseline"]["gain"]) == (0, None)


def test_efficiency_does_not_count_again_what_the_data_has(command, dataset, tmp_path):
    sample().folksonomy.to_frame().head(50).to_csv(path := tmp_path / "old.csv", index=False)

    result = command("efficiency", "films", "--add", path, "--json")

    assert (result["added"], result["gain"]) == (0, pytest.approx(0, abs=1e-12))


def test_the_results_page_analyses_in_the_background_only_when_answers_change(
    admin_client, participant
):
    url = page_url(participant.study, "results")
    assert "No answers yet" in admin_client.get(url).text
    Tab(participant.link).finish()

    assert "data-job" in admin_client.get(url).text
    run_due()
    page = admin_client.get(url)

    assert "data-job" not in page.text
    assert Job.objects.count() == 1
    assert page.context["figures"]["gain"]["data"][0]["x"][3] == pytest.approx(
        report_on(participant.study).result["gain"]
    )


def test_a_simulated_study_says_so_everywhere_and_its_file_needs_nothing_else(
    command, make_study, tmp_path
):
    play_out(make_study(10, opened=False, simulated=True))

    printed = command("report", "study", "--html", tmp_path / "report.html")

    page = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    assert "participants are simulated" in printed
    assert "computer model" in page.main.text
    for figure in json.loads(page.find(id="figures").text).values():
        assert "Simulated participants" in figure["layout"]["title"]["text"]
    assert not page.select("[src], link")
    assert command("report", "study", "--json") == command("report", "study", "--json")
