"""Erasing who took part, and what must still work afterwards."""

import subprocess
from datetime import timedelta

import pandas as pd
import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from analytics.export.archive import request_export
from analytics.lasting.reading import OTHER, PARTICIPANT, Participants
from analytics.results.keeping import report_on
from experiment.campaigns import control, suppression
from experiment.community.models import Site
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.jobs.worker import do_chores
from experiment.studies import lifecycle, publishing, retention, withdrawal
from experiment.studies.enrolment import enrol
from experiment.studies.models import Participant, Study, Suppression
from experiment.studies.schedule import schedule
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.readers.roles.people import Person
from tests.jobs import publish, run_due
from tests.mailbox import Mailbox
from tests.volunteer import Tab

ADDRESS, NAME, RECRUIT = "zelda@planted.example", "Zelda Qvorzhanik", "5f" * 12


def pass_days(monkeypatch, days):
    before = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(days))
    do_chores()
    run_due()


def traces(settings, *texts):
    """Those that are in any row, or in any file of the home, SQLite's among them."""
    rows = "".join(serializers.serialize("json", one.objects.all()) for one in apps.get_models())
    # Another process, since closing a file here would drop this one's locks on it.
    search = ["grep", "-rqaiF", "-e"]
    return [
        text
        for text in texts
        if text in rows or not subprocess.run([*search, text, settings.TAGSEED_HOME]).returncode
    ]


@pytest.mark.django_db(transaction=True)
def test_no_trace_is_left_after_the_retention_time(
    make_study, admin_client, admin_user, command, settings, monkeypatch
):
    study = make_study(1, ["hybrid"], tags_per_participant=2)
    listed = [Person(ADDRESS, "staff-0417", NAME)]
    (zelda,) = enrol(study, listed, source=f"{ADDRESS}.csv").participants
    invitation = control.campaigns_of(study)[0]
    study.campaigns.update(body=f"{invitation.body}\nCopied to {ADDRESS}")
    with Mailbox() as box:
        settings.EMAIL_URL, settings.EMAIL_HOST = box.url, "127.0.0.1"
        settings.EMAIL_PORT = box.port
        box.on_recipient = lambda to: f"550 5.1.1 <{to}> unknown" if to == ADDRESS else None
        command("invite", "study")
    # Enough to make rows move between the database's pages.
    enrol(study, [Person(f"{n * 7919 % 1000}@planted.example") for n in range(1000)])
    Tab(zelda.link).finish()
    withdrawal.exclude(zelda, f"Qvorzhanik (staff-0417) wrote from {ADDRESS}")
    study.joinable = True
    study.save(update_fields=["joinable"])
    Tab(f"{study.join_link}?PROLIFIC_PID={RECRUIT}").finish()
    upload = SimpleUploadedFile("more.csv", f"email,name\n{ADDRESS},{NAME}\n".encode())
    admin_client.post(page_url(study, "enrol"), {"people": upload})
    LogEntry.objects.create(user=admin_user, action_flag=CHANGE, object_repr=ADDRESS)
    lifecycle.close_study(study)
    request_export(study, ["csv"], admin_user)
    run_due()
    Job.objects.filter(scope=study.subject, state="done").update(error=f"No {ADDRESS}")
    planted = ["@planted.example", "Qvorzhanik", "staff-0417", RECRUIT, zelda.token]
    assert traces(settings, *planted) == planted

    Job.objects.filter(subject="uploads").delete()  # or the upload would expire first
    pass_days(monkeypatch, 89)
    assert study.participants.filter(email=ADDRESS).exists()
    pass_days(monkeypatch, 2)

    assert traces(settings, *planted) == []
    assert not Job.objects.exclude(state="done").exists()
    assert not study.derived.exists()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_stats WHERE histogram_bounds::text ~ 'planted'")
            assert cursor.fetchone() == (0,)


@pytest.fixture
def closed(study):
    for person in study.participants.filter(number__lt=4):
        Tab(person.link).finish()
    lifecycle.close_study(study)
    return study


def test_results_exports_and_publishing_are_the_same_afterwards(closed, command, tmp_path):
    def outcome(folder):
        closed.refresh_from_db()
        command("export", "study", tmp_path / folder, "--format=csv")
        files = {path.name: path.read_text() for path in (tmp_path / folder).glob("*.csv")}
        publish(closed)
        tags = set(publishing.published_applications(closed).values_list("member", "item", "tag"))
        publishing.unpublish(closed)
        return report_on(closed).result["conditions"], files, tags

    closed.participants.filter(number=1).update(member="", has_history=False)  # a guest
    before = outcome("before")
    retention.erase(closed)

    assert outcome("after") == before
    assert len({member for member, _, _ in before[2]}) == 3


