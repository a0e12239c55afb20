"""The report's figures, each worked out again from the rows."""

from collections import Counter
from statistics import mean, median, stdev

import numpy as np
import pytest
from scipy import stats

from analytics.results.keeping import report_on
from analytics.results.wording import summarise
from experiment.studies.bots import play_out
from experiment.studies.models import Response, SeedSet, Task
from seeding.analysis.monthly import monthly_series, months_recovered
from tests.analytics.test_report import recount
from tests.fixtures import sample
from tests.seeding.test_information import naive_efficiency
from tests.volunteer import Tab

ARMS = ["baseline", "hybrid", "personalized"]


@pytest.fixture
def played(make_study):
    study = make_study(
        21, ARMS, opened=False, simulated=True, tags_per_participant=4, baseline_to=0.9
    )
    play_out(study)
    return study


def arrivals(study, arm, **among):
    people = study.participants.filter(condition__strategy=arm, **among)
    return list(people.order_by("started_at"))


def ticks(*people):
    return [(task.tag, item) for one in people for task in one.tasks.all() for item in task.chosen]


def own_gains(people):
    base = list(sample().folksonomy.to_frame()[["tag", "item"]].itertuples(index=False, name=None))
    before = naive_efficiency(base)
    return [naive_efficiency(base + ticks(one)) - before for one in people]


def test_finishers_and_all_who_answered_are_tested_apart(played):
    leaver = arrivals(played, "baseline")[1]
    played.participants.filter(pk=leaver.pk).update(finished_at=None)
    baseline, hybrid = (own_gains(arrivals(played, arm)) for arm in ARMS[:2])
    finishers = [baseline[0], *baseline[2:]]

    result = report_on(played).result

    for key, gains in (("pairwise_finished", finishers), ("pairwise_answered", baseline)):
        test, expected = result[key][0], stats.mannwhitneyu(gains, hybrid, method="asymptotic")
        assert test["sizes"] == [len(gains), 7]
        assert test["p"] == pytest.approx(expected.pvalue)
        assert test["plain"] == pytest.approx(stats.mannwhitneyu(gains, hybrid).pvalue)
        assert test["effect"] == pytest.approx(np.sign(np.subtract.outer(gains, hybrid)).mean())
        least = min(result[key], key=lambda test: test["p"])
        assert least["p_holm"] == pytest.approx(min(3 * least["p"], 1))
    arm = result["conditions"]["baseline"]
    assert arm["mean_gain"] == pytest.approx(mean(finishers))
    assert arm["median_gain"] == pytest.approx(median(finishers))
    assert arm["box"]["quartiles"] == pytest.approx(np.percentile(finishers, [25, 75]))
    assert arm["applications_each"] == (arm["applications"] - len(ticks(leaver))) / 6


def test_personalized_is_compared_among_people_with_history_unless_newcomers_could_enter(played):
    newcomers = [one.pk for one in arrivals(played, "hybrid")[:3]]
    played.participants.filter(pk__in=newcomers).update(has_history=False)

    result = report_on(played).result

    assert [(test["among"], test["sizes"]) for test in result["pairwise_finished"]] == [
        ("everyone", [7, 7]),
        ("history", [7, 7]),
        ("history", [4, 7]),
    ]
    equal = {(row["among"], row["strategy"]): row for row in result["equal_numbers"]["gains"]}
    assert ("everyone", "personalized") not in equal
    for arm in ARMS:
        first_four = arrivals(played, arm, has_history=True)[:4]
        assert equal["history", arm]["gain"] == recount(ticks(*first_four))
    assert [test["people"] for test in result["survey"][0]["tests"]] == [14, 18]
    assert "Personalized apart" in " ".join(summarise(result))

    played.settings["known_tags_offered"] = 10
    del played.protocol
    assert {test["among"] for test in report_on(played).result["pairwise_finished"]} == {"everyone"}


