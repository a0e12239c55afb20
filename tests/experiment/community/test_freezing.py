from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.utils import timezone

from experiment.catalogue import genomes, store
from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import activity, freezing
from experiment.community.models import Application, HiddenTag, Member, Retraction, Site, Vote
from experiment.community.tagging import apply_tags
from experiment.jobs import queue, runner
from experiment.jobs.models import Job
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.usage import COUNTS

LOG = "member,item,tag\nann,1,noir\nbob,1,Noir\nbob,2,rain\ncy,2,spam\n"
EVENTS = "tag,event,time,member,count\nnoir,view,2024-01-01,ann,5\nfog,click,2024-01-02,bob,2\n"
DAY = date(2024, 3, 1)


@pytest.fixture
def small(command, tmp_path):
    def make(usage=None, log=LOG):
        (tmp_path / "applications.csv").write_text(log)
        if usage:
            (tmp_path / "usage.csv").write_text(usage)
        command("import_dataset", tmp_path, "--name", "small")
        return Dataset.named("small")

    return make


def latest(dataset):
    return store.open_corpus(dataset.latest_corpus())


def usage_of(dataset):
    corpus = latest(dataset)
    return {
        (key, name): count
        for name in COUNTS
        for key, count in zip(corpus.folksonomy.keys, getattr(corpus.usage, name), strict=True)
        if count
    }


def work():
    while job := queue.due().first():
        runner.run(job.pk)


def test_only_the_communitys_own_use_makes_usage_observed(small, command):
    dataset = small()
    activity.add(dataset.pk, {(DAY, "noir", "view", "", True): 9})
    result = command("freeze", "small", "--json")
    assert (result["changed"], result["usage"]) == (False, "estimated")

    activity.add(dataset.pk, {(DAY, "noir", "view", "", False): 3})
    Vote.objects.create(dataset=dataset, member="ann", item="2", key="rain", value=1)
    result = command("freeze", "small", "--json")
    assert (result["changed"], result["usage"]) == (True, "observed")
    assert usage_of(dataset) == {("noir", "views"): 3, ("rain", "ups"): 1}
    assert "Nothing has changed" in command("freeze", "small")


@pytest.mark.parametrize("imported", [EVENTS, "tag,views,clicks,searches\nnoir,5,0,0\n"])
def test_nothing_counts_twice_and_new_tags_and_items_join(small, command, imported):
    dataset = small(imported)
    assert freezing.freeze(dataset) is None
    apply_tags(dataset.pk, [("dee", "3", "Fog", None)], "api")
    for _ in range(2):
        activity.add(dataset.pk, {(timezone.now().date(), "noir", "view", "", False): 1})
        assert freezing.freeze(dataset)
    fog = {("fog", "clicks"): 2} if imported == EVENTS else {}
    assert usage_of(dataset) == {("noir", "views"): 7} | fog
    dataset.refresh_from_db()
    assert [dataset.summary[n] for n in ("applications", "tags", "items")] == [5, 4, 3]
    assert dataset.items.get(external_id="3").tags == ["Fog"]
    assert latest(dataset).items["popularity"].tolist() == [2, 2, 1]
    assert command("efficiency", "small", "--json")["efficiency"] == dataset.summary["efficiency"]


def test_data_without_members_stays_free_of_their_minimum(small):
    dataset = small(log="item,tag\n1,noir\n1,noir\n")
    apply_tags(dataset.pk, [("dee", "1", "noir", None)], "site")
    freezing.freeze(dataset)
    assert (len(latest(dataset).folksonomy), latest(dataset).folksonomy.members) == (3, [])


def test_moderation_and_removals_are_followed_and_can_be_undone(small):
    dataset = small(EVENTS + "rain,view,2024-01-01,bob,1\n")
    site = Site.objects.create(dataset=dataset, slug="small")
    Member.objects.create(site=site, external_id="ann", email="ann@example.org", blocked=True)
    HiddenTag.objects.create(dataset=dataset, key="spam")
    Retraction.objects.create(dataset=dataset, member="bob", item="1", key="noir")
    apply_tags(dataset.pk, [("ann", "2", "junk", None), ("cy", "2", "noir", None)], "site")
    activity.add(dataset.pk, {(DAY, "rain", "click", "ann", False): 50})
    freezing.freeze(dataset)
    kept = latest(dataset).folksonomy.to_frame()[["member", "tag"]].to_numpy().tolist()
    assert kept == [["bob", "rain"], ["cy", "noir"]]
    assert usage_of(dataset) == {("rain", "views"): 1}

    for model in (Member, HiddenTag, Retraction, Application, activity.Activity):
        model.objects.all().delete()
    assert freezing.freeze(dataset).digest == dataset.imported_corpus().digest
    assert len(latest(dataset).folksonomy) == 4


def test_studies_keep_their_snapshots_and_other_old_ones_go(dataset, make_study):
    def frozen():
        activity.add(dataset.pk, {(DAY, key, "click", "", False): 1})
        return freezing.freeze(dataset)

    imported = latest(dataset)
    key = imported.folksonomy.keys[0]
    pinned, study = frozen(), make_study(arms=["hybrid"], tags_per_participant=1)
    apply_tags(dataset.pk, [("new", "untitled", "brand new", None)], "api")
    unpinned, last = frozen(), frozen()
    assert Study.objects.get().corpus == pinned
    corpora = dataset.snapshots.filter(kind="corpus").order_by("id")
    assert list(corpora) == [dataset.imported_corpus(), pinned, last]
    assert not (store.folder_of(unpinned.digest)).exists()
    assert genomes.relevance_for(last, study.protocol) == study.genome
    corpus = latest(dataset)
    assert not corpus.items["showable"]["untitled"]
    assert corpus.usage.clicks.sum() == imported.usage.clicks.sum() + 3
    assert corpus.usage.provenance.kind == "simulated"
    assert "mixed with 3 counted" in dataset.summary["provenance"][-1]["note"]


