import html
import re
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from experiment.studies import lifecycle, withdrawal
from experiment.studies.models import Study
from experiment.studies.seed_sets import candidates_of, choose_seed_sets
from experiment.workbench.pages import page_url
from seeding.protocol import Protocol
from seeding.strategies import personalized
from tests.volunteer import Tab

ID = "5f0c1a2b3c4d5e6f7a8b9c0d"


@pytest.fixture
def recruiting(dataset):
    def make(code="", limit=100, arms=("baseline", "hybrid", "personalized"), **rules):
        protocol = Protocol(tags_per_participant=2, **rules)
        study = lifecycle.create_study("open", dataset, arms, protocol=protocol)
        choose_seed_sets(study)
        Study.objects.update(joinable=True, completion_code=code, join_limit=limit)
        lifecycle.open_study(study)
        return Study.objects.get()

    return make


def test_nobody_exists_until_they_consent_and_then_arms_stay_even(client, recruiting):
    study = recruiting()
    client.head(study.join_link)
    Tab(study.join_link).submit(decline="1")
    assert not study.participants.exists()

    for _ in range(6):
        Tab(study.join_link).finish()

    arms = Counter(study.participants.values_list("condition__strategy", flat=True))
    assert arms == {"baseline": 3, "hybrid": 3}


def test_a_double_click_on_consent_makes_one_person(recruiting):
    study = recruiting()
    tab = Tab(study.join_link)
    consent_page = tab.page
    tiles = tab.submit().tiles
    tab.page = consent_page

    assert tab.submit().tiles == tiles
    assert study.participants.count() == 1


def test_one_prolific_id_is_one_person_who_gets_the_code_at_the_end(recruiting):
    study = recruiting(code="C0DE42")
    link = f"{study.join_link}?PROLIFIC_PID={ID}&STUDY_ID=abc&SESSION_ID=def"
    first, second = Tab(link), Tab(link.replace(ID, ID.upper()))

    assert "C0DE42" not in first.submit().submit().html
    assert "Tag 2 of 2" in second.submit().text
    Tab(link).finish()

    assert "https://app.prolific.com/submissions/complete?cc=C0DE42" in Tab(link).html
    assert study.participants.get().recruit_details["SESSION_ID"] == "def"
    withdrawal.withdraw(study.participants.get())
    assert "You have withdrawn" in Tab(link).text


def test_a_prolific_study_asks_for_an_id_that_the_link_lacks(recruiting):
    study = recruiting(code="C0DE42")
    tab = Tab(study.join_link + "?PROLIFIC_PID={{%PROLIFIC_PID%}}")

    assert "Please give your Prolific ID" in tab.submit(typed_id="none").text
    assert tab.submit(typed_id=f" {ID}@email.prolific.com ").tiles
    assert study.participants.get().recruit_id == ID


def test_the_link_turns_people_away_when_full_off_or_closed(admin_client, recruiting):
    study = recruiting(limit=1)
    late = Tab(study.join_link)
    Tab(study.join_link).submit()
    assert "all the people it needs" in late.submit().text

    admin_client.post(page_url(study, "open_link"), {"join_limit": 5})
    assert "all the people it needs" in Tab(study.join_link).text
    lifecycle.close_study(study)
    assert "has closed" in Tab(study.join_link).text
    assert study.participants.count() == 1


def test_those_who_leave_give_up_their_places(recruiting, monkeypatch):
    def wait(minutes):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(minutes=minutes))

    study = recruiting(limit=3)
    Tab(study.join_link).finish()
    slow, idle = Tab(study.join_link).submit(), Tab(study.join_link).submit()
    wait(20)
    slow.submit()
    assert "all the people it needs" in Tab(study.join_link).text

    wait(20)
    assert Tab(study.join_link).submit().tiles
    assert "all the people it needs" in Tab(study.join_link).text
    withdrawal.withdraw(study.participants.latest("pk"))
    assert Tab(study.join_link).submit().tiles
    assert idle.submit().tiles


def test_known_tags_are_asked_alike_in_every_arm_and_drive_personalized(recruiting):
    study = recruiting(known_tags_offered=12)
    offered = set()
    for _ in range(3):
        tab = Tab(study.join_link).submit()
        offered.add(tags := tuple(box["value"] for box in tab.page.select("[name=known]")))
        applied = tab.submit(known=tags[:2]).finish()
        if (person := study.participants.latest("pk")).condition.strategy == "personalized":
            personal, shown = person, {tag for tag, _ in applied}

    assert [len(tags) for tags in offered] == [12]
    candidates = candidates_of(study)
    own = candidates.folksonomy.tag_positions(tags[:2])
    (picks,) = personalized.rank_for_each(candidates, [own], 2)
    assert shown == {candidates.folksonomy.tags[pick.tag] for pick in picks if not pick.filled}
    assert personal.known_tags == list(tags[:2])


def test_someone_who_knows_no_tags_gets_fillers_and_that_is_recorded(recruiting):
    study = recruiting(arms=["personalized"], known_tags_offered=5)

    assert Tab(study.join_link).submit().submit().finish()
    assert all(filled for _, _, filled in study.participants.get().seed_set.picks)


def test_a_prolific_id_without_its_submission_opens_nobodys_pages(recruiting):
    study = recruiting(code="C0DE42")
    link = f"{study.join_link}?PROLIFIC_PID={ID}"
    Tab(f"{link}&SESSION_ID={'a' * 24}").finish()

    others = Tab(f"{link}&SESSION_ID={'b' * 24}"), Tab(link), Tab(study.join_link)
    others[-1].submit(typed_id=ID)

    for tab in others:
        assert "has already joined" in tab.text
        assert "C0DE42" not in tab.html
        assert study.participants.get().token not in tab.html


def test_prolifics_preview_enrols_nobody_and_gives_no_code(client, recruiting):
    study = recruiting(code="C0DE42")
    ids = {"PROLIFIC_PID": ID, "SESSION_ID": "0a1b2c3d4x5y"}

    response = client.get(study.join_link, ids)

    assert "The link from Prolific works" in response.text
    assert "C0DE42" not in response.text
    assert not study.participants.exists()


def test_someone_who_is_taken_for_a_preview_can_finish_and_come_back(recruiting):
    study = recruiting(code="C0DE42")
    link = f"{study.join_link}?PROLIFIC_PID={ID}&SESSION_ID=0a1b2c3d4x5y"

    onward = re.search(r'href="(\?[^"]+)">Take part', Tab(link).html)[1]
    Tab(study.join_link + html.unescape(onward)).finish()

    assert "C0DE42" in Tab(link).text
    assert study.participants.get().recruit_id == ID


def test_every_way_out_tells_prolifics_people_what_to_do(recruiting):
    study = recruiting(limit=2)
    first, second, third = (f"{study.join_link}?PROLIFIC_PID={letter * 24}" for letter in "abc")

    assert "Cancel participation" in Tab(first).submit(decline="1").text
    Tab(first).finish()
    assert "NOCODE" in Tab(first).text
    Tab(second).submit()
    assert "Cancel participation" in Tab(third).text
    lifecycle.close_study(study)
    assert "Cancel participation" in Tab(third).text
    assert "about your payment" in Tab(second).text
