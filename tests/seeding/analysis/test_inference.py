from itertools import combinations, pairwise, product
from statistics import stdev

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.accuracy.statistics import error_rates
from seeding.analysis import inference
from seeding.candidates import Candidates
from seeding.information import Additions
from seeding.protocol import Protocol
from tests.corpora import folksonomy_of
from tests.fixtures import sample
from tests.seeding.test_information import naive_efficiency

BASE = [("abcd"[item % 4], str(item)) for item in range(60)]


def additions_of(people):
    rows = [(group, *pair) for group, own in enumerate(people) for pair in own]
    base = folksonomy_of([("u", item, tag) for tag, item in BASE])
    return Additions(base, pd.DataFrame(rows, columns=["group", "tag", "item"]), len(people))


def recount(people):
    added = [pair for own in people for pair in own]
    return naive_efficiency(BASE + added) - naive_efficiency(BASE)


@pytest.mark.parametrize("seed", range(6))
def test_the_interval_equals_one_worked_out_by_recounting(seed):
    rng = np.random.default_rng(seed)
    pairs = list(product("ae", "012345"))
    people = [[pairs[at] for at in rng.permutation(12)[: rng.integers(1, 9)]] for _ in range(9)]
    without = [recount(people[:one] + people[one + 1 :]) for one in range(9)]
    worth = max(
        abs(recount(people) - recount(people[:-last])) / sum(map(len, people[-last:]))
        for last in (4, 2)
    )
    steps = sum((len(one) - len(other)) ** 2 for one, other in pairwise(people))
    error = 3 * max(stdev(without), worth * (steps / 16) ** 0.5)

    interval = inference.gain_interval(additions_of(people), rng)

    assert interval == pytest.approx(stats.t.interval(0.95, 8, recount(people), error))


def test_leaving_one_out_of_some_people_equals_recounting_the_rest():
    people = [[("e", "1"), ("a", "2")], [("e", "1")], [("b", "7")], [], [("e", "3"), ("a", "2")]]

    gains = additions_of(people).gains_without_each(np.array([0, 1, 3, 4]), np.array([4, 3, 0]))

    rests = ([0, 1, 3], [0, 1, 4], [1, 3, 4])
    assert gains == pytest.approx([recount([people[one] for one in rest]) for rest in rests])


def test_people_who_all_answer_alike_give_no_interval():
    assert inference.gain_interval(additions_of([[("e", "1")]] * 4), None) is None


def test_a_large_arm_is_sampled_and_gets_nearly_the_same_error(monkeypatch):
    rng = np.random.default_rng(0)
    added = additions_of([[("e", str(n)) for n in range(rng.integers(9))] for _ in range(400)])
    sampled = inference.estimate_gain(added, rng)
    monkeypatch.setattr(inference, "_MOST_LEFT_OUT", 400)

    assert sampled.error == pytest.approx(inference.estimate_gain(added, rng).error, rel=0.2)


def test_totals_are_compared_by_welchs_test():
    gap, p = inference.difference(inference.Estimate(5, 1, 8), inference.Estimate(2, 1, 8))

    assert gap.gain == 3
    assert p == pytest.approx(stats.ttest_ind_from_stats(5, 3, 9, 2, 3, 9, False).pvalue)


@pytest.mark.parametrize("seed", range(5))
def test_within_one_block_the_rank_sum_test_is_wilcoxons_own(seed):
    first, second = np.split(np.random.default_rng(seed).integers(-3, 3, 17), [10])
    expected = stats.mannwhitneyu(first, second, method="asymptotic")

    p, effect = inference.rank_sum(first, second)

    assert (p, effect) == pytest.approx((expected.pvalue, 2 * expected.statistic / 70 - 1))


def test_across_blocks_it_matches_the_moments_of_every_relabelling(monkeypatch):
    monkeypatch.setattr(inference, "BLOCK", 4)
    first, second = [3, 1, 4, 4, 9, 7], [2, 4, 0, 1, 7, 5, 6, 8, 99, 98]
    excess = variance = 0
    for own, other in ((first[:4], second[:4]), (first[4:], second[4:8])):
        ranks = stats.rankdata(own + other)
        sums = [sum(chosen) for chosen in combinations(ranks, len(own))]
        excess, variance = excess + sums[0] - np.mean(sums), variance + np.var(sums)

    p, effect = inference.rank_sum(first, second)

    assert p == pytest.approx(2 * stats.norm.sf((abs(excess) - 0.5) / variance**0.5))
    assert effect == pytest.approx(2 * excess / (16 + 8))


def test_ties_throughout_are_no_evidence_and_tiny_arms_are_in_no_test():
    (test,) = inference.pairwise_tests({"a": [0, 0], "b": [0, 1e-17, 0], "c": [5], "d": []})

    assert (test.first, test.second, test.p_holm, test.effect) == ("a", "b", 1, 0)


def test_holms_correction_steps_down_and_skips_tests_not_made():
    adjusted = inference.holm([0.04, None, 0.01, 0.03, 0.6, 0.005])

    assert adjusted == pytest.approx([0.09, None, 0.04, 0.09, 0.6, 0.025])


def test_kruskal_wallis_from_counts_equals_scipys_from_answers():
    counts = [[3, 0, 4, 9, 1], [0, 0, 0, 0, 0], [1, 5, 2, 2, 0], [0, 1, 1, 6, 7]]
    expected = stats.kruskal(*(np.repeat(range(5), own) for own in counts if any(own)))

    assert inference.kruskal_wallis(counts) == pytest.approx((expected[0], 2, expected[1]))
    assert inference.kruskal_wallis([[0, 4], [0, 2]]) is None
    assert inference.kruskal_wallis([[1, 4], [0, 0]]) is None


def test_identical_simulated_arms_seldom_differ_and_intervals_usually_cover():
    candidates = Candidates(sample(), sample().genome, Protocol())

    by_size = error_rates(candidates, "potential", (10, 38), runs=100)

    # By 38 people the sample's tags are running out of items, and intervals err on the wide side.
    assert 0.8 < by_size[10]["width"] < 1.25
    for rates in by_size.values():
        assert rates["covered"] >= 0.9
        assert max(rates["totals"], rates["equal"], rates["unequal"]) < 0.1
    assert by_size[10]["equal"] > 0.02