def test_acceptance_counts_every_tile_by_tag_place_and_relevance(played):
    genome, counts = sample().genome, Counter()
    scores = genome.scores.toarray()
    for task in Task.objects.filter(participant__condition__strategy="personalized"):
        for place, item in enumerate(task.shown, 1):
            score = round(float(scores[genome.tags.index(task.tag), genome.items.index(item)]), 6)
            top = next(end for end in (0.8, 0.9, 1) if score <= end)
            for key in (("tag", task.tag), ("place", place), ("to", top)):
                counts.update([(*key, "shown"), *[(*key, "ticked")] * (item in task.chosen)])

    arm = report_on(played).result["conditions"]["personalized"]

    tables = {"by_tag": "tag", "by_place": "place", "by_relevance": "to"}
    reported = {
        (key, row[key], count): row[count]
        for table, key in tables.items()
        for row in arm[table]
        for count in ("shown", "ticked")
    }
    assert Counter(reported) == counts


def test_table_1_lists_a_shared_seed_set_or_else_the_tags_most_shown(make_study):
    arms = ["hybrid", "personalized", "adaptive"]
    play_out(
        study := make_study(
            9, arms, opened=False, simulated=True, tags_per_participant=4, baseline_to=0.9
        )
    )

    found = report_on(study).result["conditions"]

    assert found["hybrid"]["tags"] == SeedSet.objects.get(condition__strategy="hybrid").tags[:4]
    for arm in arms[1:]:
        shown = Counter(t.tag for t in Task.objects.filter(participant__condition__strategy=arm))
        assert found[arm]["tags"] == sorted(shown, key=lambda tag: (-shown[tag], tag))[:4]


def test_the_survey_is_tested_item_by_item_without_the_excluded(played):
    played.participants.filter(number=1).update(exclusion="Too fast")
    Response.objects.filter(question__position=2).update(value=3)
    for value, arm in enumerate(ARMS, 1):
        third = Response.objects.filter(question__position=3, participant__condition__strategy=arm)
        third.update(value=value)
    first = Response.objects.filter(question__position=1, participant__exclusion="")
    expected = stats.kruskal(
        *([one.value for one in first.filter(participant__condition__strategy=a)] for a in ARMS)
    )

    result = report_on(played).result

    (one,), (two,), (three,) = (question["tests"] for question in result["survey"][:3])
    assert (one["people"], one["h"], one["p"]) == pytest.approx((20, *expected))
    assert two["p"] is None
    assert three["p_holm"] == pytest.approx(16 * three["p"])
    assert "answered survey item 3 differently" in summarise(result)[-1]


def test_months_recovered_and_the_spread_of_draws_follow_from_the_gains(played):
    result = report_on(played).result

    series = monthly_series(sample().folksonomy)
    for arm in result["conditions"].values():
        assert arm["recovery"]["sentence"] == months_recovered(series, arm["efficiency"]).sentence
    draws = result["baseline_draws"]
    assert (draws["simulated"], draws["people"]) == (True, 7)
    assert draws["new_tags"]["deviation"] == pytest.approx(stdev(draws["new_tags"]["gains"]))
    own = result["conditions"]["baseline"]["gain"]
    assert abs(own - draws["same_tags"]["mean"]) < 4 * draws["same_tags"]["deviation"]


def test_people_are_taken_in_order_of_arrival_not_of_enrolment(make_study):
    study = make_study(2, ["hybrid"], tags_per_participant=1)
    for person in study.participants.order_by("-number"):
        Tab(person.link).finish()

    people = report_on(study).result["conditions"]["hybrid"]["participants"]

    assert [one["participant"] for one in people] == [2, 1]


def test_a_baseline_with_nothing_to_draw_from_reports_no_spread_between_draws(make_study):
    play_out(study := make_study(2, ["baseline"], opened=False, simulated=True))

    result = report_on(study).result

    assert result["baseline_draws"] is None
    assert any("no random draw" in sentence for sentence in result["shortfalls"])


def test_an_arm_of_very_few_does_not_cut_the_others_down(make_study):
    arms = ["baseline", "potential", "hybrid"]
    play_out(study := make_study(33, arms, opened=False, simulated=True, tags_per_participant=2))
    few = study.participants.filter(condition__strategy="baseline")
    few.filter(pk__in=[person.pk for person in few[2:]]).update(exclusion="A test")

    rows = report_on(study).result["equal_numbers"]["gains"]

    assert {row["strategy"]: row["people"] for row in rows} == {"potential": 11, "hybrid": 11}
