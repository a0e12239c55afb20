"""The tagging site, through its pages."""

import html
import logging
import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from experiment.catalogue import store
from experiment.community import activity, browsing, freezing, tagging
from experiment.community.membership import members, sign_in_links
from experiment.community.models import (
    Activity,
    Application,
    Member,
    SignInLink,
    Site,
    Trial,
    Vote,
)
from experiment.limits import rates
from experiment.limits.models import Allowance
from experiment.project import warming
from experiment.project.logs import RedactingFormatter
from experiment.workbench.pages import page_url
from tests.corpora import corpus_of
from tests.fixtures import stored
from tests.mailbox import Mailbox

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
ODD = ["..", "9/11", "<b>", "a b?c#d&e=%2F~", "été"]
ROWS = [("u1", "a", "Noir"), ("u2", "a", "Noir"), ("u1", "a", "slow"), ("u2", "b", "Noir")]
HOME, A = "/site/films/", "/site/films/items/a/"


@pytest.fixture
def site(db):
    corpus = corpus_of([*ROWS, *(("u3", odd, odd) for odd in ODD)], {"Noir": {"a": 1}})
    activity.discard()
    yield Site.objects.create(dataset=stored(corpus), slug="films", title="Films", enabled=True)
    activity.discard()


@pytest.fixture
def guest(site):
    return Client(headers={"User-Agent": BROWSER})


@pytest.fixture
def join(site):
    def signed_in(name, imported_id="", moderator=False):
        member = members.add_member(site, f"{name}@example.org", imported_id, moderator)
        client = Client(headers={"User-Agent": BROWSER})
        client.post(sign_in_links.new_link(site, member.email))
        client.member = member.external_id
        return client

    return signed_in


@pytest.fixture
def mailbox(settings):
    with Mailbox() as box:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_URL, settings.EMAIL_HOST, settings.EMAIL_PORT = (
            box.url,
            "127.0.0.1",
            box.port,
        )
        yield box


def tag_links(client, address):
    found = re.findall(r'href="([^"]+via=[^"]+)"[^>]*>([^<]+)', client.get(address).text)
    return {html.unescape(text).strip(): html.unescape(link) for link, text in found}


def cloud(client, address=A):
    found = re.findall(r'nofollow">([^<]+)</a>\s*<small>.*?>.(\d+)<', client.get(address).text)
    return {html.unescape(tag): int(count) for tag, count in found}


def counted(kind):
    activity.flush()
    return sorted(Activity.objects.filter(kind=kind).values_list("key", "member", "count"))


def test_a_site_does_not_exist_until_a_researcher_switches_it_on(site, guest, admin_client):
    tab = page_url(site.dataset, "site")
    site.delete()
    assert admin_client.get(tab).status_code == 200
    assert guest.get(HOME).status_code == 404

    admin_client.post(tab, {"save": "", "enabled": "on", "title": "Our films", "slug": "films"})
    assert "Our films" in guest.get(HOME).text
    admin_client.post(tab, {"save": "", "title": "Our films", "slug": "films"})
    assert guest.get(HOME).status_code == 404


def test_members_add_and_remove_only_their_own_tags(guest, join):
    ada, bob = join("ada"), join("bob")
    for text in ("  NOIR ", "noir", "Rainy"):
        ada.post(A, {"add": text})
    bob.post(A, {"remove": "rainy"})
    assert cloud(guest) == {"Noir": 3, "Rainy": 1, "slow": 1}

    ada.post(A, {"remove": "rainy"})
    assert cloud(guest) == {"Noir": 3, "slow": 1}


def test_an_imported_member_removes_and_restores_an_imported_tag(site, guest, join):
    def recorded():
        frozen = store.open_corpus(freezing.freeze(site.dataset)).folksonomy
        return (frozen.to_frame()["tag"] == "slow").sum()

    ada = join("ada", imported_id="u1")
    ada.post(A, {"add": "noir"})
    ada.post(A, {"remove": "slow"})
    assert (cloud(guest), recorded()) == ({"Noir": 2}, 0)
    assert "slow" not in tag_links(guest, HOME)

    ada.post(A, {"add": "slow"})
    assert (cloud(guest), recorded()) == ({"Noir": 2, "slow": 1}, 1)


@pytest.mark.parametrize("text", [" ", "x" * 101, "\u202egnp", "\u200d"])
def test_a_bad_tag_is_refused_and_stays_in_its_field(join, text):
    refused = join("ada").post(A, {"add": text})
    assert refused.status_code == 400
    assert f'value="{text}"' in refused.text
    assert not Application.objects.exists()


