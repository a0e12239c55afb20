import re

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.core.cache import cache
from django.test import Client
from django.urls import get_resolver, reverse

from experiment.accounts import passwords
from experiment.accounts.permissions import SEE_ADDRESSES, set_sees_addresses
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies.jobs import queue_seed_sets
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from tests.jobs import run_due
from tests.volunteer import Tab

PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "seven-green-tags")


def signed_in(username):
    user = User.objects.create_user(username, f"{username}@example.org", "old", is_staff=True)
    client = Client()
    client.force_login(user)
    return user, client


def pages_about(subject):
    """Every admin address about it, with 1 or the first strategy for any further part."""
    prefix = f"{subject._meta.app_label}_{subject._meta.model_name}_"
    routes = get_resolver().namespace_dict["admin"][1].reverse_dict
    for name in routes:
        if isinstance(name, str) and name.startswith(prefix):
            parts = routes[name][0][0][1]
            if "pk" in parts:
                rest = ["baseline" if part == "strategy" else 1 for part in parts[1:]]
                yield reverse(f"admin:{name}", args=[subject.pk, *rest])


def choose_password(link):
    browser = Client()
    form = browser.get(link, follow=True)
    return browser.post(form.request["PATH_INFO"], PASSWORD, follow=True)


@pytest.fixture
def working_mail(monkeypatch):
    """Django's test backend keeps the mail, so no server has to be named."""
    monkeypatch.setattr(passwords, "current_obstacle", str)
    cache.clear()


def test_what_is_not_shared_cannot_be_listed_read_or_changed(study):
    job = queue_seed_sets(study)
    _, stranger = signed_in("stranger")

    for url in (
        "/admin/",
        "/admin/studies/study/",
        "/admin/catalogue/dataset/",
        "/admin/jobs/job/",
    ):
        assert not re.search(r"/\d+/change/", stranger.get(url).text.split('id="main"')[1])
    for subject in (study, study.dataset, job):
        for url in pages_about(subject):
            assert {stranger.get(url).status_code, stranger.post(url).status_code} == {404}, url
    design = {"name": "x", "dataset": study.dataset_id, "researcher": "x", "contact": "x"}
    stranger.post("/admin/studies/study/add/", design | {"strategies": "hybrid"})
    assert Study.objects.count() == 1


def test_sharing_a_study_gives_its_data_set_and_jobs_until_it_is_taken_back(admin_client, study):
    user, colleague = signed_in("colleague")
    job = queue_seed_sets(study, user)

    admin_client.post(page_url(study, "sharing"), {"researchers": user.pk})
    assert {colleague.get(page_url(one)).status_code for one in (study, study.dataset, job)} == {
        200
    }

    admin_client.post(page_url(study, "sharing"))
    assert {colleague.get(page_url(one)).status_code for one in (study, job)} == {404}


def test_addresses_ids_and_links_need_their_own_permission(study):
    person = study.participants.get(number=1)
    Tab(person.link).finish()
    user, colleague = signed_in("colleague")
    study.share_with([user])

    def everything():
        return "".join(colleague.get(url).text for url in pages_about(study))

    hidden = everything()
    searched = colleague.get(page_url(study, "people"), {"q": person.email})
    set_sees_addresses(user, True)

    assert not searched.context["page"]
    for secret in (person.email, person.token, person.member):
        assert secret not in hidden
        assert secret in everything()


def test_without_mail_the_inviter_passes_on_a_link_that_works_once(db):
    _, inviter = signed_in("inviter")
    asked = {"name": "New", "email": "New@example.org", "addresses": "on"}

    link = inviter.post("/admin/auth/user/add/", asked).context["link"]

    assert "Nothing has been shared with you" in choose_password(link).text
    assert "no longer works" in choose_password(link).text
    assert not User.objects.get(username="new@example.org").has_perm(SEE_ADDRESSES)
    assert "has an account" in inviter.post("/admin/auth/user/add/", asked).text


def test_with_mail_only_the_colleague_gets_the_link(admin_client, working_mail):
    asked = {"name": "New", "email": "new@example.org", "addresses": "on"}

    page = admin_client.post("/admin/auth/user/add/", asked, follow=True)

    assert "/reset/" not in page.text
    choose_password(re.search(r"http\S+", mail.outbox[0].body)[0])
    colleague = User.objects.get(username="new@example.org")
    assert Client().login(username="New@Example.org", password="seven-green-tags")
    assert colleague.has_perm(SEE_ADDRESSES)


def test_a_forgotten_password_is_reset_by_one_mail(client, db, working_mail):
    user, _ = signed_in("forgetful")

    for address in ("Forgetful@example.org", "forgetful@example.org", "nobody@example.org"):
        client.post("/admin/forgotten/", {"email": address})

    assert (mail.outbox, queue.due().count()) == ([], 2)  # the same work for a stranger
    run_due()
    (message,) = mail.outbox
    link = re.search(r"http\S+", message.body)[0]
    stored = str(list(Job.objects.values()))
    assert "@" not in stored
    assert link.split("/")[-2] not in stored
    choose_password(link)
    user.refresh_from_db()
    assert user.check_password("seven-green-tags")


def test_only_an_administrator_changes_accounts_and_never_locks_themselves_out(
    admin_client, admin_user
):
    user, colleague = signed_in("colleague")

    assert colleague.post(page_url(admin_user), {"reset": ""}).status_code == 403
    assert colleague.post(page_url(user), {"is_superuser": "on"}).status_code == 403
    assert "/reset/" in admin_client.post(page_url(user), {"reset": ""}).context["link"]
    admin_client.post(page_url(admin_user), {"first_name": "Me"})

    admin_user.refresh_from_db()
    assert (admin_user.first_name, admin_user.is_superuser, admin_user.is_active) == (
        "Me",
        True,
        True,
    )
