from analytics.export.manifest import facts_of
from experiment.workbench.pages import page_url
from seeding.readers.dataset import LAYOUTS
from seeding.readers.terms import TERMS


def test_terms_belong_to_layouts_that_exist():
    assert TERMS.keys() <= {layout.name for layout in LAYOUTS}


def test_a_releases_terms_are_on_its_page_and_in_exports(admin_client, study):
    def shown():
        notes = " ".join(facts_of(study, identifying=False)["notes"])
        page = admin_client.get(page_url(study.dataset)).text
        return ["must cite Harper and Konstan" in text for text in (page, notes)]

    assert shown() == [False, False]
    study.dataset.layout = "MovieLens"
    study.dataset.save()
    assert shown() == [True, True]
