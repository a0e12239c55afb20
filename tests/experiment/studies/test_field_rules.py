"""Faults that users of similar products reported. Rule 6 needs a browser; see journeys."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.conf import settings
from django.db import OperationalError, connection
from django.test import Client

from analytics.results.keeping import report_on
from experiment.studies import bots, tagging
from experiment.studies.enrolment import enrol
from experiment.studies.models import Participant, Response, Tally, Task
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.strategies import PAPER_STRATEGIES
from tests.fixtures import people
from tests.volunteer import Tab


def everything(study):
    return [
        list(rows.order_by("pk").values())
        for rows in (
            study.participants,
            Task.objects.filter(participant__study=study),
            Tally.objects.filter(condition__study=study),
            Response.objects.filter(participant__study=study),
        )
    ]


@pytest.mark.parametrize("steps", [0, 1, 4])
def test_1_opening_a_link_changes_nothing(client, participant, steps):
    tab = Tab(participant.link)
    for _ in range(steps):
        tab.submit()
    before = everything(participant.study)

    for request in (client.get, client.head):
        for query in ("", "?step=consent", "?step=consent&decline=1", "?step=page-1"):
            assert request(participant.link + query).status_code == 200

    assert everything(participant.study) == before


@pytest.mark.django_db(transaction=True)
def test_2_simultaneous_submissions_store_one_answer_and_advance_one_page(participant):
    def all_at_once(submit):
        tabs, gate = [Tab(participant.link) for _ in range(6)], Barrier(6)

        def press(place):
            gate.wait()
            submit(tabs[place], place)
            connection.close()
            return tabs[place].status

        with ThreadPoolExecutor(6) as pool:
            assert set(pool.map(press, range(6))) == {200}

    all_at_once(lambda tab, _: tab.submit())
    all_at_once(lambda tab, place: tab.submit([tab.tiles[place]]))

    answered, waiting = participant.tasks.order_by("position")
    assert (len(answered.chosen), waiting.position, waiting.answered_at) == (1, 2, None)
    assert answered.tally.applied == {answered.chosen[0]: 1}

    Tab(participant.link).answer_pages()
    all_at_once(lambda tab, _: tab.submit(q1="2"))

    assert participant.responses.count() == 1


@pytest.mark.parametrize("steps", [0, 1, 3, 4])
def test_3_a_stale_tab_changes_nothing_and_says_so(participant, steps):
    current = Tab(participant.link)
    for _ in range(steps):
        current.submit()
    stale = Tab(participant.link)
    current.submit()
    before = everything(participant.study)

    stale.submit(stale.tiles, decline="1", q1="5")

    assert everything(participant.study) == before
    assert "nothing changed" in stale.text
    assert "nothing changed" not in current.text
    assert stale.tiles == current.tiles


def test_4_reloading_shows_the_same_tiles_even_after_they_retire(make_study):
    first, *others = make_study(
        3, ["hybrid"], tags_per_participant=1, retire_above=0, hold_minutes=0
    ).participants.all()
    tab = Tab(first.link).submit()
    Tab(others[0].link).finish(lambda tiles: tiles)

    assert Tab(first.link).tiles == tab.tiles
    assert not set(Tab(others[1].link).submit().tiles) & set(tab.tiles)


def test_4_a_refused_submission_keeps_the_ticks(participant):
    tab = Tab(participant.link).submit()
    ticks = tab.tiles[1:3]

    tab.submit([*ticks, "not shown"])

    assert (tab.status, tab.ticked) == (400, ticks)
    assert participant.tasks.get().answered_at is None


def test_4_a_database_fault_keeps_the_ticks_and_stores_no_half_answer(participant):
    def full_disk(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    tab = Tab(participant.link).submit()
    ticks = tab.tiles[:2]
    with connection.execute_wrapper(full_disk):
        tab.submit(ticks)

    assert (tab.status, tab.ticked) == (503, ticks)
    assert participant.tasks.get().tally.applied == {}
    assert "Tag 2 of 3" in tab.submit(tab.ticked).text


def test_4_with_the_database_away_a_page_holds_the_ticks_to_send_again(participant):
    def away(*query):
        raise OperationalError("connection refused")

    tab = Tab(participant.link).submit()
    ticks = tab.tiles[:2]
    with connection.execute_wrapper(away):
        tab.submit(ticks)

    held = [field["value"] for field in tab.page.select("[name=ticks-1]")]
    assert (tab.status, held) == (503, ticks)
    assert "Tag 2 of 3" in tab.submit(**{"ticks-1": held}).text


def test_4_a_refused_survey_keeps_its_answers(participant):
    tab = Tab(participant.link)
    tab.answer_pages()

    tab.submit(q1="2", q2="9")

    assert (tab.status, tab.ticked) == (400, ["2"])
    assert not participant.responses.exists()


def test_5_a_link_resumes_anywhere_and_two_people_can_share_a_browser(study):
    browser = Client(enforce_csrf_checks=True)
    ann, bob = study.participants.all()[:2]

    for person, steps in ((ann, ["consent"]), (bob, ["consent"]), (ann, ["page-1", "page-2"])):
        for step in steps:
            browser.post(person.link, {"step": step}, follow=True)

    assert not browser.cookies
    assert "Tag 3 of 3" in Tab(ann.link).text
    assert "Tag 1 of 3" in Tab(bob.link).text


def test_6_each_likert_group_is_named_by_its_question(participant):
    tab = Tab(participant.link)
    tab.answer_pages()

    groups = tab.page.find_all("fieldset")

    assert [group.legend.text for group in groups] == [
        question.text for question in participant.study.questions.all()
    ]
    assert [len(group.select("label > input[type=radio]")) for group in groups] == [5] * 17


def test_7_previews_and_simulated_people_leave_a_real_study_alone(
    admin_client, make_study, participant
):
    study = participant.study
    Tab(participant.link).finish()
    before, result = everything(study), report_on(study).result

    for strategy in PAPER_STRATEGIES:
        for step in range(6):
            for request in (admin_client.get, admin_client.post):
                url = f"{page_url(study, 'preview', strategy)}?step={step}&ticks-1=1"
                assert "Nothing is saved" in request(url).text
    bots.play_out(make_study(name="simulated", opened=False, simulated=True))
    with pytest.raises(InputError, match="simulated study"):
        bots.play_out(study)

    assert (everything(study), report_on(study).result) == (before, result)


def test_8_nobody_is_reassigned_and_drop_out_shows_by_arm(study, participant):
    arms = dict(study.participants.values_list("pk", "condition"))
    Tab(participant.link).submit().submit()

    enrol(study, people(12))

    assert dict(Participant.objects.filter(pk__in=arms).values_list("pk", "condition")) == arms
    conditions = report_on(study).result["conditions"]
    assert {name: arm["unfinished"] for name, arm in conditions.items() if arm["started"]} == {
        "hybrid": 1
    }


def test_8_no_page_or_address_reveals_the_condition(study):
    consent_pages = set()
    for person in study.participants.all():
        tab = Tab(person.link)
        consent_pages.add(tab.html.replace(person.token, ""))
        seen = person.link + "".join(tab.submit().html for _ in range(5))

        assert not re.search("baseline|opportunity|potential|hybrid|personali", seen, re.I)
    assert len(consent_pages) == 1


def test_9_the_token_is_not_passed_on_to_other_sites(client, participant):
    participant.study.dataset.items.update(poster="https://posters.example/1.jpg")

    response = client.post(participant.link, {"step": "consent"}, follow=True)

    assert response["Referrer-Policy"] == "no-referrer"
    assert response.text.count('1.jpg" alt="" referrerpolicy="no-referrer"') == 6


def test_9_the_token_stays_out_of_the_log(client, participant, caplog, monkeypatch):
    def crash(token):
        raise RuntimeError(f"while looking for {token}")

    client.raise_request_exception = False
    client.put(participant.link)
    client.get(participant.link[:-3])
    monkeypatch.setattr(tagging, "find", crash)
    client.get(participant.link)

    (handler,) = (one for one in logging.getLogger().handlers if one.name == "stderr")
    log = "\n".join(map(handler.format, caplog.records))
    assert settings.LOGGING["root"]["handlers"] == ["stderr"]
    assert all(text in log for text in ("Method Not Allowed", "Not Found", "while looking for"))
    assert participant.token[:12] not in log
