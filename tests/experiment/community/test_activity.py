from datetime import date

import pytest
from django.db import OperationalError, connection
from django.test import RequestFactory

from experiment.community import activity, history
from experiment.community.models import Activity, Application, Vote

BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36"


def visit(method="get", **headers):
    return getattr(RequestFactory(), method)("/", headers={"User-Agent": BROWSER} | headers)


def counted():
    activity.flush()
    return sorted(Activity.objects.values_list("key", "kind", "member", "prompted", "count"))


def test_use_is_counted_without_a_query_and_adds_up(dataset, django_assert_num_queries):
    with django_assert_num_queries(0):
        for _ in range(2):
            activity.note(visit(), dataset.pk, "view", ["noir", "a\0b", "x" * 3000], "ann")
        activity.note(visit(), dataset.pk, "view", ["noir"], "ann", prompted=True)
        activity.note(visit(), dataset.pk + 1, "view", ["of a deleted data set"])
    activity.flush()
    activity.note(visit(), dataset.pk, "view", ["noir"], "ann")
    assert counted() == [("noir", "view", "ann", False, 3), ("noir", "view", "ann", True, 1)]


def test_only_people_count(dataset):
    agents = ["Googlebot/2.1", "Slackbot-LinkExpanding 1.0", "WhatsApp/2.23.20.0", "curl/8.5.0"]
    agents += [BROWSER.replace("Chrome", "HeadlessChrome"), "facebookexternalhit/1.1"]
    requests = [visit(**{"User-Agent": agent}) for agent in agents]
    requests += [visit("head"), visit(**{"Sec-Purpose": "prefetch;prerender"})]
    for request in [*requests, visit(**{"X-Purpose": "preview"})]:
        activity.note(request, dataset.pk, "click", ["noir"])
    assert counted() == []


def test_a_failed_flush_loses_nothing_and_the_buffer_is_bounded(dataset, monkeypatch):
    def away(*_):
        raise OperationalError

    monkeypatch.setattr(activity, "MOST_CELLS", 2)
    activity.note(visit(), dataset.pk, "view", ["a", "b"])
    with pytest.raises(OperationalError), connection.execute_wrapper(away):
        activity.flush()
    activity.note(visit(), dataset.pk, "view", ["a", "c"])
    assert counted() == [("a", "view", "", False, 2), ("b", "view", "", False, 1)]


def test_history_joins_counts_votes_and_the_import(dataset):
    assert history.activity_frame(dataset).empty
    imported = history.applications_frame(dataset)
    activity.add(dataset.pk, {(date(2024, 1, n), "noir", "view", "", False): n for n in (1, 2, 3)})
    row = {"dataset": dataset, "member": "ann", "item": "1", "key": "noir"}
    Vote.objects.create(**row, value=-1, time="2024-01-02T23:30Z")
    frame = history.activity_frame(dataset, date(2024, 1, 2), date(2024, 1, 3))
    assert frame.astype({"day": str}).to_numpy().tolist() == [
        ["2024-01-02", "noir", "down", "ann", False, 1],
        ["2024-01-02", "noir", "view", "", False, 2],
    ]
    again = imported.iloc[0][["member", "item", "tag"]]
    Application.objects.create(dataset=dataset, **again, key=again["tag"].casefold())
    Application.objects.create(**row, tag="Noir")
    added = history.applications_frame(dataset).iloc[len(imported) :]
    assert added[["member", "tag", "source"]].to_numpy().tolist() == [["ann", "Noir", "site"]]
