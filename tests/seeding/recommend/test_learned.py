"""What `learned` promises beyond the contract of all methods."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from seeding.matrices import count_pairs
from seeding.readers.dataset import read_dataset
from seeding.recommend.measures import hits_of
from seeding.recommend.methods.activation import ActR
from seeding.recommend.methods.learned import features, lessons
from seeding.recommend.methods.learned.cells import Cells
from seeding.recommend.methods.learned.crowd import Crowd, survey
from seeding.recommend.methods.learned.features import Evidence
from seeding.recommend.methods.learned.method import Learned
from seeding.recommend.methods.learned.trees import LEAVES, Trees, arrays_of, grow_trees
from seeding.recommend.posts import posts_of
from seeding.recommend.splits import Split, leave_last_out
from tests.posts import ask, make_posts
from tests.realdata import DATA

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

POSTS = make_posts(
    [
        ("ann", "alien", 1, "space dark"),
        ("ann", "brazil", 97, "funny dark"),
        ("bob", "alien", 20, "space scary"),
        ("bob", "casino", 50, "crime mafia"),
        ("cat", "casino", 84, "crime"),
    ]
)


def described(posts, queries):
    """By tag and feature, for one query."""
    evidence = Evidence(Crowd(posts, survey(posts)), queries)
    found = evidence.features()
    return {
        posts.tags[tag]: {name: values[row] for name, values in found.items()}
        for row, tag in enumerate(evidence.candidates.tag)
    }


def suggested(posts, queries):
    return [posts.tags[tag] for tag in Learned.fit(posts).suggest(queries, 3)[0]]


def ndcg(method, split):
    return hits_of(method.fit(split.training).suggest(split.queries), split.test).ndcg().mean()


def rotating(timed):
    """A narrow folksonomy whose members go round three tags, so the stalest always comes next."""
    return make_posts(
        [
            (f"m{member}", f"{member}-{post}", timed * (post + 1), f"{member}-{post % 3}")
            for member in range(60)
            for post in range(7 + member % 3)
        ]
    )


def test_features_of_a_worked_case():
    tags = described(POSTS, ask(POSTS, "ann", "casino", 100))

    assert tags["dark"]["uses"] == 2
    assert tags["dark"]["activation"] == pytest.approx(100**-0.5 + 4**-0.5)
    assert (tags["space"]["posts since use"], tags["space"]["seconds since use"]) == (2, 100)
    assert tags["crime"]["posts since use"] == features.NEVER
    assert tags["crime"]["share of item"] == pytest.approx(2 / 3)
    # On Alien, two posts ago, she shared "space" with Bob and left his "scary".
    assert tags["scary"]["passed over"] == pytest.approx(2**-0.5)
    assert tags["space"]["passed over"] == tags["space"]["used unprompted"] == 0
    assert tags["dark"]["used unprompted"] == pytest.approx(1 + 2**-0.5)


def test_a_post_made_since_the_fit_counts_as_it_will_after_the_next():
    queries = ask(POSTS, "ann", "casino", 100)
    stale, fresh = described(POSTS.select(POSTS.member != 0), queries), described(POSTS, queries)

    for name in "uses", "activation", "copies", "taken up", "used unprompted":
        assert stale["space"][name] == fresh["space"][name]


def test_only_the_latest_posts_are_remembered(monkeypatch):
    monkeypatch.setattr(features, "REMEMBERED", 1)
    tags = described(POSTS, ask(POSTS, "ann", "casino", 100))

    assert (tags["dark"]["uses"], tags["space"]["uses"]) == (1, 0)


def test_the_numbering_of_items_changes_nothing():
    backwards = replace(POSTS, items=POSTS.items[::-1], item=len(POSTS.items) - 1 - POSTS.item)
    one, other = (described(posts, ask(posts, "cat", "alien", 100)) for posts in (POSTS, backwards))

    assert one == {tag: pytest.approx(values) for tag, values in other.items()}


def test_a_lesson_never_sees_its_own_post_or_a_later_one():
    # Every tag is used once, so only a leak could make a right one a candidate.
    rows = [(f"m{n % 20}", f"i{n % 7}", n + 1, f"a{n} b{n}") for n in range(100)]
    found = lessons.gather_lessons(make_posts(rows), np.random.default_rng(0), lambda *_: None)

    assert len(found) >= 4
    assert not any(some.wanted.any() for some in found)


def test_peeling_stops_at_enough_posts(monkeypatch):
    monkeypatch.setattr(lessons, "LESSONS", 150)
    splits = list(lessons.peeled(rotating(timed=True), np.random.default_rng(0)))

    assert [len(split.test) for split in splits] == [60, 60, 30]


@pytest.mark.parametrize("timed", [True, False])
def test_learns_a_habit_that_recency_gets_wrong(timed):
    split = Split(*leave_last_out(rotating(timed)))
    recommender = Learned.fit(split.training)

    assert hits_of(recommender.suggest(split.queries), split.test).precision(1).mean() == 1
    if timed:
        assert ndcg(ActR, split) < 0.7
    else:
        live = replace(split.queries, time=split.queries.time + 10**9)
        assert (recommender.scores(live) != recommender.scores(split.queries)).nnz == 0


def test_a_stranger_on_a_new_item_gets_what_most_members_use():
    assert set(suggested(POSTS, ask(POSTS, "dan", "dune", 100))[:2]) == {"crime", "space"}


def test_follows_what_is_typed():
    crime = np.array([POSTS.tags.index("crime")])
    typed = count_pairs(np.array([0]), crime, (1, len(POSTS.tags)))

    assert suggested(POSTS, replace(ask(POSTS, "dan", "dune", 100), typed=typed))[0] == "mafia"


def test_trees_score_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(2500, 4)).round(1).astype(np.float32)
    wanted = table[:, 0] * table[:, 1] + rng.normal(size=len(table)) > 0
    booster = HistGradientBoostingClassifier(max_iter=5, max_leaf_nodes=LEAVES).fit(table, wanted)

    gaps = Trees(arrays_of(booster)).log_odds(table) - booster.decision_function(table)
    assert np.ptp(gaps) < 1e-5


def test_trees_split_at_the_features_own_values():
    table = np.repeat(np.float32([[0.5], [7], [1e10]]), 100, axis=0)
    trees = Trees(grow_trees(table, table[:, 0] == 7, np.ones(300), seed=0))

    low, middle, high = trees.log_odds(table[::100])
    assert middle > max(low, high) + 4


def test_strongest_cells_agree_with_sorting():
    rng = np.random.default_rng(0)
    cells = Cells(rng.integers(9, size=200), np.arange(200), rng.integers(20, size=200) / 7)
    ordered = sorted(zip(cells.row, -cells.value, cells.column, strict=True))
    best = [[column for row, _, column in ordered if row == n][:5] for n in range(9)]

    assert cells.strongest(5).column.tolist() == np.concatenate(best).tolist()


@pytest.mark.realdata
def test_beats_act_r_by_a_tenth_on_validation_posts():
    training, _ = leave_last_out(posts_of(read_dataset(DATA / "hetrec-movielens").corpus))
    split = Split(*leave_last_out(training))

    assert ndcg(Learned, split) > 1.1 * ndcg(ActR, split)
