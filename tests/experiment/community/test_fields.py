"""Tagging in four fields, on the site and through the API."""

import csv
import html
import io
import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from experiment.api.keys import make_key
from experiment.community import decisions, history, tagging
from experiment.community.fields import report
from experiment.community.models import (
    Application,
    FieldSetup,
    HiddenTag,
    Member,
    Showing,
    Site,
    SuggestionSetup,
)
from experiment.community.suggestions import fitting, open_fits
from experiment.workbench.pages import page_url
from tests.corpora import corpus_of
from tests.experiment.community.test_suggestions import join, work
from tests.fixtures import stored
from tests.gardening import merge, weed

PHOTOS = {"a": "lake reeds blue swimming", "b": "barn hay red working", "c": "Jetty", "d": "barn"}
ROWS = [(u, i, tag) for u in ("u1", "u2") for i, tags in PHOTOS.items() for tag in tags.split()]
ROWS += [("u3", "a", "my secret")]
A, C = (f"/site/photos/items/{item}/" for item in "ac")


@pytest.fixture
def photos(db, monkeypatch):
    monkeypatch.setattr(open_fits, "PATIENCE", 60)
    dataset = stored(corpus_of(ROWS, {"lake": {"a": 1}}))
    Site.objects.create(dataset=dataset, slug="photos", title="Photos", enabled=True)
    FieldSetup.objects.create(dataset=dataset, enabled=True)
    open_fits.close(dataset.pk)
    yield dataset
    open_fits.close(dataset.pk)


@pytest.fixture
def ann(photos):
    fitting.fit(photos)
    return join("ann")


@pytest.fixture
def api(photos):
    maker = User.objects.create_superuser("maker")
    token = make_key(photos, maker, "site", ["applications", "suggestions"])
    client = Client(headers={"Authorization": f"Bearer {token}"})
    return lambda path, **body: client.post(f"/api/v1/{path}", body, "application/json")


def offered(page, field):
    found = re.findall(rf'name="{field}-ticked" value="([^"]+)">', page.text)
    return [html.unescape(tag) for tag in found]


def placed():
    return dict(Application.objects.values_list("key", "field"))


def save(client, address=C, **fields):
    return client.post(address, {"fields": "", **fields})


def test_a_member_tags_moves_and_removes(ann):
    for _ in range(2):
        save(ann, primary="Lake, pier", secondary="sky,lake", **{"colour-ticked": "red"})
    assert placed() == {"lake": "primary", "pier": "primary", "sky": "secondary", "red": "colour"}

    ann.post(C, {"move": "secondary:pier"})
    ann.post(C, {"remove": "sky"})
    join("bob").post(C, {"move": "action:lake"})
    assert ann.post(C, {"move": "mood:lake"}).status_code == 400
    assert placed() == {"lake": "primary", "pier": "secondary", "red": "colour"}
    assert re.search(r"<dt>Secondary object</dt><dd>[^\n]*>pier ", Client().get(C).text)


def test_a_refused_form_saves_nothing_and_keeps_what_was_entered(ann, photos):
    HiddenTag.objects.create(dataset=photos, key="rude")
    page = save(ann, primary="<lake>", action="rude", **{"colour-ticked": "red"})

    assert page.status_code == 400
    assert not placed()
    assert 'value="&lt;lake&gt;"' in page.text
    assert 'value="red" checked' in page.text


@pytest.mark.parametrize("merging", ["vote", "sum"])
@pytest.mark.parametrize(
    ("typed", "colour", "other"), [("lake", "blue", "reeds"), ("barn", "red", "hay")]
)
def test_suggestions_follow_the_other_fields(ann, merging, typed, colour, other):
    FieldSetup.objects.update(merging=merging)
    for address in (C, "/site/photos/offers/c/"):
        page = ann.post(address, {"refresh": "", "primary": typed})
        assert offered(page, "colour")[0] == colour
        assert offered(page, "secondary")[:2] == ["Jetty", other]
        assert typed not in offered(page, "primary")
        assert "my secret" not in page.text
    assert not placed()


def test_members_teach_a_field_at_once_and_in_the_next_fit(ann, photos):
    for name in ("bob", "cat"):
        assert "gliding" not in offered(ann.get(C), "action")
        save(join(name), A, action="gliding")
    assert "gliding" in offered(ann.get(C), "action")
    fitting.fit(photos)
    open_fits.close(photos.pk)
    page = ann.get(C)
    assert offered(page, "action")[0] == "gliding"
    assert "gliding" not in offered(page, "primary") + offered(page, "colour")


def test_before_any_fit_there_are_starters(photos):
    FieldSetup.objects.update(starters={"action": ["rowing"]})
    page = join("ann").get(C)
    assert offered(page, "action") == ["rowing"]
    assert offered(page, "colour")[:2] == ["blue", "green"]
    assert set(offered(page, "primary")) & set(offered(page, "secondary")) == {"Jetty"}

    SuggestionSetup.objects.update(enabled=False)
    assert not offered(join("bob").get(C), "colour")


def test_only_suggested_tags_pass_by_any_way(ann, api):
    FieldSetup.objects.update(only_suggested=True)
    ann.get(C)
    for posted in (
        {"fields": "", "action-ticked": "x"},
        *({n: "x"} for n in ("add", "accept", "suggested")),
    ):
        assert ann.post(C, posted).status_code == 400
    one = {"member": "m", "item": "c", "tag": "blue", "field": "colour"}
    assert api("applications", batch="1", applications=[one]).status_code == 422
    assert not placed()

    save(ann, **{"colour-ticked": "red"})
    assert "blue" in api("suggestions", member="m", item="c", field="colour").json()["tags"]
    api("applications", batch="1", applications=[one])
    assert placed() == {"red": "colour", "blue": "colour"}


