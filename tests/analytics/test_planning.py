from dataclasses import replace
from random import Random

import numpy as np
import pytest
from django.core.management import CommandError
from scipy.stats import pearsonr

from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.candidates import Candidates
from seeding.folksonomy import build_folksonomy
from seeding.protocol import Protocol
from seeding.simulation import studies
from seeding.simulation.participants import simulate_arm
from seeding.strategies import PAPER_STRATEGIES
from tests.corpora import corpus_of
from tests.fixtures import sample, stored
from tests.jobs import run_due


def test_simulate_repeats_with_its_seed_stores_nothing_and_keeps_arms_apart(command, dataset):
    def run(*options):
        return command("simulate", "films", "--participants=6", *options, "--json")["conditions"]

    five = run()

    assert list(five) == list(PAPER_STRATEGIES)
    assert five == run() != run("--seed=1")
    assert run("--strategy=hybrid", "--strategy=adaptive")["hybrid"] == five["hybrid"]
    low, high = five["hybrid"]["gain_interval"]
    assert low < five["hybrid"]["gain"] < high
    assert not Study.objects.exists()


def test_several_runs_give_their_mean_and_say_that_they_are_simulated(command, dataset):
    options = ("simulate", "films", "--participants=4", "--runs=5", "--strategy=baseline")

    arm = command(*options, "--json")["conditions"]["baseline"]

    assert len(set(arm["gains"])) == 5
    assert arm["gain"] == pytest.approx(sum(arm["gains"]) / 5)
    assert "5 simulated studies" in command(*options)


def test_personalized_is_left_out_of_data_without_members(command, db):
    log = sample().folksonomy.to_frame().drop(columns="member")
    stored(replace(sample(), folksonomy=build_folksonomy(log, sample().folksonomy.items)[0]))

    result = command("simulate", "films", "--participants=2", "--json")

    assert (len(result["conditions"]), list(result["left_out"])) == (4, ["Personalized"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate films --runs=0", "at least one"),
        ("simulate films --runs=99999", "Ask for fewer"),
        ("plan films --finishing=12", "between 0 and 1"),
        ("plan films --strategy=hybrid", "at least two"),
    ],
)
def test_bad_requests_are_explained(command, dataset, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments.split())


def test_the_plan_needs_more_people_for_arms_that_are_more_alike(command, dataset):
    arms = [f"--strategy={name}" for name in ("opportunity-gap", "potential", "hybrid")]

    plan = command(
        "plan", "films", *arms, "--runs=10", "--participants=20", "--finishing=0.5", "--json"
    )

    apart, alike, _ = plan["pairs"]
    assert (apart["second"], alike["second"]) == ("potential", "hybrid")
    assert apart["invitations"] == 3 * 2 * apart["finishers"]
    assert (apart["ahead"], apart["power"][-1], apart["power_per_person"][-1]) == (
        "opportunity-gap",
        1,
        1,
    )
    assert alike["invitations"] is None
    assert sum(alike["power"]) < sum(apart["power"])


def test_the_first_people_of_a_large_run_are_a_small_run():
    candidates = Candidates(sample(), sample().genome, Protocol())

    small, large = (
        next(studies.Simulation(candidates, ["hybrid"], n, 1, 3).studies()) for n in (4, 9)
    )

    assert small["hybrid"].group_gains() == pytest.approx(large["hybrid"].group_gains()[:4])


def test_ticks_follow_relevance_popularity_and_the_person():
    """With every item as well known as the most popular, ticks are 90% of the survey's shares."""
    fits = {"noir": {"0": 1, "1": 0.725, "2": 0.95, "3": 0.95}}
    corpus = corpus_of([("ann", "0", "noir")], fits, popularity={"0": 2, "1": 3, "2": 4, "3": 1})
    rules = Protocol(min_applications=1, min_members=1, min_offerable=1, retire_above=10**6)

    people = simulate_arm(Candidates(corpus, corpus.genome, rules), [["noir"]] * 8000, Random(1))

    ticks = np.array([[item in page.chosen for item in "123"] for (page,) in people], dtype=float)
    assert ticks.mean(axis=0) == pytest.approx([0.57 * 0.75, 0.91 * 0.9, 0.91 * 0.45], abs=0.03)
    assert pearsonr(ticks[:, 0], ticks[:, 1], alternative="greater").pvalue < 0.05


@pytest.mark.parametrize(
    ("button", "heading"), [("simulate", "Gain of each run"), ("plan", "Power by size")]
)
def test_the_admin_simulates_under_a_studys_protocol(admin_client, study, button, heading):
    url = page_url(study.dataset, "simulate")
    asked = {"people": 10, "runs": 2, "seed": 0, "finishing": 0.1, "power": 0.8, "study": study.pk}

    admin_client.post(url, asked | {"strategies": ["baseline", "adaptive"], button: ""})
    run_due()

    page = admin_client.get(url)
    assert heading in page.text
    assert "Simulated participants" in page.context["figures"]["main"]["layout"]["title"]["text"]
    if button == "simulate":
        assert 0 < page.context["result"]["conditions"]["adaptive"]["applications"] <= 10 * 3 * 6
