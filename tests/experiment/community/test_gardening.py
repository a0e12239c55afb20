"""Decisions to weed and merge, and what they do to the site and to snapshots."""

import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from numpy.random import default_rng

from experiment.catalogue import genomes, judged, store
from experiment.community import activity, decisions, freezing, history, tagging
from experiment.community.browsing import Shelf
from experiment.community.models import Application, Decision, HiddenTag, Site, Vote
from experiment.community.trials import control
from experiment.jobs import queue
from seeding.errors import InputError
from seeding.gardening.proposals import Kind, Proposal
from seeding.judgements import judgements_of
from seeding.protocol import Protocol
from tests.corpora import corpus_of, random_corpus
from tests.fixtures import stored
from tests.gardening import merge, weed, weed_item
from tests.trials import signed_in, work

ROWS = [
    *[("u1", "a", "Sci-Fi"), ("u1", "a", "sci fi"), ("u2", "a", "sci fi"), ("u2", "b", "sci fi")],
    *[("u1", "a", "mine"), ("u1", "b", "noir"), ("u3", "spam", "noir"), ("u3", "spam", "pills")],
]
ALL = [merge("sci fi", "sci-fi"), weed("mine"), weed_item("spam")]
HOME, A = "/site/films/", "/site/films/items/a/"


@pytest.fixture
def site(db):
    usage = {"Sci-Fi": (10, 1, 0, 0, 0), "sci fi": (5, 2, 0, 0, 0)}
    corpus = corpus_of(ROWS, {"sci fi": {"a": 1, "b": 0.9, "spam": 0.9}}, usage=usage)
    return Site.objects.create(dataset=stored(corpus), slug="films", title="Films", enabled=True)


@pytest.fixture
def films(site):
    return site.dataset


def cloud(client, page=A):
    return {one.tag.text: one.tag.count for one in client.get(page).context["cloud"]}


def own(client):
    return [tag.text for tag in client.get(A).context["own"]]


@pytest.mark.parametrize("change", [merge("Sci Fi", "sci-fi"), weed("noir")])
def test_a_running_trial_keeps_its_tags_and_controls(films, change):
    trial = films.trials.create(way="week", strategy="potential", seed=1)
    for key, seeded in ("sci fi", True), ("noir", False):
        trial.tags.create(tag=key, key=key, place=0, seeded=seeded, ideal=1, ideal_current=0)
    with pytest.raises(InputError, match="trial “Tag of the week, Potential” uses"):
        decisions.accept(films, [weed("mine"), change])
    assert not decisions.decided(films)
    assert decisions.accept(films, [weed_item("noir")])
    control.stop(trial)
    assert decisions.accept(films, [change])


def test_a_merge_cannot_end_in_a_hidden_tag(films):
    decisions.accept(films, [merge("sci fi", "sci-fi")])
    HiddenTag.objects.create(dataset=films, key="sci-fi")
    for into in ("sci-fi", "sci fi"):
        with pytest.raises(InputError, match="has hidden “sci-fi”"):
            decisions.accept(films, [merge("noir", into)])


def test_decisions_are_kept_once_and_undone_by_the_batch(films):
    ada = User.objects.create_user("ada")
    proposal = Proposal(Kind.VARIANT, merge(" Sci  Fi", "SCI-FI"), 1, "A hyphen.", 3, (), 0)
    for _ in range(2):
        decisions.reject(films, [weed("noir"), weed("mine")], ada)
    for _ in range(2):
        decisions.accept(films, [proposal, weed("mine")], ada)

    accepted, rejected = decisions.batches(films)
    assert [(one.change, one.kind, one.reason, one.owner) for one in accepted.decisions] == [
        (ALL[0], "variant", "A hyphen.", ada),
        (ALL[1], "", "", ada),
    ]
    assert not rejected.accepted
    assert [decisions.undo(films, accepted.id) for _ in range(2)] == [2, 0]
    assert decisions.decided(films) == {weed("noir"): False}


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (merge("c", "a"), "circle"),
        (merge("a", "z"), "only once"),
        (weed("a"), "only once"),
        (merge("z", "gone"), "is weeded"),
        (merge("z", "Z"), "itself"),
        (weed(" "), "Name each"),
        (weed("x" * 1001), "Name each"),
    ],
)
def test_a_conflict_is_refused_and_changes_nothing(films, change, why):
    decisions.accept(films, [merge("a", "b"), merge("b", "c"), weed("gone")])
    with pytest.raises(InputError, match=why):
        decisions.accept(films, [weed("innocent"), change])
    assert Decision.objects.count() == 3


