from django.urls import reverse

from analytics.export.manifest import facts_of
from experiment.catalogue.importing import import_dataset
from experiment.community.models import Site
from experiment.workbench.pages import page_url
from seeding.readers.layouts.movielens import MOVIELENS
from seeding.readers.layouts.plain import TAGMAPS
from seeding.readers.layouts.stack_exchange import STACK_EXCHANGE
from tests.volunteer import Tab


def test_a_releases_terms_are_on_its_page_and_in_exports(admin_client, study):
    def shown():
        notes = " ".join(facts_of(study, identifying=False)["notes"])
        page = admin_client.get(page_url(study.dataset)).text
        return ["must cite Harper and Konstan" in text for text in (page, notes)]

    assert shown() == [False, False]
    study.dataset.terms = MOVIELENS.terms
    study.dataset.save()
    assert shown() == [True, True]


def test_public_pages_credit_the_source(client, dataset, make_study):
    dataset.credit = STACK_EXCHANGE.credit
    dataset.save()
    Site.objects.create(dataset=dataset, slug="posts", title="Posts", enabled=True)
    tab = Tab(make_study(1, ["hybrid"]).participants.get().link)

    pages = [tab.html, tab.submit().html, client.get(reverse("site_home", args=["posts"])).text]
    assert 'name="ticks-1"' in pages[1]
    assert all("(CC BY-SA)" in page.partition("<footer>")[2] for page in pages)


def test_flickr_tables_are_told_from_other_plain_ones(db, tmp_path):
    (path := tmp_path / "photos.csv").write_text("origin_id,guid,user_guid,tags\n2,p1,ann,elbe\n")
    stored = import_dataset(path, "photos")
    assert stored.layout == TAGMAPS.name
    assert "credit Flickr" in stored.terms
    assert "(CC BY)" in stored.credit
