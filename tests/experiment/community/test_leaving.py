"""What goes when a member deletes their account, or a study takes its tags back."""

from django.apps import apps
from django.utils import timezone

from experiment.catalogue import store
from experiment.community import freezing, tagging
from experiment.community.membership import sign_in_links
from experiment.community.models import Activity, Application, Member, SignInLink, Vote
from experiment.studies import lifecycle, publishing
from tests.fixtures import sample
from tests.jobs import publish, run_due
from tests.trials import live_site, signed_in  # noqa: F401
from tests.volunteer import Tab

LEAVE = "/site/films/delete-account/"


def test_deleting_an_account_leaves_no_row_about_the_member(site):
    ada, _ = signed_in(site, "ada"), signed_in(site, "bob")
    item = sample().folksonomy.items[0]
    for member in site.members.all():
        tagging.add_tag(member, item, "shared")
        tagging.add_tag(member, item, f"by {member}")
        tagging.add_tag(member, item, "regretted")
        tagging.remove_tag(member, item, "regretted")
    for member in site.members.all():
        for key in ("shared", "by ada"):
            tagging.vote(member, item, key, 1)
    sign_in_links.new_link(site, "ada@example.org")
    assert LEAVE in ada.get(f"/site/films/items/{item}/", headers={"User-Agent": "Firefox"}).text
    assert "cannot be undone" in ada.get(LEAVE).text
    assert site.members.count() == 2

    assert "Your account is deleted" in ada.post(LEAVE, follow=True).text
    assert "Sign in first" in ada.post(LEAVE).text

    for model in apps.get_app_config("community").get_models():
        if hasattr(model, "member"):
            assert not model.objects.filter(member="ada").exists(), model
    assert (Member.objects.get().external_id, SignInLink.objects.count()) == ("bob", 0)
    assert set(Application.objects.values_list("tag", flat=True)) == {"shared", "by bob"}
    assert list(Vote.objects.values_list("member", "key")) == [("bob", "shared")]
    assert not Activity.objects.filter(member="ada").exists()


def test_the_address_of_someone_who_never_came_goes_with_their_link(site, monkeypatch):
    sign_in_links.new_link(site, "ada@example.org")
    later = timezone.now() + sign_in_links.LINK_LIFE
    monkeypatch.setattr(timezone, "now", lambda: later)
    run_due()

    assert not SignInLink.objects.exists()


def test_a_block_outlasts_the_address(site):
    signed_in(site, "ada", blocked=True).post(LEAVE)

    assert Member.objects.get().blocked
    assert "ada" not in Member.objects.get().email


def test_published_tags_name_nobody_in_a_snapshot_and_take_their_thumbs_away(
    site, study, participant
):
    (tag, item), *others = Tab(participant.link).finish()
    lifecycle.close_study(study)
    publish(study)
    signed_in(site)
    tagging.vote(site.members.get(), item, Application.objects.get(item=item, tag=tag).key, 1)

    frozen = store.open_corpus(freezing.freeze(site.dataset)).folksonomy.to_frame()
    publishing.unpublish(study)

    before = sample().folksonomy.to_frame()
    assert len(frozen) == len(before) + 1 + len(others)
    assert (frozen["member"] != "").sum() == len(before)
    assert not Vote.objects.exists()
