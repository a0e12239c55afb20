from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from seeding.recommend.habits.curves import compare_curves, logistic
from seeding.recommend.habits.order import order_of, shuffled
from seeding.recommend.habits.reuse import chances_of, reuse_evidence, time_grain
from seeding.recommend.habits.windows import compare_windows
from seeding.recommend.methods.activation import association, tag_similarity
from seeding.recommend.posts import posts_of
from seeding.recommend.queries import queries_for
from seeding.recommend.splits import leave_last_out
from tests.corpora import random_corpus
from tests.posting import DAY, NOW, chains, forgetful, posts_from


def test_a_chance_knows_how_often_how_lately_and_in_what_context():
    rows = [("u", "x", "ab", 9), ("u", "y", "a", 2), ("v", "z", "ac", 5), ("u", "z", "bd", 0)]
    chances = chances_of(posts_from([(*row[:3], NOW - row[3] * DAY) for row in rows]))
    assert chances.reused.tolist() == [False, True]
    assert chances.frequency.tolist() == [2, 1]
    assert chances.recency.tolist() == [2, 9]
    assert chances.context == pytest.approx([(1 + 1 / 3) / 2, (1 / 3 + 0) / 2])


def test_context_is_the_association_that_act_r_uses(monkeypatch):
    monkeypatch.setattr("seeding.matrices._BLOCK_CELLS", 100)
    posts = posts_of(random_corpus(0))
    earlier, last = leave_last_out(posts)
    queries = queries_for(last, earlier)
    expected = association(queries.item_tags, tag_similarity(earlier), queries.member_tags)
    used = queries.member_tags.toarray() > 0
    assert chances_of(posts).context == pytest.approx(expected.toarray()[used])


@pytest.mark.parametrize(
    ("log_odds", "slope", "planted", "winner"),
    [
        (lambda days: -0.5 * np.log(days), "exponent", -0.5, 1),
        (lambda days: -0.01 * days, "rate", -0.01, -1),
    ],
)
def test_a_planted_decay_is_recovered(log_odds, slope, planted, winner):
    fits = reuse_evidence(posts_from(forgetful(log_odds)))["factors"]["recency"]["fits"]
    assert fits[slope]["low"] < planted < fits[slope]["high"]
    assert fits[slope]["value"] == pytest.approx(planted, rel=0.2)
    assert np.sign(fits["lead"]["low"]) == np.sign(fits["lead"]["high"]) == winner
    assert sum(point["chances"] for point in fits["points"]) == fits["chances"]


def test_copying_a_members_chances_does_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    values, member = rng.uniform(1, 99, 900), rng.integers(60, size=900)
    outcome = rng.random(900) < expit(-0.5 * np.log(values))
    once = compare_curves(values, outcome, member)["fits"]
    often = compare_curves(*(np.tile(each, 5) for each in (values, outcome, member)))["fits"]
    assert often["exponent"] == pytest.approx(once["exponent"])


def test_intervals_cover_the_truth_though_a_members_chances_go_together():
    rng, member, covered = np.random.default_rng(0), np.repeat(np.arange(100), 10), 0
    for _ in range(200):
        values = rng.normal(size=100)[member] + rng.normal(size=1000)
        outcome = rng.random(1000) < expit(rng.normal(size=100)[member])
        slope = logistic([values], outcome, member).slope()
        covered += slope["low"] < 0 < slope["high"]
    assert 180 <= covered <= 198


@pytest.mark.parametrize("values", [np.ones(400), np.arange(400) % 2 + 1.0, np.arange(1.0, 401)])
def test_nothing_is_fitted_to_under_three_values_or_to_a_perfect_split(values):
    assert compare_curves(values, np.arange(400) < 200, np.arange(400))["fits"] is None


@pytest.mark.parametrize(
    ("unit", "zone", "grain"),
    [("s", 0, "second"), ("D", 0, "day"), ("M", 0, "month"), ("M", -7200, "month")],
)
def test_rounded_times_are_noticed(unit, zone, grain):
    posts = posts_from(forgetful(np.zeros_like, members=20))
    times = posts.time.astype("datetime64[s]").astype(f"datetime64[{unit}]").astype("datetime64[s]")
    assert time_grain(replace(posts, time=times.astype(np.int64) + zone)) == grain


def test_a_stray_exact_date_among_monthly_ones_gives_no_age_of_days():
    first = int(np.datetime64("2010-03-01", "s").astype(int))
    visits = ("x", 0), ("y", 3)
    rows = [
        (n, item, "a", first + (n == 0) * days * DAY) for n in range(9) for item, days in visits
    ]
    assert not chances_of(posts_from(rows)).recency.any()


@pytest.mark.parametrize(
    ("arrange", "kind"),
    [
        (list, "typed"),
        (sorted, "alphabetical"),
        (lambda tags: sorted(tags, key=lambda tag: int(tag[1:]) * 37 % 101), "fixed"),
    ],
)
def test_sorting_is_noticed(arrange, kind):
    posts = posts_from([(u, i, arrange(tags), t) for u, i, tags, t in chains()])
    assert order_of(posts)["kind"] == kind
    assert order_of(shuffled(posts, np.random.default_rng(0)))["kind"] == "random"


def test_narrow_windows_beat_the_control_only_where_one_tag_leads_to_the_next():
    posts = posts_from(chains())
    bigram, *_, whole = compare_windows(posts)["rows"]
    assert bigram["over_shuffled"]["low"] > 0
    assert bigram["over_shuffled"]["value"] == pytest.approx(bigram["ndcg"] - bigram["shuffled"])
    assert bigram["over_whole"]["value"] == pytest.approx(bigram["ndcg"] - whole["ndcg"])
    blind = compare_windows(shuffled(posts, np.random.default_rng(1)))["rows"][0]["over_shuffled"]
    assert blind["low"] < 0 < blind["high"]