def test_no_way_of_adding_passes_75_tags(photos, api):
    join("ann")
    Member.objects.update(external_id="u1")  # who has one imported tag on this item
    rows = [("u1", "c", f"t{n}", None) for n in range(80)]
    assert tagging.apply_tags(photos.pk, rows, "study") == 74
    member = Member.objects.get()
    one = {"member": "u1", "item": "c", "tag": "more"}
    assert (
        "applications[0]: A member may give an item 75"
        in api("applications", batch="1", applications=[one]).text
    )
    with pytest.raises(tagging.InputError, match="75"):
        tagging.add_tag(member, "c", "more")

    tagging.add_tag(member, "c", "t0", field="action")
    tagging.remove_tag(member, "c", "jetty")
    tagging.add_tag(member, "c", "more")
    with pytest.raises(tagging.InputError, match="75"):
        tagging.add_tag(member, "c", "jetty")


def test_merged_spellings_take_one_of_the_75_places(photos):
    join("ann")
    member = Member.objects.get()
    tagging.apply_tags(
        photos.pk, [(member.external_id, "c", f"t{n}", None) for n in range(75)], "api"
    )
    decisions.accept(photos, [merge("t1", "t0")])

    tagging.add_tag(member, "c", "more")
    with pytest.raises(tagging.InputError, match="75"):
        tagging.add_tag(member, "c", "too many")


def test_an_imported_tag_takes_a_field_and_stays_one_application(photos, api):
    before = history.applications_frame(photos)
    one = {"member": "u1", "item": "c", "tag": "jetty"}
    for batch, field in enumerate(("primary", "secondary")):
        sent = api("applications", batch=batch, applications=[one | {"field": field}])
        assert sent.json()["counted"] == 0

    after = history.applications_frame(photos)
    assert after.drop(columns="field").equals(before.drop(columns="field"))
    assert after.query("field != ''")[["tag", "field"]].to_numpy().tolist() == [
        ["Jetty", "secondary"]
    ]
    assert "×2" in Client().get(C).text  # noqa: RUF001
    api("applications/removals", batch="r", applications=[one])
    assert len(history.applications_frame(photos)) == len(before) - 1


def test_fields_follow_merging_and_weeding(ann, photos):
    save(ann, primary="pond, junk")
    decisions.accept(photos, [merge("pond", "lake"), weed("junk"), weed("blue")])
    page = ann.get(C)
    assert re.search(r"<dt>Primary object</dt><dd>[^\n]*>lake ", page.text)
    assert not re.search('pond|junk|"blue"|No field', page.text)

    ann.post(C, {"move": "secondary:lake"})
    assert [use["applications"] for use in report.uses(photos, FieldSetup())] == [0, 1, 0, 0]


def test_installing_wordnet_renews_the_fit(ann, photos, request):
    before = SuggestionSetup.objects.get().fit_id
    request.getfixturevalue("wordnet")
    ann.get(A)
    work()
    assert SuggestionSetup.objects.get().fit_id != before


def test_the_api_suggests_for_a_field(ann, api):
    asked = {"member": "m", "item": "c", "field": "colour", "typed": ["barn"]}
    answer = api("suggestions", **asked).json()
    assert (answer["tags"][0], answer["method"]) == ("red", "fields-vote")
    assert set(Showing.objects.values_list("field", "channel")) == {("colour", "api")}
    assert api("suggestions", **asked, prefix="b").json()["tags"][0] == "blue"
    FieldSetup.objects.update(enabled=False)
    assert "Switch them on" in api("suggestions", **asked).json()["detail"]


def test_acceptance_is_counted_in_the_field_where_it_happened(ann, photos):
    ann.get(C)
    save(ann, colour="red", **{"secondary-ticked": "Jetty"})
    uses = report.uses(photos, FieldSetup.objects.get())
    assert [(use["arms"][0]["shown"], use["arms"][0]["accepted"]) for use in uses] == [
        (6, 0), (6, 1), (6, 0), (6, 0)
    ]  # fmt: skip
    assert Showing.objects.get(outcome="typed").key == "red"


def test_a_researcher_names_the_fields_and_downloads_them(ann, photos, admin_client):
    save(ann, colour="=dusk")
    address = page_url(photos, "fields")
    assert "Install WordNet" in admin_client.get(address).text
    posted = {"enabled": "on", "merging": "sum", "colour_starters": "studio, street"}
    for field, name in zip(FieldSetup().labels, ("Who", "What", "Doing", "Who"), strict=True):
        posted |= {f"{field}_names": name, f"{field}_kinds": "any"}
    assert "different name" in admin_client.post(address, posted).text
    admin_client.post(address, posted | {"colour_names": "Background"})
    work()

    assert ">Background</label>" in ann.get(C).text
    text = admin_client.get(page_url(photos, "fields_csv")).content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["tag"], row["field"], row["field_name"]) == ("'=dusk", "colour", "Background")


def test_queries_do_not_grow_with_an_items_tags(ann):
    def queries(tags):
        save(ann, primary=",".join(f"p{n}" for n in range(tags)), action=f"a{tags}")
        ann.get(C)
        with CaptureQueriesContext(connection) as made:
            ann.get(C)
        return len(made)

    assert queries(1) == queries(20)
