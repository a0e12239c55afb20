from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from experiment.jobs.models import Job
from experiment.studies import lifecycle
from experiment.studies.enrolment import Sample, enrol
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from tests.fixtures import people
from tests.jobs import run_due
from tests.volunteer import Tab

NEXT_YEAR = timezone.now().year + 1


@pytest.fixture
def at(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


def test_the_checklist_names_each_next_step_and_what_blocks_the_rest(admin_client, dataset):
    study = lifecycle.create_study("s", dataset, ["hybrid"])

    def checklist():
        context = admin_client.get(page_url(study)).context
        return context["next"], context["checks"]["open"].blocked_by

    assert checklist() == ("conditions", "The seed sets are not chosen yet.")
    admin_client.post(page_url(study), {"choose": ""})
    run_due()
    assert checklist() == ("texts", "Nobody is enrolled yet, and the open link is off.")
    Study.objects.update(researcher="Lab", contact="lab@example.org")
    assert checklist()[0] == "people"
    enrol(study, people(2))
    assert checklist() == ("preview", "")
    admin_client.get(page_url(study, "preview", "hybrid"))
    assert checklist()[0] == "open"
    admin_client.post(page_url(study), {"open": ""})
    assert checklist()[0] == "run"


def test_consent_is_stored_with_the_version_that_the_person_read(admin_client, study):
    early, late = study.participants.order_by("number")[:2]
    reading = Tab(early.link)
    texts = {field: getattr(study, field) for field in lifecycle.TEXT_FIELDS}

    for changes in ({"thanks": "Cheers"}, {"consent": "New *terms*"}, {"consent": "New *terms*"}):
        # Browsers send line ends as CRLF, which is no change of wording.
        posted = {name: text.replace("\n", "\r\n") for name, text in (texts | changes).items()}
        admin_client.post(page_url(study, "texts"), posted)
    reading.submit()
    tab = Tab(late.link)
    assert "New terms" in tab.text
    tab.submit()

    agreed = study.participants.filter(number__lte=2).order_by("number")
    assert [person.consent_version for person in agreed] == [1, 2]
    assert [consent.text for consent in study.consents.all()] == [study.consent, "New *terms*"]


def test_a_clone_has_the_design_but_no_people_and_a_seed_of_its_own(admin_client, study):
    study.consent = "Our terms"
    lifecycle.save_texts(study)

    admin_client.post(page_url(study, "clone"), {"name": "again", "dataset": study.dataset_id})

    clone = Study.named("again")
    assert (clone.is_draft, clone.protocol, clone.participants.count()) == (True, study.protocol, 0)
    assert (clone.consents.get().text, clone.questions.count()) == ("Our terms", 17)
    assert clone.seed != study.seed
    assert clone.join_token != study.join_token


def test_a_wrong_list_can_be_removed_from_a_draft_but_not_from_an_open_study(
    admin_client, make_study, study
):
    draft = make_study(name="draft", opened=False)

    for one in (draft, study):
        admin_client.post(page_url(one, "people"), {"clear": ""})

    assert (draft.participants.count(), study.participants.count()) == (0, 5)


@pytest.mark.parametrize(
    ("zone", "utc_hour"), [("UTC", 20), ("America/Chicago", 1), ("Asia/Kathmandu", 14)]
)
def test_20_saving_the_schedule_twice_never_shifts_it(admin_client, study, zone, utc_hour):
    url = page_url(study, "schedule")
    admin_client.post(url, {"closes_at": f"{NEXT_YEAR}-07-01T20:00", "time_zone": zone})
    first = Study.objects.get().closes_at

    for _ in range(2):
        admin_client.post(
            url, {field.name: field.value() for field in admin_client.get(url).context["form"]}
        )

    assert first.hour == utc_hour
    assert Study.objects.get().closes_at == first == Job.objects.get().due_at


@pytest.mark.parametrize(
    ("closes_at", "message"),
    [
        ("2032-10-31T02:30", "clocks change"),
        ("2032-03-28T02:30", "clocks change"),
        ("2020-01-01T10:00", "has passed"),
    ],
)
def test_an_ambiguous_or_past_time_is_refused(admin_client, study, closes_at, message):
    posted = {"closes_at": closes_at, "time_zone": "Europe/Berlin"}

    assert message in admin_client.post(page_url(study, "schedule"), posted).text
    assert Study.objects.get().closes_at is None


def test_a_study_opens_on_time_and_stops_taking_answers_even_without_a_worker(
    admin_client, make_study, at
):
    study = make_study(opened=False)
    link, noon = study.participants.first().link, datetime(NEXT_YEAR, 5, 1, 12, tzinfo=UTC)
    times = {"opens_at": f"{noon:%Y-%m-%d}T12:00", "closes_at": f"{noon:%Y-%m-%d}T13:00"}
    admin_client.post(page_url(study, "schedule"), times | {"time_zone": "UTC"})
    run_due()
    assert "not opened yet" in Tab(link).text

    at(noon)
    run_due()
    tab = Tab(link).submit()
    at(noon + timedelta(hours=1))

    assert "too late to count" in tab.submit().text
    run_due()
    assert Study.objects.get().state == "closed"


def test_a_samples_seed_repeats_the_draw_but_not_the_pseudonyms(make_study):
    waves = [
        enrol(make_study(1, name=name, opened=False), None, sample=Sample(40, seed=3)).participants
        for name in ("one", "two")
    ]

    first, second = ({one.member: one.number for one in wave} for wave in waves)
    assert first.keys() == second.keys()
    assert first != second
