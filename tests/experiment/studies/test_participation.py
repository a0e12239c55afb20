from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from analytics.results.keeping import report_on
from experiment.studies import lifecycle
from experiment.studies.enrolment import enrol
from experiment.studies.launch import launch_study
from experiment.studies.models import SeedSet, Task
from seeding.protocol import Protocol
from tests.corpora import corpus_of
from tests.fixtures import people, stored
from tests.volunteer import Tab


def everything(tiles):
    return tiles


def test_the_default_study_is_twenty_pages_of_six_and_seventeen_questions(make_study):
    person = make_study(1, ["hybrid"]).participants.get()

    applied = Tab(person.link).finish()

    tasks = list(person.tasks.order_by("position"))
    assert [len(task.shown) for task in tasks] == [6] * 20
    assert [(task.tag, item) for task in tasks for item in task.chosen] == applied
    assert {task.tag for task in tasks} == set(SeedSet.objects.get().tags[:20])
    assert all(task.answered_at > task.dealt_at for task in tasks)
    assert Counter(person.responses.values_list("value", flat=True)) == {4: 17}
    assert "added 40 tags" in Tab(person.link).text


def test_personalized_shows_the_persons_own_seed_set(study):
    person = study.participants.get(condition__strategy="personalized")

    assert {tag for tag, _ in Tab(person.link).finish()} == set(person.seed_set.tags[:3])


def test_consent_names_the_researcher_and_its_first_button_agrees(participant):
    tab = Tab(participant.link)

    assert "Researcher The tagging lab Contact lab@example.org" in tab.text
    assert tab.page.form.button.text.startswith("I agree")


def test_declining_deals_nothing_and_can_be_reconsidered(participant):
    assert "You have declined" in Tab(participant.link).submit(decline="1").text
    assert "You have declined" in Tab(participant.link).text
    assert not participant.tasks.exists()

    assert "Tag 1 of 3" in Tab(participant.link + "?again").submit().text
    participant.refresh_from_db()
    assert (participant.stage, participant.declined_at) == ("started", None)


def test_survey_questions_may_be_skipped(participant):
    tab = Tab(participant.link)
    tab.answer_pages()

    assert "You have finished" in tab.submit(q3="1").text
    assert list(participant.responses.values_list("question__position", "value")) == [(3, 1)]


@pytest.mark.parametrize("path", ["/s/" + "0" * 32, "/s/abc", "/s/", "/s/%00/x"])
def test_a_bad_link_gets_a_kind_page(db, path):
    tab = Tab(path)

    assert tab.status == 404
    assert "cut short" in tab.text


@pytest.mark.parametrize("stray", [".", ").", "%20", "/"])
def test_a_link_copied_with_its_sentences_punctuation_works(participant, stray):
    assert "Tag 1 of 3" in Tab(participant.link + stray).submit().text


def test_a_draft_study_asks_people_to_come_back(make_study):
    assert "not opened yet" in Tab(make_study(opened=False).participants.first().link).text


def test_a_closed_study_takes_no_answer_and_resumes_if_opened_again(study, participant):
    tab = Tab(participant.link).submit()
    tiles = tab.tiles
    lifecycle.close_study(study)

    assert "too late to count" in tab.submit(tiles).text
    assert participant.tasks.get().answered_at is None

    lifecycle.open_study(study)
    assert Tab(participant.link).tiles == tiles


def test_someone_whose_personal_tags_are_not_ready_is_asked_to_wait(make_study):
    study = make_study(1, ["personalized"])
    (late,) = enrol(study, people(1, start=1)).participants

    assert "still being prepared" in Tab(late.link).submit().text
    late.refresh_from_db()
    assert late.started_at is None


