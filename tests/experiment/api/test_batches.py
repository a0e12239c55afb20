from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from experiment.api.models import Batch
from experiment.catalogue.logs import add_log
from experiment.community.history import applications_frame
from experiment.community.models import Activity, Application
from experiment.community.tagging import apply_tags
from experiment.studies import lifecycle, publishing, withdrawal
from seeding.readers.tables.intake import Intake
from tests.fixtures import sample
from tests.jobs import publish
from tests.volunteer import Tab

VIEW = {"tag": "Film  Noir", "event": "view", "time": "2024-05-01T23:30:00-02:00", "member": 7}


def test_events_count_once_by_utc_day_and_an_id_keeps_its_content(site):
    events = [VIEW, VIEW | {"tag": "film noir", "count": 4}, VIEW | {"event": "up", "member": None}]
    first = site.post("events", {"batch": "a", "events": events}).json()
    assert first == {"batch": "a", "repeated": False, "entries": 3, "counted": 6}
    reordered = [dict(reversed(event.items())) for event in events]
    again = site.post("events", {"events": reordered, "batch": "a"})
    assert again.json() == first | {"repeated": True}
    assert site.post("events", {"batch": "a", "events": [VIEW]}).status_code == 409
    site.post("events", {"batch": "b", "events": [VIEW]})

    assert {(str(a.day), a.key, a.kind, a.member, a.count) for a in Activity.objects.all()} == {
        ("2024-05-02", "film noir", "view", "7", 6),
        ("2024-05-02", "film noir", "up", "", 1),
    }


@pytest.mark.django_db(transaction=True)
def test_simultaneous_twins_count_once(site):
    together = Barrier(4)

    def send(_):
        together.wait()
        try:
            return site.post("events", {"batch": "a", "events": [VIEW] * 200}).json()["repeated"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, range(4))) == [False, True, True, True]
    assert Activity.objects.get().count == 200


def test_a_bad_entry_is_named_and_nothing_is_stored(site):
    faults = [
        ("tag", " "),
        ("tag", "a\0b"),
        ("tag", "\ud800"),
        ("tag", "x" * 201),
        ("event", "hover"),
        ("time", "yesterday"),
        ("time", "2999-01-01T00:00:00"),
        ("time", "0001-01-01T00:00:00+05:00"),
        ("count", 0),
        ("count", 2**70),
        ("user", "7"),
    ]
    for field, value in faults:
        refusal = site.post("events", {"batch": "a", "events": [VIEW, VIEW | {field: value}]})
        assert refusal.status_code == 422
        assert [fault["where"] for fault in refusal.json()["errors"]] == [f"events[1].{field}"]

    assert "10000" in site.post("events", {"batch": "a", "events": [VIEW] * 10_001}).text
    assert site.post("events", " " * 3_000_000).status_code == 413
    assert site.post("events", "{").status_code == 400
    for body in ("[]", "null", "", {"events": []}):
        assert site.post("events", body).status_code == 422
    assert not Activity.objects.exists()
    assert not Batch.objects.exists()


def test_applications_are_added_and_taken_back(site, dataset):
    mine = {"member": "ann", "item": "1", "tag": "Heist"}
    other, studied = mine | {"member": "bo"}, mine | {"member": "cy"}
    apply_tags(dataset.pk, [("cy", "1", "heist", None)], Application.Source.STUDY)
    added = {"batch": "a", "applications": [mine, mine, other | {"time": 1_700_000_000}]}
    assert site.post("applications", added).json()["counted"] == 2
    assert Application.objects.get(member="bo").time.year == 2023

    removal = {"batch": "a", "applications": [mine | {"tag": "HEIST"}, studied]}
    assert site.post("applications/removals", removal).json()["counted"] == 1
    site.post("applications", added)  # a late retry does not bring it back
    assert set(Application.objects.values_list("member", flat=True)) == {"bo", "cy"}

    site.post("applications", {"batch": "b", "applications": [mine]})
    site.post("applications/removals", removal)  # nor does one undo what came after
    assert Application.objects.count() == 3