def test_a_member_has_one_thumb_for_a_tag_on_an_item(guest, join):
    ada = join("ada")
    for action, left in [("up", [1]), ("up", [1]), ("down", [-1]), ("unvote", [])]:
        ada.post(A, {action: "noir"})
        assert list(Vote.objects.values_list("value", flat=True)) == left
    assert ada.post(A, {"up": "absent"}).status_code == 400
    assert guest.post(A, {"up": "noir"}).status_code == 403
    assert not Vote.objects.exists()


def test_odd_ids_and_tags_work_in_addresses_and_stay_text(guest):
    for odd in ODD:
        address = reverse("site_item", args=["films", odd])
        assert re.fullmatch(r"/site/films/items/[\w~-]+/", address)
        page = guest.get(tag_links(guest, address)[odd], follow=True).text
        assert f"<h1>{html.escape(odd)}</h1>" in page
        assert address in page
    assert guest.get(f"{HOME}search/?q=%00").status_code == 400
    assert guest.get(f"{HOME}items/~00/").status_code == 404


def test_search_lists_and_suggestions_include_live_tags(site, guest):
    tagging.apply_tags(site.pk, [(f"m{n}", "b", "Neo-noir", None) for n in range(4)], "api")

    assert list(tag_links(guest, f"{HOME}tags/"))[:2] == ["Neo-noir", "Noir"]
    assert list(tag_links(guest, f"{HOME}search/?q=NOIR")) == ["Noir", "Neo-noir"]
    assert guest.get(f"{HOME}suggest/?q=no").json() == {"suggestions": ["Noir", "Neo-noir"]}
    assert guest.get(f"{HOME}suggest/?titles&q=9/11+film").json()["suggestions"] == ["Film 9/11"]
    assert "Nothing found" in guest.get(f"{HOME}search/?q=zebra").text


def test_search_ignores_accents(site, guest):
    site.dataset.items.filter(external_id="a").update(title="Amélie")
    tagging.apply_tags(site.pk, [("m", "b", "Łódź", None)], "api")

    for asked in ("amelie", "AMÉLIE"):
        assert "Amélie" in guest.get(f"{HOME}search/?q={asked}").text
    for asked, tag in [("ete", "été"), ("lodz", "Łódź"), ("nöir", "Noir")]:
        assert list(tag_links(guest, f"{HOME}search/?q={asked}")) == [tag]
        assert guest.get(f"{HOME}suggest/?q={asked[:3]}").json() == {"suggestions": [tag]}
    assert {key for key, *_ in counted("search")} == {"été", "łódź", "noir"}


def test_later_pages_of_a_search_are_no_new_search(guest):
    for page in (1, 2, 3):
        guest.get(f"{HOME}search/?q=noir&page={page}")
    assert counted("search") == [("noir", "", 1)]


def test_a_large_sites_ranking_lags_but_obeys_moderators_at_once(site, guest, join, monkeypatch):
    monkeypatch.setattr(browsing, "ALWAYS_RANKED_AFRESH", 0)
    monkeypatch.setattr(browsing, "monotonic", lambda: 0)
    bob = join("bob")
    bob.post(A, {"add": "spam"})
    assert "spam" in tag_links(guest, HOME)
    bob.post(A, {"add": "late"})
    assert "late" not in tag_links(guest, HOME)

    monkeypatch.setattr(browsing, "monotonic", lambda: browsing.RANKING_SECONDS)
    assert "late" in tag_links(guest, HOME)
    members.change_member(site, bob.member, "block")
    assert "spam" not in tag_links(guest, HOME)


@pytest.mark.parametrize(
    ("address", "posted", "queries"),
    [
        (HOME, None, 12),
        (f"{HOME}tag/?tag=noir", None, 9),
        (f"{HOME}search/?q=noir", None, 12),
        (A, {"add": "bleak"}, 30),
        (A, {"up": "noir"}, 15),
        (A, {"remove": "t1"}, 17),
    ],
)
def test_queries_are_fixed(site, join, django_assert_num_queries, address, posted, queries):
    ada = join("ada")
    tagging.apply_tags(site.pk, [(ada.member, "a", f"t{n}", None) for n in range(30)], "api")
    ada.post(A, {"add": "first"})
    with django_assert_num_queries(queries):
        response = ada.post(address, posted) if posted else ada.get(address)
    assert response.status_code == (302 if posted else 200)


def test_only_a_site_that_is_on_is_loaded_ahead_and_once(site, guest, django_assert_num_queries):
    Site.objects.update(enabled=False)
    with django_assert_num_queries(2):
        assert not warming.warm_up(set())
    Site.objects.update(enabled=True)
    warm = warming.warm_up(set())
    with django_assert_num_queries(2):
        assert warming.warm_up(warm) == warm
    with CaptureQueriesContext(connection) as first:
        guest.get(HOME)
    with django_assert_num_queries(len(first)):
        guest.get(HOME)


