import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError

from analytics.models import Findings
from analytics.recommenders.measuring import offer
from analytics.recommenders.wording import verdict
from experiment.catalogue.models import Snapshot
from experiment.workbench.pages import page_url
from seeding.folksonomy import NO_MEMBER
from tests.fixtures import sample, stored
from tests.jobs import run_due


def with_members(members, member):
    log = replace(sample().folksonomy, members=members, member=member.astype(np.int32))
    return stored(replace(sample(), folksonomy=log, follows=None), "other")


def test_the_command_takes_methods_in_either_way_and_saves_files(dataset, command, tmp_path):
    files = "--html", tmp_path / "page.html", "--tables", tmp_path
    methods = "--method", "mp", "mp-r", "--method", "vote"

    result = command("evaluate", "films", *methods, *files, "--json")

    assert list(result["methods"]) == ["mp", "mp-r", "vote"]
    assert {"ndcg", "f1", "mrr", "map", "seconds"} <= set(result["methods"]["mp"])
    assert result["methods"]["mp-r"]["ndcg"] > result["methods"]["mp"]["ndcg"] > 0
    assert result["test_posts"] > result["methods"]["vote"]["test_posts"]
    assert "Simulated acceptance" in (tmp_path / "whole_efficiency.csv").read_text()
    assert "Simulated acceptance" not in (tmp_path / "whole_accuracy.tex").read_text()
    assert 'download="completion_accuracy.csv"' in (tmp_path / "page.html").read_text()
    printed = command("evaluate", "films", "--method", "mp", "--validation")
    assert "validation posts" in printed


def test_an_unknown_method_is_refused_and_nothing_is_kept(dataset, command):
    with pytest.raises(CommandError, match="no method called magic"):
        command("evaluate", "films", "--method", "mp", "magic")
    assert not Findings.objects.exists()


def test_a_researcher_runs_methods_and_downloads_a_table(admin_client, dataset):
    url = page_url(dataset, "recommenders")
    assert "See which recommenders" in admin_client.get(url).text
    run_due()
    assert "Choose at least one" in admin_client.post(url, {"seed": 0}).text
    for _ in range(2):
        admin_client.post(url, {"methods": ["mp", "mp-ur"], "seed": 0})
    assert "Evaluate recommenders on films" in admin_client.get(url).text
    run_due()

    page = admin_client.get(url)

    assert "MP_u,r has the highest nDCG@10" in page.text
    assert len(page.context["runs"]) == 1
    link = page.context["parts"][0]["accuracy"]["files"]["csv"][1]
    best, _ = csv.DictReader(io.StringIO(admin_client.get(url + link).text))
    assert float(best["nDCG@10"]) == page.context["result"]["methods"]["mp-ur"]["ndcg"]
    assert "Recommenders on films" in admin_client.get(url + "?download").text
    other = page_url(stored(sample(), "other"), "recommenders")
    assert admin_client.get(other + link).status_code == 404

    corpus = dataset.latest_corpus()
    Snapshot.objects.create(dataset=dataset, kind=corpus.kind, digest=corpus.digest, basis="later")
    assert offer.stored(dataset) is None
    offer.of(dataset)
    assert "has changed since these results" in admin_client.get(url).text


def test_a_method_that_the_data_does_not_allow_cannot_be_chosen(admin_client):
    dataset = with_members([], np.full(len(sample().folksonomy), NO_MEMBER))
    offer.of(dataset)
    page = admin_client.post(page_url(dataset, "recommenders"), {"methods": "mp-u", "seed": 0})
    assert "mp-u needs members" in page.text
    assert "methods" in page.context["form"].errors


def test_a_data_set_with_nothing_to_test_on_says_so(admin_client):
    size = len(sample().folksonomy)
    dataset = with_members([f"{n:06}" for n in range(size)], np.arange(size))
    offer.of(dataset)
    assert "a member with two posts" in admin_client.get(page_url(dataset, "recommenders")).text


@pytest.mark.parametrize(("posts", "said"), [(29, "too few to rank"), (30, "excludes zero")])
def test_a_lead_on_a_few_posts_is_not_called_clear(posts, said):
    behind = {"title": "MP_r", "difference_intervals": {"ndcg": [-1.0, -1.0]}}
    assert said in verdict({"test_posts": posts, "rows": [{"title": "MP", "ndcg": 1.0}, behind]})