def test_an_imported_application_can_be_taken_back_and_made_again(site, dataset):
    log = sample().folksonomy.to_frame()
    rows = [log.iloc[0][["member", "item", "tag"]].to_dict()]
    removals = "applications/removals"
    steps = [("applications", 0, 0), (removals, 1, 1), (removals, 0, 1), ("applications", 1, 0)]
    for batch, (route, counted, missing) in enumerate(steps):
        assert site.post(route, {"batch": batch, "applications": rows}).json()["counted"] == counted
        assert len(applications_frame(dataset)) == len(log) - missing


def test_prompted_applications_are_marked_and_only_those_sent_can_be_taken_back(site, dataset):
    own = {"member": "ann", "item": "1", "tag": "Heist"}
    asked, hosted = own | {"member": "bo"}, own | {"member": "cy"}
    apply_tags(dataset.pk, [("cy", "1", "heist", None)], Application.Source.PROMPTED)
    sent = {"batch": "a", "applications": [own, asked | {"prompted": True}]}
    assert site.post("applications", sent).json()["counted"] == 2
    sources = dict(Application.objects.values_list("member", "source"))
    assert sources == {"ann": "api", "bo": "prompted", "cy": "prompted"}

    site.post("applications/removals", {"batch": "a", "applications": [own, asked, hosted]})
    assert Application.objects.get().member == "cy"


def test_a_members_earlier_application_takes_over_a_published_one(site, dataset):
    apply_tags(dataset.pk, [("cy", "1", "heist", None)], "study", "study:3:1")
    own = {"member": "cy", "item": "1", "tag": "Heist", "time": 1_700_000_000}
    assert site.post("applications", {"batch": "a", "applications": [own]}).json()["counted"] == 1
    row = Application.objects.get()
    assert (row.source, row.origin, row.time.year) == ("api", "", 2023)


def test_an_invisible_tag_is_refused(site):
    for route, entry in [("events", VIEW), ("applications", {"member": "ann", "item": "1"})]:
        refusal = site.post(route, {"batch": "a", route: [entry | {"tag": "\u200b"}]})
        assert refusal.status_code == 422
        assert f"{route}[0].tag: A tag needs 1 to 200 visible" in refusal.json()["detail"]


def test_events_on_a_day_that_a_log_holds_are_refused(site, dataset, tmp_path):
    key = sample().folksonomy.keys[0]
    (path := tmp_path / "may.csv").write_text(f"tag,event,time\n{key},view,2024-05-02\n")
    add_log(dataset, path, Intake())
    click = VIEW | {"event": "click"}

    refusal = site.post("events", {"batch": "a", "events": [click, VIEW]})

    assert refusal.status_code == 422
    assert "may.csv already has view events on 2024-05-02" in refusal.json()["detail"]
    assert site.post("events", {"batch": "a", "events": [click]}).json()["counted"] == 1
    assert Activity.objects.get().kind == "click"


def test_published_applications_sent_back_count_once_and_go_with_a_withdrawal(
    site, make_study, maker
):
    study = make_study(1, ["hybrid"], tags_per_participant=2)
    study.share_with([maker])
    person = study.participants.get()
    Tab(person.link).answer_pages()
    lifecycle.close_study(study)
    publish(study)
    listed = site.get(f"studies/{study.pk}/applications").json()["applications"]
    pairs = [{"item": one["item"], "tag": one["tag"]} for one in listed]
    theirs = [pair | {"member": person.member} for pair in pairs]
    guests = [pair | {"member": publishing.guest_id(person)} for pair in pairs]
    robots = [pair | {"member": "robot", "time": listed[0]["time"]} for pair in pairs]
    fan = pairs[0] | {"member": "fan"}

    sent = {"batch": "a", "applications": [*theirs, *guests, *robots, fan]}
    assert site.post("applications", sent).json()["counted"] == 1
    assert publishing.published_applications(study).count() == len(listed)

    withdrawal.withdraw(person)
    site.post("applications", {"batch": "late", "applications": guests + robots})
    assert Application.objects.get().member == "fan"


def test_a_batchs_queries_grow_only_by_the_hundreds(site, django_assert_num_queries):
    rows = [{"member": f"u{n}", "item": f"i{n % 50}", "tag": f"t{n % 7}"} for n in range(1000)]
    site.get("key")
    for route, queries in (("applications", 46), ("applications/removals", 26)):
        with django_assert_num_queries(queries):
            assert site.post(route, {"batch": "a", "applications": rows}).json()["counted"] == 1000
