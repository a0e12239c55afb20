"""Suggestions on the site and through the API, their fits, and the report of acceptance."""

import csv
import html
import io
import re
import shutil
from collections import Counter
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.test import Client
from django.utils import timezone

from experiment.api.keys import make_key
from experiment.api.models import Key
from experiment.catalogue import store
from experiment.community import history, tagging
from experiment.community.membership import cookies, members
from experiment.community.models import Application, Showing, Site, SuggestionSetup
from experiment.community.suggestions import fitting, open_fits, report, tag_box
from experiment.jobs import queue, runner
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding import snapshot
from seeding.analysis.before_after import events_of
from tests.corpora import corpus_of
from tests.fixtures import stored

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
ROWS = [(who, "a", tag) for who in ("u1", "u2") for tag in ("Noir", "rain")]
ROWS += [("u3", "a", "Noir"), ("u1", "b", "=slow"), ("u2", "b", "=slow"), ("u3", "c", "<b>")]
A, B, C = (f"/site/films/items/{item}/" for item in "abc")


def work():
    for job in queue.due():
        runner.run(job.pk)
    assert not Job.objects.filter(state="failed").values_list("error")


@pytest.fixture
def films(db, monkeypatch):
    monkeypatch.setattr(open_fits, "PATIENCE", 60)
    dataset = stored(corpus_of(ROWS, {"Noir": {"a": 1}}))
    Site.objects.create(dataset=dataset, slug="films", title="Films", enabled=True)
    open_fits.close(dataset.pk)
    yield dataset
    open_fits.close(dataset.pk)


@pytest.fixture
def fitted(films):
    fitting.fit(films)
    return films


def join(name):
    member = members.add_member(Site.objects.get(), f"{name}@example.org", "", False)
    cookies.remember(response := HttpResponse(), member)
    client = Client(headers={"User-Agent": BROWSER})
    client.cookies, client.member = response.cookies, member.external_id
    return client


def offered(client, address, **headers):
    page = client.get(address, headers=headers)
    assert page.status_code == 200
    return [html.unescape(t) for t in re.findall(r'name="suggested" value="([^"]+)', page.text)]


def fitted_posts():
    return snapshot.read_fit(store.folder_of(SuggestionSetup.objects.get().fit.digest))[0]


def test_the_first_page_asks_for_a_fit_and_does_without(films):
    ann = join("ann")
    assert offered(ann, A) == offered(ann, A) == []
    assert Job.objects.count() == 1
    work()
    assert offered(ann, A) == ["Noir", "rain", "=slow"]
    assert offered(Client(), A) == []


def test_a_lost_fit_breaks_no_page(fitted):
    shutil.rmtree(store.folder_of(SuggestionSetup.objects.get().fit.digest))
    assert offered(join("ann"), A) == []


def test_suggestions_follow_what_happened_since_the_fit(fitted):
    ann, bob = join("ann"), join("bob")
    ann.post(C, {"add": "Brand New"})
    assert "Brand New" in offered(ann, B)
    assert "Brand New" not in offered(ann, C) + offered(bob, B)
    assert "Brand New" in offered(bob, C)
    ann.post(C, {"remove": "brand new"})
    assert "Brand New" not in offered(ann, B)
    bob.post(B, {"add": "noir"})
    assert offered(bob, B) == ["=slow", "rain"]


def test_barred_tags_are_neither_suggested_nor_completed(fitted):
    ann = join("ann")

    def completed():
        return ann.get("/site/films/suggest/", {"item": "a", "q": "r"}).json()["suggestions"]

    assert completed() == ["rain", "Noir"]
    ann.post(A, {"suggested": "Noir"})
    members.moderate(Site.objects.get(), {"hide": "Rain"}, ())
    assert (offered(ann, A), completed()) == (["=slow"], [])


def test_reloads_crawlers_and_double_clicks_count_for_nothing(fitted):
    ann = join("ann")
    offered(ann, B, **{"User-Agent": "Googlebot/2.1"})
    offered(ann, C, **{"Sec-Purpose": "prefetch"})
    for _ in range(2):
        offered(ann, A)
        ann.post(A, {"suggested": "rain"})
        ann.post(A, {"add": "NOIR"})
        ann.post(A, {"suggested": "Noir"})
    ann.post(B, {"suggested": "never shown"})
    assert list(Showing.objects.order_by("id").values_list("item", "key", "place", "outcome")) == [
        ("a", "noir", 1, "typed"),
        ("a", "rain", 2, "accepted"),
        ("a", "=slow", 3, ""),
    ]
    events = events_of(history.activity_frame(fitted), history.applications_frame(fitted))
    prompted = dict(zip(events["key"], events["prompted"], strict=True))
    assert prompted == {"rain": True, "noir": False, "never shown": True}
    ann.post(A, {"remove": "rain"})
    (arm,) = report.splits(fitted)[0].arms
    assert list(arm.counts.values()) == [1, 1, 1, 3, 1, 1, 1]
    assert (arm.by_item.value, arm.by_tag.value) == (1, 1 / 3)