def test_looking_for_sites_to_load_needs_no_numpy():
    script = "import django, sys; django.setup(); import experiment.project.warming;"
    script += "sys.exit('numpy' in sys.modules)"
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "experiment.project.settings"}
    assert subprocess.run([sys.executable, "-c", script], env=env).returncode == 0


def test_a_long_cloud_is_paged_without_losing_a_tag(site, guest):
    tagging.apply_tags(site.pk, [("m", "a", f"t{n}", None) for n in range(50)], "api")
    first, second = cloud(guest), cloud(guest, f"{A}?page=2")
    assert (len(first), len(first | second)) == (40, 52)


def test_views_clicks_and_searches_are_counted(join):
    ada = join("ada")
    link = tag_links(ada, A)["Noir"]
    ada.get(ada.get(link).url)
    assert counted("view") == [("noir", ada.member, 1), ("slow", ada.member, 1)]
    assert counted("click") == [("noir", ada.member, 1)]

    for query in ("SLOW", "slo", "Film a"):
        ada.get(f"{HOME}search/", {"q": query})
    assert counted("search") == [("slow", ada.member, 1)]


def test_a_seed_tags_place_is_counted_apart(site, guest, join, monkeypatch):
    Trial.objects.create(dataset=site.dataset, way="cloud", strategy="hybrid", seed=0)
    monkeypatch.setattr("experiment.community.clouds.cloud_places", lambda *_: ["9/11"])
    guest.get(tag_links(guest, A)["9/11"])
    join("ada").post(A, {"accept": "9/11"})

    activity.flush()
    apart = Activity.objects.filter(prompted=True).values_list("key", "kind")
    assert sorted(apart) == [("9/11", "click"), ("9/11", "view")]
    assert Application.objects.get().source == "prompted"


def test_a_mailed_link_survives_a_scanner_and_works_once(guest, mailbox):
    guest.post(f"{HOME}sign-in/?next={A}", {"email": "Ada@example.org"})
    link = re.search(r"http\S+", mailbox.mail_to("Ada@example.org").get_content())[0]
    for scan in (Client().get, Client().head):
        assert scan(link).status_code == 200
    assert not Member.objects.exists()

    assert guest.post(link).url == A
    assert "Signed in as ada@example.org" in guest.get(A).text
    assert Client().post(link).status_code == 410
    assert guest.get("/admin/").status_code == 302
    assert link[-32:] not in RedactingFormatter().format(logging.makeLogRecord({"msg": link}))


def test_a_link_expires(site, guest):
    link = sign_in_links.new_link(site, "ada@example.org")
    SignInLink.objects.update(expires_at=timezone.now())
    assert guest.post(link).status_code == 410


def test_mails_are_limited_alike_for_members_and_strangers(guest, join, mailbox):
    join("ada")
    answers = [
        [guest.post(f"{HOME}sign-in/", {"email": email}).status_code for _ in range(4)]
        for email in ("ada@example.org", "new@example.org")
    ]
    assert answers == [[302, 302, 302, 429]] * 2
    assert len(mailbox.received) == 6


def test_without_mail_the_page_says_so(guest):
    assert "cannot send mail" in guest.get(f"{HOME}sign-in/").text
    assert guest.post(f"{HOME}sign-in/", {"email": "a@example.org"}).status_code == 400


def test_signing_out_ends_every_session(join):
    phone, laptop = join("ada"), join("ada")
    phone.get(f"{HOME}sign-out/")
    assert "Signed in as" in laptop.get(HOME).text
    phone.post(f"{HOME}sign-out/")
    assert "Signed in as" not in laptop.get(HOME).text


def test_neither_a_researcher_nor_a_participant_is_thereby_a_member(study, admin_client):
    site = Site.objects.create(dataset=study.dataset, slug="s", title="S", enabled=True)
    person = study.participants.exclude(member="").first()
    page = admin_client.get("/site/s/").text
    assert "Signed in as" not in page
    assert "Simulated data" in page

    Client().post(sign_in_links.new_link(site, person.email))
    assert site.members.get().external_id.startswith("member-")