def test_the_database_gives_a_tag_one_fate(films):
    (first,) = decisions.accept(films, [merge("a", "b")])
    shared = {"dataset": films, "accepted": True, "batch": first.batch}
    for change in (weed("a"), merge("c", "c"), merge("c", "")):
        with pytest.raises(IntegrityError), transaction.atomic():
            Decision.objects.create(**vars(change), **shared)


def test_the_site_follows_at_once_and_goes_back(films, client):
    before = cloud(client), cloud(client, HOME)
    decisions.accept(films, ALL)

    assert cloud(client) == {"Sci-Fi": 2}
    assert cloud(client, HOME) == {"Sci-Fi": 3, "noir": 1}
    assert [i.external_id for i in client.get(HOME + "items/").context["items"]] == ["a", "b"]
    moved = client.get(HOME + "tag/", {"tag": "Sci Fi"}, follow=True)
    assert moved.redirect_chain == [(HOME + "tag/?tag=Sci-Fi", 302)]
    assert [count for _, count in moved.context["rows"]] == [2, 1]
    found = client.get(HOME + "search/", {"q": "sci fi"}).context["tags"]
    assert [tag.text for tag in found] == ["Sci-Fi"]
    assert client.get(HOME + "suggest/", {"q": "i"}).json()["suggestions"] == ["Sci-Fi", "noir"]
    for page in ("tag/?tag=mine", "tag/?tag=pills", "items/spam/"):
        assert client.get(HOME + page).status_code == 404

    decisions.undo(films, ALL)
    assert (cloud(client), cloud(client, HOME)) == before


def test_members_type_and_remove_merged_tags(site, films):
    u1, ada = signed_in(site, "u1"), signed_in(site)
    decisions.accept(films, ALL)
    for typed in ("sci fi", "sci-fi"):
        ada.post(A, {"add": typed})
    assert (own(ada), own(u1), cloud(ada)) == (["Sci-Fi"], ["Sci-Fi"], {"Sci-Fi": 3})
    assert "no longer used" in ada.post(A, {"add": "Mine"}).text

    for member in (ada, u1):
        member.post(A, {"remove": "Sci-Fi"})
    assert (own(ada), own(u1), cloud(ada)) == ([], [], {"Sci-Fi": 1})


def test_a_members_thumbs_on_merged_tags_count_once(site, films):
    u1, ada = signed_in(site, "u1"), signed_in(site)
    u1.post(A, {"up": "sci-fi"})
    u1.post(A, {"down": "sci fi"})
    ada.post(A, {"up": "sci-fi"})
    decisions.accept(films, ALL)
    u1.post(A, {"remove": "sci-fi"})  # u2's “sci fi” stays, and so must the thumbs

    (tag,) = u1.get(A).context["cloud"]
    assert (tag.ups, tag.downs, tag.own_thumb) == (1, 1, -1)
    counts = history.activity_frame(films, by=("key", "kind")).to_numpy().tolist()
    assert counts == [["sci-fi", "down", 1], ["sci-fi", "up", 1]]
    u1.post(A, {"unvote": "sci-fi"})
    assert Vote.objects.get().member == "ada"


def test_hiding_a_kept_tag_hides_those_merged_into_it(site, films, client):
    moderator = signed_in(site, moderator=True)
    decisions.accept(films, ALL)
    moderator.post(HOME + "moderate/", {"hide": "sci-fi"})
    assert cloud(client) == {}
    assert moderator.get(HOME + "moderate/").context["hidden"] == ["sci-fi"]


