import numpy as np
import pandas as pd
import pytest
from scipy import special

from benchmarks.accuracy.relevance_weights import fit_weights
from seeding.corpus import describe_items
from seeding.folksonomy import build_folksonomy
from seeding.relevance.trust import interpolated_precision
from seeding.relevance.votes import independence, pair_strengths
from seeding.relevance.wording import read_wording, stems


def make_folksonomy(rows):
    return build_folksonomy(pd.DataFrame(rows, columns=["member", "item", "tag"], dtype=str))[0]


def test_independence_is_the_chance_of_two_different_members():
    folksonomy = make_folksonomy(
        [("a", 1, "mine"), ("a", 2, "mine"), ("a", 1, "ours"), ("b", 1, "ours"), ("", 1, "x")]
    )

    assert independence(folksonomy).tolist() == [0, 0.5, 1]


def test_a_members_habit_counts_for_less_than_a_single_use():
    folksonomy = make_folksonomy([("a", n, "dvd") for n in range(31)] + [("b", 0, "noir")])

    strengths = pair_strengths(folksonomy).toarray()[:, 0]

    assert strengths == pytest.approx([np.log2(1.5), 1])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("Zombies", "zombie", True), ("animated", "animation", True), ("care", "cars", False)],
)
def test_stems(one, other, same):
    assert (stems(one) == stems(other)) == same


def test_a_narrow_tag_implies_the_broad_one_more_than_the_reverse():
    folksonomy = make_folksonomy([("a", 0, "gulf war"), ("a", 1, "war")])
    wording = read_wording(folksonomy.tags, pair_strengths(folksonomy), describe_items(folksonomy))

    (own, narrow), (broad, other_own) = wording.in_other_tags(np.arange(2)).toarray()

    assert broad > narrow
    assert own == other_own == 0


def test_precision_is_the_best_of_any_head_that_includes_the_item():
    carries = np.array([True, False, True, True, False])

    precision = interpolated_precision(np.arange(5), carries, np.ones(5, np.float32))

    assert precision == pytest.approx([1.5 / 4] * 4 + [1.5 / 5])


def test_fitted_weights_recover_those_that_made_the_scores():
    signal = np.random.default_rng(0).normal(size=20_000)
    signals = {"constant": np.ones_like(signal), "signal": signal}

    weights = fit_weights(signals, special.expit(2 * signal - 3), np.ones_like(signal))

    assert weights == pytest.approx({"constant": -3, "signal": 2}, abs=0.02)
