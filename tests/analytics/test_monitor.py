from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from django.db.models import F
from django.utils import timezone

from analytics.export.archive import request_export
from analytics.monitor import measuring as monitor
from experiment.campaigns.models import INVITATION, Campaign
from experiment.jobs.models import Job
from experiment.studies import withdrawal
from experiment.studies.models import Task
from experiment.workbench.pages import page_url
from tests.volunteer import Tab


@pytest.fixture
def watch(admin_client):
    return lambda study: admin_client.get(page_url(study, "monitor"))


def test_the_funnel_follows_each_person(make_study, watch):
    study = make_study(7, ["hybrid"], tags_per_participant=2)
    surveyed, finished, started, declined, gone, bounced, _ = study.participants.all()
    Tab(surveyed.link).finish()
    Tab(finished.link).answer_pages()
    Tab(started.link).submit()
    Tab(declined.link).submit(decline="1")
    Tab(gone.link).finish()
    withdrawal.withdraw(gone)
    invitation = Campaign.objects.get_or_create(study=study, number=INVITATION)[0]
    for one, state in ((surveyed, "sent"), (bounced, "failed"), (started, "uncertain")):
        invitation.messages.create(
            participant=one, condition=one.condition, state=state, due_at=timezone.now()
        )

    page = watch(study)

    counts = ["7", "3", "1", "3", "2", "1", "1", "1"]
    assert page.context["funnel"].rows == [["Hybrid", *counts], ["All", *counts]]
    assert "1 sent, 0 pending, 1 failed, 0 suppressed, 1 uncertain" in page.text
    assert "may or may not have gone" in page.text


def test_responses_add_up_at_round_times_in_the_studys_zone(study):
    study.time_zone = "Asia/Kolkata"
    start = datetime(2025, 3, 1, 9, 40, tzinfo=UTC)
    for number, hours in ((1, 0), (2, 0.5), (3, 10)):
        study.participants.filter(number=number).update(started_at=start + timedelta(hours=hours))
    study.participants.filter(number=1).update(finished_at=start + timedelta(hours=1))

    times, totals = monitor.responses(study)

    assert [f"{time:%H:%M}" for time in times[:2]] == ["15:00", "16:00"]
    assert totals == {"Started": [0, *[2] * 10, 3], "Finished": [0, 0, *[1] * 10]}


def test_only_a_page_left_open_for_long_is_drop_out(make_study, watch):
    study = make_study(2, ["hybrid"], tags_per_participant=3)
    left, busy = study.participants.all()
    Tab(left.link).submit().submit()
    Tab(busy.link).submit()
    left.tasks.update(dealt_at=timezone.now() - timedelta(hours=1))

    page = watch(study).context

    (bars,) = page["figures"]["dropout"]["data"]
    assert (bars["x"], bars["y"], page["answering"]) == ([2], [1], 1)


def test_time_per_page_rests_on_those_who_started_last(make_study, monkeypatch):
    monkeypatch.setattr(monitor, "RECENT_PEOPLE", 3)
    study = make_study(4, ["hybrid"], tags_per_participant=1)
    for person, seconds in zip(study.participants.all(), (900, 2, 4, 10), strict=True):
        Tab(person.link).answer_pages()
        person.tasks.update(answered_at=F("dealt_at") + timedelta(seconds=seconds))

    assert monitor.page_times(study) == {1: [3, 4, 7]}


def test_a_tag_runs_low_and_then_out_as_its_pairs_retire(make_study, watch):
    study = make_study(2, ["hybrid"], tags_per_participant=1, retire_above=0)
    first, second = study.participants.all()
    tab = Tab(first.link).submit()
    seed_tag = Task.objects.get().tally.seed_tag
    seed_tag.items = seed_tag.items[:6]
    seed_tag.save()
    assert watch(study).context["low"] == []

    tab.submit(tab.tiles[:4])
    assert [(s.tag, s.retired, s.left) for s in watch(study).context["low"]] == [
        (seed_tag.tag, 4, 2)
    ]

    Tab(second.link).answer_pages()
    page = watch(study).context
    assert (page["low"], page["retired"].rows) == ([], [["Hybrid", "6", "1", "1"]])


def test_a_failed_job_shows_until_the_work_succeeds(study, watch):
    request_export(study, ["csv"], None)
    Job.objects.update(state="failed", error="The disk is full.")
    assert "The disk is full." in watch(study).text

    request_export(study, ["csv"], None)
    Job.objects.filter(state="queued").update(state="done")
    assert "nothing has failed" in watch(study).text


def test_panels_stay_the_same_until_something_happens(admin_client, participant):
    def panels(query):
        html = admin_client.get(page_url(participant.study, "monitor") + query).text
        return BeautifulSoup(html, "html.parser").select("[data-panel]")

    empty = panels("")
    assert "Nobody has started" in empty[0].text
    Tab(participant.link).finish()

    assert empty != panels("") == panels("?panels")
    assert len(empty) == len(panels("?panels"))
