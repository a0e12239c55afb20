import csv
import io

import pytest
from django.contrib.auth.models import Permission, User

from analytics.garden.reviewing import Review
from experiment.community.decisions import decided
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.corpus import Corpus, describe_items
from seeding.gardening.proposals import Action, Change
from tests.corpora import folksonomy_of
from tests.fixtures import stored
from tests.jobs import run_due

USES = {"sci-fi": 9, "sci fi": 4, "scifi": 2, "film noir": 8, "film-noir": 3, "=<b>x": 1}


def merge(tag, into):
    return Change(Action.MERGE, tag, into)


def weed(tag):
    return Change(Action.WEED_TAG, tag)


@pytest.fixture
def films(db, settings):
    settings.TAGSEED_ENCODER = "off"
    rows = [(f"{tag}{n}", f"i{n % 3}", tag) for tag, uses in USES.items() for n in range(uses)]
    folksonomy = folksonomy_of(rows)
    titles = describe_items(folksonomy).assign(title=lambda items: "<i>Film " + items.index)
    return stored(Corpus(folksonomy, titles))


@pytest.fixture
def url(admin_client, films):
    url = page_url(films, "garden") + "?kind=variant"
    assert "worked out once" in admin_client.get(url).text
    run_due()
    return url


def queue(client, url):
    return {row["subject"]: row for row in client.get(url).context["page"]}


@pytest.mark.parametrize(
    ("decision", "accepted", "proposal", "still_open"),
    [
        (merge("a", "b"), True, merge("a", "c"), False),
        (merge("a", "b"), True, merge("b", "a"), False),
        (merge("a", "b"), True, weed("a"), False),
        (merge("a", "b"), True, weed("b"), False),
        (merge("a", "b"), True, merge("b", "c"), True),
        (merge("a", "b"), True, merge("c", "a"), True),
        (weed("a"), True, merge("c", "a"), False),
        (weed("a"), True, Change(Action.WEED_ITEM, "a"), True),
        (merge("a", "b"), False, merge("b", "a"), False),
        (merge("a", "b"), False, merge("a", "c"), True),
        (weed("a"), False, weed("a"), False),
    ],
)
def test_what_a_decision_makes_moot(decision, accepted, proposal, still_open):
    assert Review({decision: accepted}).is_open(proposal) == still_open


def test_a_rejected_merge_follows_its_tag():
    review = Review({merge("a", "b"): False, merge("b", "c"): True})
    assert not review.is_open(merge("a", "c"))


def test_the_queue_explains_itself_and_matches_the_command(admin_client, url, command):
    page = admin_client.get(url)
    assert "need WordNet" in page.text
    assert "text encoder was off" in page.text
    assert "&lt;i&gt;Film i0" in page.text
    assert "<i>" not in page.text
    listed = command("garden", "films", "--kind", "variant", "--json")
    assert listed["proposals"] == list(page.context["page"])
    assert listed["counts"] == {"variant": 3}
    assert "merge into sci-fi" in command("garden", "films")
    assert set(queue(admin_client, url + "&q=NOIR")) == {"film-noir"}


def test_honest_suspects_do_not_stand_out_and_cannot_be_ticked_at_once(admin_client, url):
    page = admin_client.get(url.replace("variant", "suspect"))
    assert "No suspect stands out" in page.text
    assert 'name="chosen"' in page.text
    assert 'name="all"' not in page.text


def test_deciding_never_waits_and_undoing_restores(admin_client, films, url):
    rows = queue(admin_client, url)
    admin_client.post(url, {"reject": "", "chosen": rows["film-noir"]["id"]})
    for _ in range(2):
        admin_client.post(url, {"accept": "", "chosen": rows["sci fi"]["id"]})
        run_due()
        assert set(queue(admin_client, url)) == {"scifi"}
    assert Job.objects.filter(function__endswith="find_proposals").count() == 1
    effect = admin_client.get(url).context["effect"]
    assert (effect["before"]["tags"], effect["after"]["tags"]) == (6, 5)
    assert effect["gain"] == pytest.approx(rows["sci fi"]["gain"])

    admin_client.post(url, {"again": ""})
    run_due()
    assert set(queue(admin_client, url)) == {"scifi"}
    decisions = page_url(films, "decisions")
    latest = admin_client.get(decisions).context["rows"][0]["decision"]
    admin_client.post(decisions, {"decision": latest.pk})
    run_due()
    assert set(queue(admin_client, url)) == {"scifi", "sci fi"}
    assert admin_client.get(url).context["effect"]["gain"] == 0


def test_a_whole_page_is_accepted_listed_and_undone(admin_client, films, url):
    rows = queue(admin_client, url)
    shown = [row["id"] for row in rows.values()]
    reverse = rows["film-noir"]["id"]
    page = admin_client.post(url, {"all": "on", "shown": shown, "reverse": reverse}, follow=True)
    assert "See the Network report" not in page.text  # it would show the old snapshot
    assert set(decided(films)) == {
        merge("sci fi", "sci-fi"),
        merge("scifi", "sci-fi"),
        merge("film noir", "film-noir"),
    }
    decisions = page_url(films, "decisions")
    text = admin_client.get(decisions + "?download").content.decode("utf-8-sig")
    table = {row["subject"]: row["applications"] for row in csv.DictReader(io.StringIO(text))}
    assert table == {"sci fi": "4", "scifi": "2", "film noir": ""}
    batch = admin_client.get(decisions).context["rows"][0]["batch"]
    assert "Undid 3" in admin_client.post(decisions, {"batch": batch.id}, follow=True).text
    assert queue(admin_client, url) == rows


def test_reversing_one_of_a_group_gathers_the_rest_under_it(admin_client, url):
    admin_client.post(url, {"reverse": queue(admin_client, url)["scifi"]["id"]})
    assert queue(admin_client, url)["sci fi"]["ends_as"] == "scifi"


@pytest.mark.parametrize(
    ("posted", "outcome"),
    [
        ({"tags": " SciFi\r\n\r\nsci-fi", "into": "Sci-Fi"}, [merge("scifi", "sci-fi")]),
        ({"tags": "scifi", "into": "space"}, [merge("scifi", "space")]),
        ({"tags": "=<b>x", "weed": ""}, [weed("=<b>x")]),
        ({"tags": "scifi, sci fi", "weed": ""}, "Nobody has applied"),
        ({"tags": "scifi", "into": "sci-fi", "weed": ""}, "leave “Merge into” empty"),
        ({"tags": "scifi"}, "Name the tag to keep"),
        ({"tags": "scifi", "into": "SCIFI"}, "into itself"),
    ],
)
def test_a_change_of_ones_own(admin_client, films, posted, outcome):
    page = admin_client.post(page_url(films, "own_change"), posted, follow=True)
    assert "<b>" not in page.text
    if isinstance(outcome, str):
        assert outcome in page.text
        assert not decided(films)
    else:
        assert list(decided(films)) == outcome


def test_a_viewer_reads_but_cannot_decide(client, films, url, settings):
    # The usual backend lets every researcher change what is shared with them.
    settings.AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
    viewer = User.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename="view_dataset"))
    client.force_login(viewer)
    assert client.get(url).status_code == 404
    films.researchers.add(viewer)
    posted = {"chosen": queue(client, url)["scifi"]["id"], "tags": "scifi", "weed": ""}
    assert 'name="accept"' not in client.get(url).text
    for name in ("garden", "own_change", "decisions"):
        assert client.post(page_url(films, name), posted).status_code == 403
    assert not decided(films)
