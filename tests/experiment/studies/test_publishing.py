from datetime import timedelta

import pytest
from django.utils import timezone

from experiment.community.models import Application, Member, Removal
from experiment.community.tagging import add_tag, apply_tags, remove_tag
from experiment.studies import lifecycle, publishing, withdrawal
from experiment.studies.bots import play_out
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.folksonomy import tag_key
from tests.jobs import publish, run_due
from tests.volunteer import Tab


@pytest.fixture
def closed(make_study):
    """Three people, who each applied four tags."""
    study = make_study(3, ["hybrid"], tags_per_participant=2)
    for person in study.participants.all():
        Tab(person.link).answer_pages()
    lifecycle.close_study(study)
    return study


def on_site(study):
    return set(publishing.published_applications(study).values_list("member", "tag", "item"))


def applied_by(*people):
    tasks = [task for person in people for task in person.tasks.all()]
    return {(task.participant.member, task.tag, item) for task in tasks for item in task.chosen}


@pytest.mark.django_db(transaction=True)
def test_a_researcher_previews_publishes_once_and_undoes_it(admin_client, closed):
    url, everyone = page_url(closed, "lasting"), applied_by(*closed.participants.all())
    apply_tags(closed.dataset_id, [("someone", min(everyone)[2], "their own", None)], "site")

    assert "Publish 12 applications?" in admin_client.get(url).text
    assert not on_site(closed)

    for _ in range(2):
        admin_client.post(url, {"publish": ""})
        run_due()
    assert on_site(closed) == everyone
    assert "12 applications are on the site" in admin_client.get(url).text
    with pytest.raises(InputError, match="It is published"):
        lifecycle.open_study(closed)

    admin_client.post(url, {"unpublish": ""})
    assert Application.objects.get().tag == "their own"
    lifecycle.open_study(closed)
    assert closed.is_open


def test_withdrawal_and_exclusion_take_back_only_that_persons(closed):
    ann, bob, cy = closed.participants.all()
    withdrawal.exclude(cy, "Too fast")
    publish(closed)
    assert on_site(closed) == applied_by(ann, bob)

    withdrawal.include(cy)
    withdrawal.exclude(bob, "Too fast")
    assert on_site(closed) == applied_by(ann, cy)

    withdrawal.withdraw(ann)
    assert on_site(closed) == applied_by(cy)

    publishing.unpublish(closed)
    withdrawal.include(bob)
    assert not on_site(closed)


@pytest.mark.django_db(transaction=True)
def test_what_happens_before_the_job_runs_holds(closed):
    ann, *others = closed.participants.all()
    publishing.queue_publishing(closed, None)
    withdrawal.withdraw(ann)
    run_due()
    assert on_site(closed) == applied_by(*others)

    publishing.unpublish(closed)
    publishing.queue_publishing(closed, None)
    publishing.unpublish(closed)
    run_due()
    assert not on_site(closed)


def test_ids_that_the_site_never_had_are_not_published(closed):
    closed.participants.filter(number=1).update(member="", has_history=False)
    closed.participants.filter(number=2).update(member="staff-4711", has_history=False)

    publish(closed)

    members = {member for member, _, _ in on_site(closed)}
    guests = members - {closed.participants.get(number=3).member}
    assert len(members) == 3
    assert [(guest[:6], len(guest)) for guest in guests] == [("guest-", 22)] * 2


def test_open_empty_and_simulated_studies_are_refused(make_study, study):
    play_out(simulated := make_study(2, ["hybrid"], name="bots", opened=False, simulated=True))
    with pytest.raises(InputError, match="made up"):
        publish(simulated)
    with pytest.raises(InputError, match="once it has closed"):
        publish(study)
    lifecycle.close_study(study)
    with pytest.raises(InputError, match="nothing to publish"):
        publishing.published_elsewhere(study, timezone.now().date())
    assert not Application.objects.exists()


def test_a_date_elsewhere_must_lie_between_closing_and_today(admin_client, closed):
    url, today = page_url(closed, "lasting"), timezone.now().date()
    for day in (today - timedelta(2), today + timedelta(2)):
        assert "Give a day from" in admin_client.post(url, {"day": day}).text

    admin_client.post(url, {"day": today})
    assert (closed.locked().published_on, on_site(closed)) == (today, set())

    admin_client.post(url, {"forget": ""})
    assert closed.locked().published_on is None


def test_the_default_consent_says_that_tags_may_be_published(participant):
    assert "The tags that you apply may be published" in Tab(participant.link).text


@pytest.mark.django_db(transaction=True)
def test_a_withdrawal_reaches_a_snapshot_frozen_since_publishing(admin_client, command, closed):
    before = command("efficiency", "films", "--json")["applications"]
    admin_client.post(page_url(closed, "lasting"), {"publish": ""})
    run_due()
    command("freeze", "films")

    withdrawal.withdraw(closed.participants.first())
    run_due()

    assert command("efficiency", "films", "--json")["applications"] == before + 8


def test_a_members_own_application_outlasts_the_study(closed):
    publish(closed)
    member, tag, item = min(on_site(closed))
    add_tag(Member(site_id=closed.dataset_id, external_id=member), item, tag)
    publishing.unpublish(closed)
    own = Application.objects.get()
    assert (own.member, own.tag, own.item, own.source) == (member, tag, item, "site")


def test_what_a_member_removed_since_the_study_began_is_not_put_back(closed):
    publish(closed)
    ann = closed.participants.first()
    removed, adopted, *_ = sorted(applied_by(ann))
    member = Member(site_id=closed.dataset_id, external_id=ann.member)
    add_tag(member, adopted[2], adopted[1])
    for _, tag, item in (removed, adopted):
        remove_tag(member, item, tag_key(tag))
    everyone = applied_by(*closed.participants.all())

    withdrawal.exclude(ann, "Too fast")
    withdrawal.include(ann)
    assert on_site(closed) == everyone - {removed, adopted}

    Removal.objects.update(time=ann.started_at - timedelta(days=1))
    publishing.unpublish(closed)
    publish(closed)
    assert on_site(closed) == everyone
