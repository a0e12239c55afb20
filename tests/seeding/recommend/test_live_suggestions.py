"""Suggesting between fits, and the intervals of acceptance."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from seeding import snapshot
from seeding.rates import Rate, clustered_rate, rate_difference
from seeding.recommend.live import SPARE_TAGS, Moment, Suggester, fit_all, live_posts
from seeding.recommend.methods import METHODS
from tests.corpora import corpus_of, random_corpus

POSTS = [
    "ann a noir rain",
    "bob a noir rain",
    "ann b slow",
    "bob b slow",
    "ann c slow",
    "bob c mine",
]


def suggester(name):
    rows = [(*post.split()[:2], tag) for post in POSTS for tag in post.split()[2:]]
    posts = live_posts(corpus_of(rows, {"noir": {"a": 1}}))
    made = Suggester(posts, fit_all(posts, [name]))
    return lambda who, **now: list(made.ranked(name, Moment(who, "new", 0, **now)))


def test_a_members_changes_since_the_fit_count_for_them_alone():
    ask = suggester("mp-u")
    added = [("x", "fresh", 0), ("y", "fresh", 0), ("z", "fresh", 0), ("a", "noir", 0)]
    own = [
        key for key, basis in ask("ann", added=added, removed=[("a", "rain")]) if basis == "method"
    ]
    assert own == ["fresh", "slow", "noir"]
    assert "fresh" not in dict(ask("bob"))


def test_a_long_ranking_keeps_its_order_through_ties():
    uses = {f"t{n:03}": 2 + n * 7 % 9 for n in range(90)}
    rows = [(f"m{n}", "a", tag) for tag, count in uses.items() for n in range(count)]
    posts = live_posts(corpus_of(rows, {"t000": {"a": 1}}))
    ranked = Suggester(posts, fit_all(posts, ["mp"])).ranked("mp", Moment("new", "new", 0))
    assert list(ranked) == [(tag, "method") for tag in sorted(uses, key=lambda tag: -uses[tag])]


def test_a_tag_of_one_members_is_suggested_to_others_only_where_they_can_see_it():
    ask = suggester("mp")
    assert "mine" in dict(ask("bob"))
    assert "mine" not in dict(ask("ann"))
    assert "mine" in dict(ask("ann", item_tags={"mine": 1}))


def test_following_one_person_does_not_list_their_tags():
    pairs = [("u0", "u1"), ("u1", "u2"), ("u1", "u3"), ("u1", "u4")]
    follows = pd.DataFrame(pairs, columns=["member", "follows"])
    posts = live_posts(replace(random_corpus(0), follows=follows))
    assert [posts.members[row] for row in posts.follows.tocoo().row] == ["u1"] * 3


def test_typed_tags_reach_a_method_that_ignores_them():
    ask = suggester("mp-r")
    assert ask("cy", item_tags={"odd": 1})[:2] == [("odd", "method"), ("slow", "filler")]
    assert ask("cy", item_tags={"odd": 1, "noir": 1}, typed=["noir"]) == [
        ("odd", "method"),
        ("rain", "typed"),
        ("slow", "filler"),
    ]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_answers_from_a_stored_fit(name, tmp_path):
    posts = live_posts(random_corpus(0))
    posts = replace(
        posts,
        time=10**9 + 1000 * np.arange(len(posts)),
        follows=sparse.csr_array(np.eye(len(posts.members), k=1)),
        texts=[f"about {item} t01" for item in posts.items],
    )
    fitted = fit_all(posts, [name])
    stored = Suggester(*snapshot.read_fit(tmp_path / snapshot.write_fit(posts, fitted, tmp_path)))
    stored.warm_up()
    added = [(f"elsewhere {n}", f"new {n}", 2 * 10**9) for n in range(SPARE_TAGS + 5)]
    for moment in [
        Moment("stranger", "unknown", 1),
        Moment("stranger", "unknown", 1, {"newer": 1}, ["newer"]),
        Moment("u1", "i01", 1, {"t01": 2, "new 204": 1}, ["t01"], added),
    ]:
        found = list(islice(stored.ranked(name, moment), 6))
        assert found == list(islice(Suggester(posts, fitted).ranked(name, moment), 6))
        assert len({key for key, _ in found} - {"", *moment.typed}) == 6


def test_intervals_cover_the_rate_when_members_differ_and_a_few_do_most():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        shown = np.ceil(rng.lognormal(2, 1, 30)).astype(int)
        low, high = clustered_rate(rng.binomial(shown, rng.beta(1, 4, 30)), shown).interval
        covered += low <= 0.2 <= high
    assert 925 <= covered <= 985


def test_few_members_give_no_interval_and_no_acceptance_a_wide_one():
    assert clustered_rate([1, 2], [10, 10]) == Rate(0.15)
    low, high = clustered_rate([0] * 10, [100] * 10).interval
    assert (low, round(high, 2)) == (0, 0.39)
    gap = rate_difference(Rate(0.5, (0.47, 0.55)), Rate(0.3, (0.18, 0.34)))
    assert gap.interval == pytest.approx((0.15, 0.33))
