"""Search by fields and similar items, through the site's pages."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from experiment.catalogue import values
from experiment.community import activity, decisions, tagging
from experiment.community.membership import members
from experiment.community.models import Activity, Field, FieldSetup, HiddenTag, Member, Site
from experiment.community.searching import index
from seeding.gardening.proposals import Action, Change
from tests.corpora import corpus_of
from tests.fixtures import stored

IMPORTED = {
    "old": "lake sky sunset red",
    "dusk": "sundown",
    "cafe": "café street",
    "road": "street car",
    "van": "car",
}
LAKE = dict(zip(Field.values, ("Lake", "sky", "sunset", "red"), strict=True))
FIND = "/site/photos/search/fields/"
guest = Client(headers={"User-Agent": "Mozilla/5.0 (X11; Linux x86_64) Gecko Firefox/128.0"})


@pytest.fixture
def site(db):
    rows = [("u1", item, tag) for item, tags in IMPORTED.items() for tag in tags.split()]
    items = [*IMPORTED, "flowers", "sky", "bare"]
    dataset = stored(corpus_of(rows, {"lake": {"old": 1}}, items=items))
    FieldSetup.objects.create(dataset=dataset, enabled=True)
    return Site.objects.create(dataset=dataset, slug="photos", title="Photos", enabled=True)


@pytest.fixture
def ada(site):
    member = members.add_member(site, "ada@example.org", "u1", False)
    for item, tags in {"flowers": "lake red sunset sky", "sky": "lake sky sunset red"}.items():
        for field, tag in zip(Field.values, tags.split(), strict=True):
            tagging.add_tag(member, item, tag)
            tagging.move_tag(member, item, tag, field)
    return member


def cards(address, **asked):
    return re.findall(r'class="card" href="[^"]+/items/(\w+)/', guest.get(address, asked).text)


def similar(item):
    return cards(f"/site/photos/items/{item}/")


def counted(kind):
    activity.flush()
    return dict(Activity.objects.filter(kind=kind).values_list("key", "count"))


def test_the_right_field_beats_none_which_beats_another(ada):
    assert cards(FIND, **LAKE) == ["sky", "old", "flowers"]
    assert cards(FIND, secondary="red") == ["flowers", "old", "sky"]
    assert "Synonyms were not searched" in guest.get(FIND, LAKE).text


def test_a_synonym_counts_for_less_and_is_named(ada, wordnet):
    assert cards(FIND, action="sunset")[2:] == ["old", "dusk"]
    assert "also looked for <i>sundown</i>" in guest.get(FIND, LAKE).text
    assert cards(FIND, primary="automobile") == ["van", "road"]


def test_the_more_valuable_tag_breaks_a_tie(site, ada):
    for item, tag in (("flowers", "café"), ("sky", "street")):
        tagging.add_tag(ada, item, tag)
    asked = {"primary": "café", "secondary": "street"}
    assert cards(FIND, **asked)[2:] == ["flowers", "sky"]
    values.values_of(site.dataset.latest_corpus())
    assert cards(FIND, **asked)[2:] == ["sky", "flowers"]


def test_results_follow_additions_moves_removals_and_blocks(ada):
    assert cards(FIND, primary="boat") == similar("bare") == []
    for item in ("bare", "van"):
        tagging.add_tag(ada, item, "boat")
    assert cards(FIND, primary="boat") == ["bare", "van"]
    assert similar("bare") == ["van"]
    tagging.move_tag(ada, "van", "boat", "primary")
    assert cards(FIND, primary="boat") == ["van", "bare"]
    tagging.remove_tag(ada, "van", "boat")
    tagging.remove_tag(ada, "van", "car")
    assert cards(FIND, primary="boat", secondary="car") == ["bare", "road"]
    for blocked, found in ((True, []), (False, ["bare"])):
        Member.objects.update(blocked=blocked)
        assert cards(FIND, primary="boat") == found


def test_on_a_large_site_only_other_items_changes_lag(ada, monkeypatch):
    monkeypatch.setattr(index, "SMALL", 0)
    monkeypatch.setattr(index, "monotonic", lambda: 100)
    assert similar("dusk") == []
    tagging.add_tag(ada, "bare", "sundown")
    assert (similar("bare"), similar("dusk")) == (["dusk"], [])
    monkeypatch.setattr(index, "monotonic", lambda: 100 + index.LAG_SECONDS)
    assert similar("dusk") == ["bare"]


def test_hiding_weeding_and_merging_hold_at_once_until_undone(site, ada):
    assert similar("road") == ["van", "cafe"]
    HiddenTag.objects.create(dataset=site.dataset, key="car")
    assert (similar("road"), cards(FIND, primary="car")) == (["cafe"], [])
    changes = [
        Change(Action.MERGE, "sunset", "sundown"),
        Change(Action.WEED_TAG, "street"),
        Change(Action.WEED_ITEM, "flowers"),
    ]
    decisions.accept(site.dataset, changes)
    assert cards(FIND, action="sunset") == cards(FIND, action="sundown") == ["sky", "dusk", "old"]
    assert (similar("road"), similar("sky")) == ([], ["old", "dusk"])
    decisions.undo(site.dataset, changes)
    assert (similar("road"), similar("sky")) == (["cafe"], ["old", "flowers"])


def test_each_word_in_use_is_one_search_and_nothing_is_a_view(site, wordnet):
    asked = {"primary": "cafe", "secondary": "CAFÉ", "action": "sunset", "colour": "mauve"}
    kept = re.findall(r'name="counted" value="([^"]+)', guest.get(FIND, asked).text)
    guest.get(FIND, asked | {"page": 2})
    guest.get(FIND, asked | {"page": 1})
    guest.get(FIND, asked | {"colour": "red", "counted": kept})
    assert counted("search") == {"café": 1, "sunset": 1, "red": 1}
    assert similar("van") == ["road"]
    assert counted("view") == {"car": 1}


def test_the_page_needs_fields_and_takes_any_text(site):
    assert FIND in guest.get("/site/photos/").text
    assert "<b>&lt;i&gt;</b>" in guest.get(FIND, {"primary": "<i>"}).text
    assert guest.get(FIND, {"primary": "x" * 101}).status_code == 400
    assert cards(FIND, primary=" ") == cards(FIND, primary="car", page=99999) == []
    FieldSetup.objects.update(enabled=False)
    assert guest.get(FIND).status_code == 404
    assert FIND not in guest.get("/site/photos/").text
    assert similar("van") == ["road"]


def test_queries_do_not_grow_with_words_or_results(site, ada, wordnet):
    values.values_of(site.dataset.latest_corpus())
    guest.get(FIND, LAKE)
    for asked in (LAKE, {"primary": "café"}):
        with CaptureQueriesContext(connection) as queries:
            guest.get(FIND, asked)
        assert len(queries) == 13
