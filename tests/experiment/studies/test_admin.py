import csv
from dataclasses import asdict, fields

import pytest

from experiment.studies.admin.forms import ProtocolForm
from experiment.studies.models import SeedSet, Study
from experiment.workbench.pages import page_url
from seeding.protocol import PAPER, Protocol
from seeding.strategies import PAPER_STRATEGIES
from tests.jobs import run_due
from tests.previews import Preview, upload


@pytest.fixture
def post(admin_client):
    def send(study, page, **data):
        response = admin_client.post(page_url(study, page), data, follow=True)
        study.refresh_from_db()
        return response.text

    return send


def protocol_form(**changes):
    values = asdict(Protocol()) | {"excluded_tags": ""} | changes
    return {name: value for name, value in values.items() if value is not False}


def test_a_study_cannot_open_until_it_has_seed_sets_and_people(admin_client, dataset, post):
    design = {"name": "s", "dataset": dataset.pk, "researcher": "Lab", "contact": "x@example.org"}
    admin_client.post("/admin/studies/study/add/", design | {"strategies": list(PAPER_STRATEGIES)})
    study = Study.objects.get()
    assert "The study cannot open. The seed sets" in post(study, "change", open="")

    run_due()
    assert "The study cannot open. Nobody" in post(study, "change", open="")

    listed = "email,member\n" + "".join(f"{n}@example.org,m{n:03}\n" for n in range(1, 11))
    assert (
        "assigned: 10"
        in Preview(admin_client, page_url(study, "enrol"), people=upload("p.csv", listed))
        .press("confirm")
        .text
    )
    assert "The study cannot open. The seed sets" in post(study, "change", open="")

    run_due()
    post(study, "change", open="")
    assert study.is_open


def test_every_number_of_the_protocol_has_a_field_that_accepts_the_presets():
    assert set(ProtocolForm.base_fields) == {
        "strategies",
        *(field.name for field in fields(Protocol)),
    }
    assert ProtocolForm(asdict(PAPER) | {"strategies": ["hybrid"]}).is_valid()


def test_changing_the_protocol_chooses_again_and_keeps_the_arms(make_study, post):
    study = make_study(opened=False)
    arms = list(study.participants.values_list("pk", "condition"))
    best = SeedSet.objects.get(condition__strategy="hybrid").tags[0]

    post(study, "protocol", **protocol_form(excluded_tags=best.upper()))
    run_due()

    assert SeedSet.objects.count() == 6
    assert all(best not in seed_set.tags for seed_set in SeedSet.objects.all())
    assert list(study.participants.values_list("pk", "condition")) == arms


def test_the_protocol_and_survey_lock_on_opening(study, post):
    assert "locked" in post(study, "protocol", **protocol_form(retire_above=2))
    post(study, "texts", title="New", consent="Agree?", survey="Only this")

    assert (study.settings["retire_above"], study.questions.count(), study.title) == (9, 17, "New")


def test_the_seed_set_page_shows_scores_capacity_and_films(admin_client, study):
    tag, score, _ = SeedSet.objects.get(condition__strategy="potential").picks[0]
    items = study.seed_tags.get(tag=tag).items

    page = admin_client.get(page_url(study, "seed_sets"), {"condition": "potential"})

    (row, *_) = page.context["rows"]
    assert (row["score"], row["capacity"]) == (f"{score:.4g}", 10 * len(items))
    assert [item.external_id for item in row["items"]] == items[:6]
    assert row["items"][0].year in page.text


def test_links_download_without_conditions_and_with_formulas_defused(admin_client, participant):
    participant.name = "=1+1"
    participant.save()

    text = admin_client.get(page_url(participant.study, "links")).content.decode("utf-8-sig")

    rows = {row["email"]: row for row in csv.DictReader(text.splitlines())}
    assert (rows[participant.email]["name"], rows[participant.email]["link"]) == (
        "'=1+1",
        participant.link,
    )
    assert "hybrid" not in text.lower()


def test_a_draft_can_be_deleted_but_real_answers_and_their_data_cannot(
    admin_client, make_study, study
):
    draft = make_study(name="draft", opened=False)

    for subject in (draft, study, study.dataset):
        admin_client.post(page_url(subject, "delete"))

    assert list(Study.objects.all()) == [study]
    assert study.dataset.items.count() == 250
