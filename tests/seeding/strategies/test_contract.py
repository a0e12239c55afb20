"""What every listed strategy must do."""

import subprocess
import sys
from dataclasses import replace
from functools import cache
from math import isfinite

import pytest

from experiment.studies.bots import play_out
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.candidates import Candidates
from seeding.protocol import Protocol
from seeding.strategies import STRATEGIES, prospects, rank_for_all
from tests.fixtures import sample

every_strategy = pytest.mark.parametrize("name", STRATEGIES)


def candidates_under(protocol):
    return Candidates(sample(), sample().genome, protocol)


@cache
def usual():
    return candidates_under(Protocol())


@every_strategy
def test_it_ranks_distinct_candidates_with_plain_scores(name):
    picks = rank_for_all(usual(), name, 1)

    tags = [pick.tag for pick in picks]
    assert len(set(tags)) == len(tags) >= Protocol.tags_per_participant
    assert set(tags) <= set(usual().tags.tolist())
    # They are stored as JSON.
    assert {tuple(map(type, pick)) for pick in picks} == {(int, float, bool)}
    assert all(isfinite(pick.score) for pick in picks)
    assert set(prospects(usual(), name)) == (set(tags) if STRATEGIES[name].adapts else set())


@every_strategy
def test_it_depends_only_on_the_data_and_the_seed(name):
    assert rank_for_all(usual(), name, 5) == rank_for_all(candidates_under(Protocol()), name, 5)


@every_strategy
def test_it_ranks_nothing_without_candidates(name):
    protocol = replace(Protocol(), excluded_tags=sample().folksonomy.tags)

    assert rank_for_all(candidates_under(protocol), name, 0) == []


def test_the_list_needs_no_numpy():
    code = "import sys, seeding.strategies; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_all_go_from_the_commands_through_the_admin_to_a_report(
    command, dataset, admin_client, tmp_path
):
    arms = [f"--strategy={name}" for name in STRATEGIES]
    members = sample().folksonomy.members[: len(arms)]
    people, report = tmp_path / "people.csv", tmp_path / "report.html"
    people.write_text("email,member\n" + "".join(f"{one}@example.org,{one}\n" for one in members))

    for arm in arms:
        assert command("seed_tags", "films", arm, f"--member={members[0]}", "--json")["tags"]
    simulated = command("simulate", "films", *arms, "--participants=2", "--json")
    assert list(simulated["conditions"]) == list(STRATEGIES)

    command("create_study", "all", "--dataset=films", f"--people={people}", *arms)
    study = Study.objects.get()
    protocol = admin_client.get(page_url(study, "protocol")).text
    for name, strategy in STRATEGIES.items():
        assert f'value="{name}"' in protocol
        seed_set = admin_client.get(page_url(study, "seed_sets"), {"condition": name}).text
        assert strategy.summary[:15] in seed_set

    study.simulated = True
    study.save()
    play_out(study)
    conditions = command("report", "all", "--html", report, "--json")["conditions"]
    for name, strategy in STRATEGIES.items():
        assert conditions[name]["applications"] > 0
        assert strategy.label in report.read_text()
