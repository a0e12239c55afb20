from dataclasses import replace

import pytest

from experiment.accounts.permissions import set_sees_addresses
from experiment.api.keys import make_key
from experiment.catalogue.store import delete_dataset
from experiment.community.freezing import freeze
from experiment.community.models import HiddenTag
from experiment.jobs import queue, runner
from experiment.jobs.models import Job
from experiment.studies.bots import play_out
from experiment.studies.models import Study
from experiment.studies.withdrawal import withdraw
from seeding.folksonomy import tag_key
from seeding.strategies import STRATEGY_LABELS
from tests.fixtures import sample, stored
from tests.jobs import publish


def ids(seed_tag):
    return [offer["item"] for offer in seed_tag["items"]]


def apply(site, tag, items, member="someone"):
    rows = [{"member": member, "item": item, "tag": tag} for item in items]
    sent = site.post("applications", {"batch": f"{member} {tag} {items[0]}", "applications": rows})
    assert sent.status_code == 200


def test_seed_tags_are_the_commands(site, command):
    for strategy in STRATEGY_LABELS:
        options = f"--strategy={strategy}", "--top=5", "--member=m001", "--json"
        expected = command("seed_tags", "films", *options)
        given = site.get("seed-tags", strategy=strategy, top=5, member="m001").json()
        assert [(one["tag"], one["score"], ids(one)) for one in given["tags"]] == [
            (one["tag"], one["score"], one["items"]) for one in expected["tags"]
        ]
        assert given["provenance"] == expected["provenance"] != []

    assert "strategy: Choose from" in site.get("seed-tags", strategy="best").json()["detail"]
    assert "needs `member`" in site.get("seed-tags", strategy="personalized").json()["detail"]


def test_tasks_follow_what_the_community_does(site, dataset):
    def tasks(**query):
        return site.get("tasks", member="new", **query).json()

    first, second, third = tasks(count=3)["tasks"]
    assert "no known tags" in tasks()["notes"][-1]
    assert tasks(skip=[first["tag"].upper()])["tasks"] != [first]

    done = []
    while (task := tasks()["tasks"][0])["tag"] == first["tag"]:
        assert not set(ids(task)) & set(done)
        apply(site, task["tag"].upper(), ids(task))
        done += ids(task)
    assert len(done) >= 6

    HiddenTag.objects.create(dataset=dataset, key=tag_key(second["tag"]))
    assert second not in tasks(count=20)["tasks"]
    apply(site, third["tag"], ids(third), member="new")
    assert "no known tags" not in str(tasks()["notes"])


@pytest.mark.django_db(transaction=True)
def test_relevance_is_estimated_by_a_job_and_a_freeze_leaves_no_gap(maker, site_with, caplog):
    dataset = stored(replace(sample(), genome=None), "bare")
    dataset.share_with([maker])
    site = site_with(make_key(dataset, maker, "Club", ["read", "applications"]))
    for _ in range(2):
        waiting = site.get("seed-tags")
        assert (waiting.status_code, waiting["Retry-After"]) == (503, "5")
    assert not caplog.records
    queue.cancel(job := Job.objects.get())
    assert "could not be estimated" in site.get("seed-tags").json()["detail"]

    queue.retry(job)
    runner.run(job.pk)
    before = site.get("seed-tags").json()
    assert ("relevance", "estimated") in [(one["of"], one["kind"]) for one in before["provenance"]]

    apply(site, "brand new", [*ids(before["tags"][0]), "not in the import"])
    freeze(dataset)
    assert site.get("seed-tags").json() == before
    runner.run(queue.due().get(subject=job.subject).pk)
    assert site.get("seed-tags").json()["snapshot_at"] > before["snapshot_at"]
    delete_dataset(dataset)
    assert site.get("key").status_code == 401


def test_published_applications_are_paged_guarded_and_follow_withdrawals(
    site, site_with, maker, make_study
):
    study = make_study(3, ["hybrid"], opened=False, simulated=True, tags_per_participant=3)
    play_out(study)
    Study.objects.update(simulated=False)
    route = f"studies/{study.pk}/applications"
    assert site.get("studies").json() == {"studies": []}
    assert site.get(route).status_code == 404
    study.share_with([maker])
    assert site.get(route).json()["applications"] == []

    (other := stored(sample(), "other")).share_with([maker])
    assert site_with(make_key(other, maker, "Other", ["read"])).get(route).status_code == 404
    assert site.get(f"studies/{10**30}/applications").status_code == 404

    publish(Study.objects.get())
    whole = site.get(route).json()
    assert whole["total"] == len(whole["applications"]) > 4
    assert site.get("studies").json() == {"studies": [whole["study"]]}
    paged, after = [], 0
    while after is not None:
        page = site.get(route, after=after, limit=4).json()
        paged, after = paged + page["applications"], page["next"]
    assert paged == whole["applications"]
    assert {row["member"] for row in paged} == {None}

    set_sees_addresses(maker, True)
    named = site.get(route).json()["applications"]
    withdraw(study.participants.get(member=(leaver := named[0]["member"])))
    left = site.get(route).json()
    assert left["applications"] == [row for row in named if row["member"] != leaver]
    assert left["study"]["revision"] > whole["study"]["revision"]


def test_an_unknown_query_parameter_is_refused(site):
    refusal = site.get("seed-tags", stratgy="potential")
    assert refusal.status_code == 422
    assert refusal.json()["detail"].startswith("stratgy: Unknown parameter. Choose from: strategy")
    assert site.get("studies", limit=1).status_code == 422