def test_a_later_log_counts_once(small, command, tmp_path):
    dataset = small(EVENTS)
    (copy := tmp_path / "copy.csv").write_text(EVENTS)
    assert not command("import_usage", "small", copy, "--json")["added"]
    copy.write_text("Word,event,time\nnoir,view,2024-01-02\n")
    added = command("import_usage", "small", copy, "--column", "tag=Word")
    assert "Added copy.csv" in added  # that day had only clicks
    assert usage_of(dataset) == {("noir", "views"): 6}
    copy.write_text("tag,views,clicks,searches\nnoir,5,0,0\n")
    with pytest.raises(CommandError, match="not an event log"):
        command("import_usage", "small", copy)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("rain,view,2024-01-01\n", "usage.csv: both have view events on 2024-01-01"),
        (
            "rain,click,2024-03-01\n",
            "the site and the API counted: both have click events on 2024-03",
        ),
        ("rain,up,2024-03-02\n", "the site and the API counted: both have up events on 2024-03-02"),
    ],
)
def test_a_log_that_overlaps_what_is_counted_is_refused(small, command, tmp_path, rows, words):
    dataset = small(EVENTS)
    activity.add(dataset.pk, {(DAY, "noir", "click", "", False): 1})
    Vote.objects.create(dataset=dataset, item="2", key="rain", value=1, time="2024-03-02 12:00Z")
    (path := tmp_path / "later.csv").write_text(f"tag,event,time\nnoir,view,2024-02-01\n{rows}")
    with pytest.raises(CommandError, match=words):
        command("import_usage", "small", path)
    assert dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS).count() == 1


def test_events_from_before_imported_totals_are_not_added_to_them(small, command, tmp_path):
    dataset = small("tag,views,clicks,searches\nnoir,5,0,0\n")
    path, today = tmp_path / "later.csv", timezone.now().date()
    path.write_text(f"tag,event,time,count\nnoir,view,2024-01-01,5\nnoir,view,{today},2\n")
    result = command("import_usage", "small", path, "--json")
    assert f"totals stand for use before {today}" in " ".join(result["notes"])
    assert usage_of(dataset) == {("noir", "views"): 7}


def test_the_tab_adds_and_removes_a_log(small, admin_client):
    dataset = small()
    tab = page_url(dataset, "usage")
    assert "No use has been counted" in admin_client.get(tab).text
    file = SimpleUploadedFile("week.csv", EVENTS.replace("tag,", "Word,").encode())
    preview = admin_client.post(page_url(dataset, "add_log"), {"usage": file}).url
    chosen = {"line": 1, "shown": 1, "tag": 0, "event": 1, "time": 2, "count": 4}
    for _ in range(2):
        admin_client.post(preview, {f"usage-{k}": v for k, v in chosen.items()} | {"confirm": ""})
    work()
    page = admin_client.get(tab).context
    assert page["days"].rows == [
        ["2024-01-02", "0", "2", "0", "0", "0"],
        ["2024-01-01", "5", "0", "0", "0", "0"],
    ]
    assert [row[0] for row in page["top"].rows] == ["fog", "noir"]
    assert [one["usage"] for one in page["snapshots"]] == ["observed", "estimated"]

    admin_client.post(tab, {"remove": dataset.snapshots.get(kind=Snapshot.Kind.EVENTS).basis})
    work()
    assert latest(dataset).usage is None


def test_a_schedule_freezes_until_it_is_turned_off(small, admin_client):
    dataset = small()
    admin_client.post(page_url(dataset, "usage"), {"hours": 24})
    for count in (1, 2):
        activity.add(dataset.pk, {(DAY, "noir", "view", "", False): 1})
        Job.objects.filter(pk=freezing.next_scheduled(dataset).pk).update(due_at=timezone.now())
        work()
        assert usage_of(dataset) == {("noir", "views"): count}
    admin_client.post(page_url(dataset, "usage"), {"hours": 0})
    assert not Job.objects.filter(state__in=Job.UNFINISHED).exists()


def test_health_offers_to_follow_newer_tagging(small, admin_client):
    def shown():
        admin_client.get(page)
        work()
        return admin_client.get(page).text

    dataset = small()
    page = page_url(dataset, "health")
    assert "bring up to date" not in shown()
    apply_tags(dataset.pk, [("dee", "1", "fog", None)], "site")
    assert "bring up to date" in shown()
    admin_client.post(page, {"freeze": ""})
    work()
    text = shown()
    assert "Frozen on" in text
    assert "From 5 applications" in text
    assert "bring up to date" not in text


def test_a_stray_early_date_is_in_the_totals_but_not_the_charts(small, admin_client):
    page = admin_client.get(page_url(small(EVENTS + "noir,view,1991-01-01,ann,1\n"), "usage"))
    assert page.context["figures"]["views"]["data"][0]["x"] == ["2024-01-01", "2024-01-02"]
    assert page.context["totals"]["view"] == 6
    assert "Use before 2024-01-01 is in the totals" in page.text