def test_decisions_cost_pages_no_query(films):
    def queries():
        pages = [HOME + page for page in ("", "items/a/", "tag/?tag=sci-fi", "search/?q=sci-fi")]
        for _ in range(2):
            with CaptureQueriesContext(connection) as made:
                assert {Client().get(page).status_code for page in pages} == {200}
        return len(made)

    before = queries()
    decisions.accept(films, [*ALL, *(merge(f"t{n}", "sci-fi") for n in range(50))])
    assert queries() == before


def test_quick_decisions_end_in_one_right_snapshot_and_undo_restores_it(films):
    tagging.apply_tags(films.pk, [("ada", "b", "SCI FI", None)], "site")
    activity.add(films.pk, {(films.imported_at.date(), "sci fi", "view", "", False): 100})
    earlier, imported = freezing.freeze(films).digest, films.imported_corpus().digest
    for change in [*ALL, weed("noir")]:
        decisions.accept(films, [change])
    decisions.undo(films, [weed("noir")])
    assert queue.due().count() == 1
    work()

    corpus = store.open_corpus(latest := films.latest_corpus())
    assert corpus.folksonomy.tags == ["noir", "Sci-Fi"]
    assert corpus.folksonomy.tag_applications.tolist() == [1, 4]
    assert (corpus.usage.views.tolist(), corpus.usage.clicks.tolist()) == ([0, 115], [0, 3])
    genome = genomes.open_candidates(latest, genomes.imported_genome(latest), Protocol()).genome
    assert (genome.tags, genome.items) == (["Sci-Fi"], ["a", "b"])
    said = [("a", "sci fi", 5, 1), ("a", "mine", 5, 1), ("spam", "noir", 5, 1)]
    judged.add_judgements(films, judgements_of(said), "said")
    assert judged.training_judgements(latest)["tag"].tolist() == ["Sci-Fi"]
    (caveat,) = latest.summary["provenance"]
    assert "merged 1 tag into others, and weeded 1 tag and 1 item" in caveat["note"]

    decisions.undo(films, ALL)
    work()
    assert (films.latest_corpus().digest, films.imported_corpus().digest) == (earlier, imported)
    assert Application.objects.get().tag == "SCI FI"


@pytest.mark.parametrize("seed", range(3))
def test_the_site_the_history_and_the_snapshot_agree(db, seed):
    rng, dataset = default_rng(seed), stored(random_corpus(seed, 10, 6, 4, 120))

    def live_a_little():
        draws = rng.integers([4, 6, 12], size=(60, 3))
        rows = [(f"u{m}", f"i{i:02}", f"t{t:02}") for m, i, t in draws]
        tagging.apply_tags(dataset.pk, [(*row, None) for row in rows[:35]], "api")
        tagging.remove_tags(dataset.pk, rows[30:], Application.objects.all())

    live_a_little()
    pairs = [(0, 1), (1, 2), (3, 11), (4, 5), (6, 7), (10, 7)]
    merges = [merge(f"t{a:02}", f"t{b:02}") for a, b in pairs]
    decisions.accept(dataset, [*merges, weed("t05"), weed_item("i02")])
    HiddenTag.objects.create(dataset=dataset, key="t06")
    live_a_little()

    frozen, shelf = store.open_corpus(freezing.freeze(dataset)).folksonomy, Shelf(dataset)
    expected = frozen.to_frame().value_counts(["item", "tag"]).to_dict()
    assert history.applications_frame(dataset).value_counts(["item", "tag"]).to_dict() == expected
    assert {(i, key): n for i in frozen.items for key, n in shelf.tags_on(i).items()} == expected
    assert dict(shelf.tags()) == dict(zip(frozen.keys, frozen.tag_applications, strict=True))
    assert set(frozen.keys) <= {"t02", "t07", "t08", "t09", "t11"}


def test_suggestions_follow_before_any_refit(site, films):
    tagging.apply_tags(films.pk, [("u2", "a", "mine", None), ("u3", "a", "sci-fi", None)], "site")
    ada = signed_in(site)
    ada.get(A)
    work()

    def suggested():
        return {tag.key for tag in ada.get(A).context["suggested"]}

    assert {"sci fi", "sci-fi", "mine"} <= suggested()
    decisions.accept(films, ALL)
    assert suggested() & {"sci fi", "sci-fi", "mine"} == {"sci-fi"}