def test_markup_in_tags_titles_and_texts_stays_text(db):
    tag = "<b>{{ 7|add:7 }}</b>"
    corpus = corpus_of([("ann", "1", tag)], {tag: {"1": 1, '"><i>': 1}})
    rules = Protocol(min_applications=1, min_members=1, min_offerable=1)
    study, _ = launch_study(
        "s", stored(corpus), people(1), ["potential"], opened=True, protocol=rules
    )
    study.consent = "<script>x</script> [a](javascript:x) ![b](https://example.org/b.png) **c**"
    lifecycle.save_texts(study)

    tab = Tab(study.participants.get().link)
    assert not tab.page.select(".prose script, .prose img, [href^=javascript]")
    assert tab.page.select_one(".prose strong").text == "c"
    assert (tab.submit().tag, tab.tiles) == (tag, ['"><i>'])
    assert not tab.page.select("i")


def test_the_tenth_tagger_retires_a_movie_in_that_arm_alone(make_study):
    study = make_study(22, ["hybrid", "personalized"], tags_per_participant=1)
    *first_ten, last = study.participants.filter(condition__strategy="hybrid")
    applied = {pair for one in first_ten for pair in Tab(one.link).finish(lambda tiles: tiles[:1])}
    ((tag, item),) = applied
    elsewhere = study.participants.filter(condition__strategy="personalized").first()
    SeedSet.objects.filter(participant=elsewhere).update(picks=[[tag, 1, False]])

    assert item not in Tab(last.link).submit().tiles
    assert item in Tab(elsewhere.link).submit().tiles


def test_a_hold_lasts_ten_minutes_and_a_late_answer_still_counts(make_study):
    study = make_study(3, ["hybrid"], tags_per_participant=1, retire_above=0)
    slow, second, third = study.participants.all()
    slow_tab = Tab(slow.link).submit()
    held = slow_tab.tiles

    slow.tasks.update(dealt_at=F("dealt_at") - timedelta(minutes=9))
    assert not set(Tab(second.link).submit().tiles) & set(held)
    slow.tasks.update(dealt_at=F("dealt_at") - timedelta(minutes=2))
    assert [item for _, item in Tab(third.link).finish(everything)] == held

    slow_tab.submit(held)
    assert slow.tasks.get().tally.applied == dict.fromkeys(held, 2)


def test_a_tag_that_runs_out_is_replaced_by_the_next_and_reported_apart(make_study):
    study = make_study(8, ["opportunity-gap"], tags_per_participant=1, retire_above=0)
    best, second, *_ = SeedSet.objects.get().tags

    for person in study.participants.all():
        Tab(person.link).finish(everything)

    replaced = Task.objects.exclude(replaces="").order_by("pk")
    assert (replaced[0].tag, replaced[0].replaces) == (second, best)
    assert sum(len(task.chosen) for task in Task.objects.filter(tag=best)) == len(
        study.seed_tags.get(tag=best).items
    )
    arm = report_on(study).result["conditions"]["opportunity-gap"]
    assert arm["replaced_pages"] == len(replaced)
    assert arm["replaced_applications"] == sum(len(task.chosen) for task in replaced)


def test_with_nothing_left_to_show_people_go_on_to_the_survey(make_study):
    rules = {"tags_per_participant": 1, "retire_above": 0, "replace_spent_tags": False}
    study = make_study(8, ["opportunity-gap"], **rules)

    applied = [Tab(person.link).finish(everything) for person in study.participants.all()]

    assert applied[0]
    assert applied[-1] == []
    arm = report_on(study).result["conditions"]["opportunity-gap"]
    assert arm["skipped_pages"] == applied.count([])


def test_a_page_costs_the_same_few_queries_however_many_came_before(make_study):
    counts = []
    for person in make_study(12, ["hybrid"], tags_per_participant=2).participants.all():
        tab = Tab(person.link).submit()
        with CaptureQueriesContext(connection) as queries:
            tab.submit(tab.tiles[:1])
        counts.append(sum("SAVEPOINT" not in query["sql"] for query in queries))
        tab.finish()

    assert counts[3] == counts[-1] <= 15