def test_the_item_pages_queries_are_fixed(fitted, django_assert_num_queries):
    ann = join("ann")
    offered(ann, B)
    tagging.apply_tags(fitted.pk, [(ann.member, f"x{n}", f"t{n}", None) for n in range(30)], "api")
    with django_assert_num_queries(22):
        offered(ann, A)
    with django_assert_num_queries(20):  # a reload writes nothing
        offered(ann, A)


def test_it_refits_when_enough_is_new_and_after_a_withdrawal(fitted):
    first = SuggestionSetup.objects.get().fit.digest
    rows = [(f"m{n}", "b", "secret", None) for n in range(fitting.ENOUGH_NEW)]
    tagging.apply_tags(fitted.pk, rows[1:], "study", "study:1:1")
    assert not Job.objects.exists()
    tagging.apply_tags(fitted.pk, rows, "study", "study:1:1")
    work()
    # The import has no times, and must not give way to the rows that have.
    assert len(fitted_posts().tag) == len(ROWS) + len(rows)
    assert not (store.folder_of(first)).exists()
    tagging.take_back(fitted.pk, "study:1:1")
    work()
    assert "secret" not in fitted_posts().tags
    assert fitted.snapshots.filter(kind="fit").count() == 1


def test_small_changes_are_fitted_after_a_day(fitted):
    ann = join("ann")
    ann.post(A, {"add": "late"})
    SuggestionSetup.objects.update(checked_at=timezone.now() - timedelta(days=2))
    assert offered(ann, A)
    work()
    assert "late" in fitted_posts().tags


def test_members_split_evenly_and_stay_when_a_method_joins():
    two, three = (
        [tag_box.method_for(str(n), names, "salt") for n in range(2000)] for names in ("ab", "cab")
    )
    assert 920 < Counter(two)["a"] < 1080
    assert all(after in (before, "c") for before, after in zip(two, three, strict=True))


def test_a_researcher_compares_methods_and_switches_them_off(films, client):
    user, tab = User.objects.create_user("ada", is_staff=True), page_url(films, "suggestions")
    client.force_login(user)
    for name in ("suggestions", "acceptance_csv", "showings_csv"):
        assert client.get(page_url(films, name)).status_code in (403, 404)
    user.is_superuser = True
    user.save()
    assert "needs times" in client.get(tab).text
    assert "Tick 1 to" in client.post(tab, {"enabled": "on"}).text
    client.post(tab, {"enabled": "on", "methods": ["act-r"]})
    assert not Job.objects.exists()
    SuggestionSetup.objects.update(salt="fixed")
    client.post(tab, {"enabled": "on", "methods": ["mp-r", "mp"]})
    work()
    ask = api(films, user)
    for n in range(24):
        if ask("suggestions", member=n, item="b")["method"] == "mp-r":
            accepted = {"member": n, "item": "b", "tag": "=slow", "suggested": True}
            ask("applications", batch=str(n), applications=[accepted])
    assert "more than chance would explain" in client.get(tab).text

    def table(name):
        text = client.get(page_url(films, name)).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    rates = [(row["method"], row["item_rate"]) for row in table("acceptance_csv")]
    assert rates == [("mp-r", "1.0"), ("mp", "0.0")]
    assert {row["key"] for row in table("showings_csv") if row["outcome"]} == {"'=slow"}
    assert {row[0] for row in report.showing_rows(films, with_ids=False)} == set(range(1, 25))

    client.post(tab, {"methods": ["mp"]})
    assert ask("suggestions", member=1, item="b")["state"] == "off"
    work()
    assert not films.snapshots.filter(kind="fit").exists()
    store.delete_dataset(films)


def api(dataset, user):
    headers = {"Authorization": f"Bearer {make_key(dataset, user, 'Club', Key.Scope.values)}"}
    client = Client(headers=headers)
    return lambda route, **body: client.post(f"/api/v1/{route}", body, "application/json").json()


def test_the_api_suggests_completes_and_records(films, django_assert_num_queries):
    ask = api(films, User.objects.create_superuser("ada"))
    assert ask("suggestions", member="z", item="new")["state"] == "fitting"
    work()
    assert ask("suggestions", member="z", item="a", prefix="RA")["tags"] == ["rain"]
    assert ask("suggestions", member="u1", item="a", shown=False)["tags"] == ["=slow"]
    assert not Showing.objects.exists()
    with django_assert_num_queries(12):
        assert ask("suggestions", member="z", item="new", typed=["NOIR"], count=1)["tags"] == [
            "rain"
        ]
    rain = {"member": "z", "item": "new", "tag": "Rain"}
    both = ask("applications", batch="1", applications=[rain | {"suggested": 1, "prompted": 1}])
    assert "either prompted or suggested" in both["detail"]
    ask("applications", batch="1", applications=[rain | {"suggested": True}])
    recorded = Showing.objects.values_list("basis", "tags_before", "channel", "outcome").get()
    assert recorded == ("typed", 1, "api", "accepted")
    assert Application.objects.get().source == "suggested"
    assert ask("applications/removals", batch="1", applications=[rain])["counted"] == 1