def test_the_lasting_effect_still_tells_participants_from_others(closed):
    ann, bob, _, absent, _ = closed.participants.order_by("number")
    guest = publishing.guest_id(ann)
    retention.erase(closed)
    site = Site.objects.create(dataset=closed.dataset, slug="films", title="Films")
    site.members.create(external_id="joined-later", email=bob.email)

    ids = pd.Series([ann.member, guest, "joined-later", absent.member])
    assert list(Participants(closed, closed.dataset).roles(ids)) == [PARTICIPANT] * 3 + [OTHER]


def test_old_links_still_unsubscribe_and_withdraw(closed, client):
    ann, bob, cy, *_ = closed.participants.order_by("number")
    client.post(suppression.unsubscribe_link(cy))
    retention.erase(closed)

    assert "You are unsubscribed" in client.post(suppression.unsubscribe_link(ann)).text
    assert f"{bob.token}/withdraw" in Tab(bob.link).html
    assert "You have withdrawn" in Tab(f"{bob.link}/withdraw").submit().text

    assert not bob.tasks.exists()
    keys = {Suppression.key_of(one.email) for one in (ann, bob, cy)}
    assert set(Suppression.objects.values_list("key", flat=True)) == keys
    assert client.get(f"/s/{Participant.objects.get(pk=ann.pk).token}").status_code == 404


def test_the_time_is_told_beforehand_and_can_only_shrink_after_consent(admin_client, study):
    url, person = page_url(study, "retention"), study.participants.first()
    assert "erased 90 days after the study closes" in admin_client.get(page_url(study)).text
    admin_client.post(url, {"days": 200})
    tab = Tab(person.link)
    assert "erased 200 days after the study closes" in tab.text
    tab.submit()

    assert "can only be shortened" in admin_client.post(url, {"days": 201}).text
    assert "once the study has closed" in admin_client.post(url, {"erase": ""}, follow=True).text
    lifecycle.close_study(study)
    admin_client.post(url, {"days": 30})
    job = queue.latest(retention.erase_on_time, study.subject)
    assert job.due_at == study.closed_at + timedelta(30)
    queue.cancel(job)
    assert "was cancelled or has failed" in admin_client.get(url).text

    for _ in range(2):
        assert "were erased on" in admin_client.post(url, {"erase": ""}, follow=True).text
    assert "Erased" in admin_client.get(page_url(study, "people")).text
    study.refresh_from_db()
    with pytest.raises(InputError, match="Clone it"):
        lifecycle.open_study(study)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("state", ["cancelled", "failed"])
def test_closing_and_erasure_outlast_their_jobs(study, monkeypatch, state):
    schedule(study, None, timezone.now() + timedelta(1), "UTC")
    for days in (2, 89, 2):
        assert not study.participants.filter(email="").exists()
        Job.objects.filter(state="queued").update(state=state)
        pass_days(monkeypatch, days)

    assert not study.participants.exclude(email="").exists()


def test_opening_again_stops_the_clock(closed, monkeypatch):
    lifecycle.open_study(closed)
    pass_days(monkeypatch, 100)

    assert not closed.participants.filter(email="").exists()


@pytest.mark.django_db(transaction=True)
def test_an_unused_study_closes_after_a_year_and_is_then_erased(study, admin_client, monkeypatch):
    def state_after(days):
        pass_days(monkeypatch, days)
        study.refresh_from_db()
        return study.state

    assert "it closes by itself" in admin_client.get(page_url(study, "retention")).text
    tab = Tab(study.participants.first().link).submit()
    assert state_after(300) == "open"
    tab.submit()
    assert (state_after(364), state_after(2)) == ("open", "closed")
    lifecycle.open_study(study)
    assert (state_after(364), state_after(2), state_after(89)) == ("open", "closed", "closed")
    assert not study.participants.filter(email="").exists()

    state_after(2)
    assert not study.participants.exclude(email="").exists()


@pytest.mark.django_db(transaction=True)
def test_an_unused_draft_loses_its_people_unless_something_is_planned(make_study, monkeypatch):
    left, edited, planned = (make_study(name=name, opened=False) for name in ("a", "b", "c"))
    running, reminding = make_study(name="running"), make_study(name="reminding")
    control.plan(control.campaigns_of(reminding)[1], None, None, days_after=365)
    far = timezone.now() + timedelta(500)
    schedule(planned, far, None, "UTC")
    control.plan(control.campaigns_of(running)[0], far, None)
    pass_days(monkeypatch, 300)
    lifecycle.save_texts(edited)
    assert left.participants.exists()

    pass_days(monkeypatch, 66)

    assert [one.participants.count() for one in (left, edited, planned)] == [0, 5, 5]
    assert Study.objects.filter(state="open").count() == 2