def test_a_moderator_hides_a_tag_and_blocks_a_member_and_can_undo_both(guest, join):
    mod, bob, desk = join("mod", moderator=True), join("bob"), f"{HOME}moderate/"
    bob.post(A, {"add": "spam"})
    noir = tag_links(guest, A)["Noir"]
    assert bob.post(desk, {"hide": "slow"}).status_code == 403
    assert bob.member in mod.get(desk).text

    mod.post(desk, {"hide": "Noir"})
    assert bob.post(A, {"add": "noir"}).status_code == 400
    mod.post(desk, {"block": bob.member})
    assert cloud(guest) == {"slow": 1}
    assert guest.get(noir).status_code == 404
    assert guest.get(f"{HOME}suggest/?q=no").json()["suggestions"] == []
    assert bob.post(A, {"add": "more"}).status_code == 403
    assert mod.post(desk, {"block": mod.member}).status_code == 400

    mod.post(desk, {"show": "noir"})
    mod.post(desk, {"unblock": bob.member})
    assert cloud(guest) == {"Noir": 2, "slow": 1, "spam": 1}


def test_writes_stop_at_the_limit_and_resume_later(join):
    ada = join("ada")
    ada.post(A, {"add": "one"})
    Allowance.objects.update(used=rates.WRITES.most - 1)
    assert [ada.post(A, {"add": tag}).status_code for tag in ("two", "three")] == [302, 429]
    assert join("bob").post(A, {"add": "one"}).status_code == 302

    Allowance.objects.update(renews_at=timezone.now() - timedelta(seconds=1))
    assert ada.post(A, {"add": "three"}).status_code == 302


def test_researchers_name_moderators_but_addresses_take_permission(site, admin_client, client):
    tab, ada = page_url(site.dataset, "site"), {"add": "", "email": "ada@example.org"}
    assert "has no member" in admin_client.post(tab, ada | {"imported_id": "nobody"}).text
    admin_client.post(tab, ada | {"imported_id": "u1", "moderator": "on"})
    assert site.members.get(external_id="u1").moderator
    assert "/welcome/" in admin_client.post(tab, {"link": "u1"}).text

    colleague = User.objects.create_user("colleague", is_staff=True)
    site.dataset.researchers.add(colleague)
    client.force_login(colleague)
    assert "ada@example.org" not in client.get(tab).text
    assert client.post(tab, {"link": "u1"}).status_code == 403
    client.post(tab, {"block": "u1"})
    assert site.members.get().blocked


def test_bulk_applications_skip_what_exists_and_go_back_by_origin(site):
    rows = [("u1", "a", "noir", None), ("u9", "a", "noir", None), ("u9", "a", "NOIR", None)]
    assert [tagging.apply_tags(site.pk, rows, "study", "study:3:1") for _ in range(2)] == [1, 0]
    tagging.apply_tags(site.pk, [("u9", "b", "noir", None)], "study", "study:30:1")

    assert tagging.take_back(site.pk, "study:3") == 1
    assert Application.objects.get().origin == "study:30:1"


def test_moderators_see_ids_only_of_the_sites_own_members(site, join):
    mod = join("mod", moderator=True)
    mod.post(A, {"add": "rainy"})
    tagging.apply_tags(site.pk, [("bob@corp.example", "a", "foggy", None)], "api")
    page = mod.get(f"{HOME}moderate/").text
    assert "foggy" in page
    assert "bob@corp.example" not in page
    assert f"<small>{mod.member}," in page


def test_thumbs_go_with_a_tags_last_application_on_the_item(join):
    ada, bob = join("ada", imported_id="u1"), join("bob")
    for person in (ada, bob):
        person.post(A, {"add": "rainy"})
    for key in ("noir", "slow", "rainy"):
        bob.post(A, {"up": key})
        ada.post(A, {"remove": key})
    assert set(Vote.objects.values_list("key", flat=True)) == {"noir", "rainy"}

    bob.post(A, {"remove": "rainy"})
    assert Vote.objects.get().key == "noir"


def test_a_missing_page_leads_back_into_the_site(guest):
    response = guest.get(f"{HOME}items/nothing/")
    assert response.status_code == 404
    assert f'href="{HOME}">Go to the home page' in response.text


def test_a_form_sent_without_its_cookie_says_what_to_do(site):
    response = Client(enforce_csrf_checks=True).post(f"{HOME}sign-in/", {"email": "a@example.org"})
    assert response.status_code == 403
    assert "allow cookies for this site" in response.text


def test_a_hash_is_never_shown_as_a_title(site, guest):
    hashed = "1c44300e3bd39e741446613c86121d72"
    site.dataset.items.create(external_id=hashed, title=hashed)
    site.dataset.items.create(external_id="1984", title="1984")
    page = guest.get(f"{HOME}items/{hashed}/").text
    assert "<h1>Untitled 1c44300e</h1>" in page
    assert f">{hashed}" not in page
    assert "<h1>1984</h1>" in guest.get(f"{HOME}items/1984/").text
