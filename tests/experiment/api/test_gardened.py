from experiment.community.decisions import accept
from experiment.studies import lifecycle, publishing
from tests.gardening import merge, weed, weed_item
from tests.jobs import publish
from tests.trials import work
from tests.volunteer import Tab


def test_seed_tags_follow_decisions_before_and_after_the_freeze(site, dataset):
    def ask():
        given = site.get("seed-tags", strategy="potential").json()
        offers = {one["tag"]: [offer["item"] for offer in one["items"]] for one in given["tags"]}
        return offers, [one["kind"] for one in given["provenance"]]

    offers, _ = ask()
    weeded, merged, kept, *_ = offers
    spam, applied, *_ = offers[kept]
    accept(dataset, [weed(weeded), merge(merged, kept), weed_item(spam)])
    rows = [{"member": "ada", "item": applied, "tag": merged}]
    assert site.post("applications", {"batch": "1", "applications": rows}).status_code == 200

    for frozen in (False, True):
        offers, kinds = ask()
        assert not {weeded, merged} & offers.keys()
        assert not {spam, applied} & set(offers[kept])
        assert ("gardened" in kinds) == frozen
        work()


def test_published_applications_follow_decisions(site, dataset, maker, make_study):
    study = make_study(1, ["hybrid"], tags_per_participant=3)
    study.share_with([maker])
    Tab(study.participants.get().link).answer_pages()
    lifecycle.close_study(study)
    publish(study)
    merged, kept, weeded = publishing.preview(study).items
    accept(dataset, [weed(weeded), merge(merged, kept)])
    given = site.get(f"studies/{study.pk}/applications").json()
    assert {one["tag"] for one in given["applications"]} == {kept}
