"""What weeding and merging do to seeding, before any freeze has run."""

import pytest
from django.utils import timezone

from analytics.lasting.measuring import measure
from experiment.community.browsing import Shelf
from experiment.community.decisions import accept
from experiment.community.models import HiddenTag, Site
from experiment.community.trials import offers
from experiment.studies import lifecycle, pages, publishing
from experiment.studies.models import SeedSet
from experiment.studies.seed_sets import choose_seed_sets
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import silent
from tests.gardening import merge, weed, weed_item
from tests.jobs import publish
from tests.trials import begin, work
from tests.volunteer import Tab


def picks(study):
    return [pick[0] for pick in SeedSet.objects.get(condition__study=study).picks]


def test_the_command_leaves_out_what_is_gone(dataset, command):
    def ranked():
        return command("seed_tags", "films", "--strategy=potential", "--json")

    first, second, third, fourth, *_ = ranked()["tags"]
    item = fourth["items"][0]
    accept(dataset, [weed(first["tag"]), merge(second["tag"], third["tag"]), weed_item(item)])
    after = ranked()
    assert not {first["tag"], second["tag"]} & {one["tag"] for one in after["tags"]}
    assert not any(item in one["items"] for one in after["tags"])
    assert any("merged 1 tag" in note for note in after["notes"])


def test_a_second_study_does_not_offer_what_the_first_published(make_study):
    first = make_study(1, ["potential"])
    applied = Tab(first.participants.get().link).finish()
    lifecycle.close_study(first)
    publish(first)

    second = make_study(1, ["potential"], name="second")

    offered = {(one.tag, item) for one in second.seed_tags.all() for item in one.items}
    assert applied
    assert offered.isdisjoint(applied)


def test_a_draft_must_choose_again(make_study, dataset, admin_client):
    study = make_study(1, ["hybrid"], opened=False)
    gone, kept, *_ = picks(study)
    accept(dataset, [merge(gone, kept)])
    assert "Choose seed sets again" in admin_client.get(page_url(study)).text
    with pytest.raises(InputError, match="Choose them again"):
        lifecycle.open_study(study)

    admin_client.post(page_url(study), {"choose": ""})
    work()
    study.refresh_from_db()
    assert gone not in picks(study)
    page = admin_client.get(page_url(study)).text
    assert "Choose seed sets again" not in page
    assert "Gardened vocabulary" in page
    assert ("vocabulary", "gardened") in {(one["of"], one["kind"]) for one in study.provenance}
    lifecycle.open_study(study)


def test_an_open_study_keeps_its_seed_sets_but_warns(make_study, dataset, admin_client):
    study = make_study(1, ["hybrid"])
    before, corpus = picks(study), study.corpus
    accept(dataset, [weed(before[0])])
    work()
    choose_seed_sets(study)
    study.refresh_from_db()
    assert (picks(study), study.corpus) == (before, corpus)
    assert f"Weeded or hidden: “{before[0]}”." in admin_client.get(page_url(study)).text

    item = next(one for one in dataset.items.all() if len({*one.tags} - {before[0]}) == 4)
    accept(dataset, [weed(item.tags[0])])
    HiddenTag.objects.create(dataset=dataset, key=item.tags[1].casefold())
    page = pages.tiles_page(study, "any", [item.external_id], 1, 1).text
    assert [f"<span>{tag}</span>" in page for tag in item.tags] == [False, False, True, True]


def test_publishing_and_the_lasting_effect_follow(make_study, dataset):
    study = make_study(1, ["hybrid"], tags_per_participant=3)
    Tab(study.participants.get().link).answer_pages()
    lifecycle.close_study(study)
    chosen = publishing.preview(study).items
    gone, kept, weeded = chosen
    accept(dataset, [merge(gone, kept), weed(weeded)])

    items = chosen[gone] | chosen[kept]
    assert publishing.preview(study).applications == {kept: len(items)}
    publish(study)
    assert items <= set(Shelf(dataset).items_with(kept.casefold())[0])
    assert measure(study, timezone.now().date(), silent)["tags"]["seeded"] == 1


def test_a_running_trial_stops_offering_what_is_gone(dataset):
    site = Site.objects.create(dataset=dataset, slug="films", title="Films", enabled=True)
    tag = begin(site, "week").tags.get(seeded=True)
    item = offers.tiles_for(tag, "ada")[0]
    accept(dataset, [weed_item(item)])
    assert item not in offers.tiles_for(tag, "ada")
    assert not offers.on_item(dataset.pk, "week", item).exists()

    assert offers.tag_of_week(dataset.pk, timezone.now()) == tag
    HiddenTag.objects.create(dataset=dataset, key=tag.key)
    assert offers.tag_of_week(dataset.pk, timezone.now()) is None
    assert not offers.showable_pairs(dataset.pk, "week").exists()
