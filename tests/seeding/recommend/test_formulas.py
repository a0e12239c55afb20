"""Worked cases, and the formulas as they are written against our faster forms of them."""

import tracemalloc
from dataclasses import replace
from math import e, log

import numpy as np
import pytest

from seeding.matrices import count_pairs
from seeding.readers.dataset import read_dataset
from seeding.recommend.measures import hits_of
from seeding.recommend.methods import METHODS, folkrank
from seeding.recommend.posts import posts_of
from seeding.recommend.queries import queries_for
from seeding.recommend.splits import leave_last_out
from tests.posts import ask, make_posts, scores_by_tag
from tests.realdata import DATA

POSTS = make_posts(
    [
        ("ann", "alien", 1, "space dark"),
        ("ann", "brazil", 97, "funny dark"),
        ("bob", "casino", 20, "crime dark"),
        ("bob", "dune", 96, "space long"),
        ("cat", "casino", 84, "crime"),
        ("cat", "alien", 100, "space"),
    ],
    follows={("ann", "bob"), ("ann", "cat")},
)


def shares(**values):
    return {tag: value / sum(values.values()) for tag, value in values.items()}


def added(*parts, weight=1):
    return {tag: weight * sum(p.get(tag, 0) for p in parts) for tag in set().union(*parts)}


# Ann tags Casino at 100: her posts are 99 and 3 seconds old, and Casino has crime twice, dark once.
ITEM = shares(crime=2, dark=1)
BLL = shares(space=1 / 10, dark=1 / 10 + 1 / 2, funny=1 / 2)
ASSOCIATION = {"space": 1 / 3 * 1 / 5, "dark": 2 / 3 * 1 / 4 + 1 / 3, "funny": 1 / 3 * 1 / 3}
BLL_AC = shares(**added(BLL, ASSOCIATION))
GIRP = {
    "space": 1 / 4 * log(3) * log(3) ** -log(3),
    "dark": 2 / 4 * log(3) * log(2) ** -log(3),
    "funny": 1 / 4 * log(2) * log(2) ** -log(2),
}
BLL_I = shares(space=100**-1.7, dark=100**-1.7 + 4**-1.7, funny=4**-1.7)
# Cat's post at 100 is not yet in the past.
BLL_S = shares(crime=80**-1.25 + 16**-1.25, dark=80**-1.25, space=4**-1.25, long=4**-1.25)
WORKED = {
    "mp": {"space": 3, "dark": 3, "crime": 2, "funny": 1, "long": 1},
    "mp-u": {"space": 1, "dark": 2, "funny": 1},
    "mp-r": {"crime": 2, "dark": 1},
    "mp-ur": added(shares(space=e, dark=e**2, funny=e), shares(crime=e**2, dark=e)),
    "cf": {"crime": 2 / 5 + 1 / 4, "dark": 2 / 5},
    "girptm": added(GIRP, ITEM),
    "bll": BLL,
    "bll-ac": BLL_AC,
    "act-r": added(BLL_AC, ITEM, weight=0.5),
    "bll-i": BLL_I,
    "mp-s": {"crime": 2, "dark": 1, "space": 1, "long": 1},
    "mr-s": {"crime": 1 / 16, "dark": 1 / 80, "space": 1 / 4, "long": 1 / 4},
    "bll-s": BLL_S,
    "bll-is": added(BLL_I, BLL_S),
}


def listed(name, posts, queries):
    return [posts.tags[tag] for tag in METHODS[name].fit(posts).suggest(queries)[0] if tag >= 0]


@pytest.mark.parametrize("name", WORKED)
def test_worked_case(name):
    assert scores_by_tag(METHODS[name], POSTS, "ann", "casino", 100) == pytest.approx(WORKED[name])


def test_the_most_recent_tags_come_in_the_order_typed():
    assert listed("mr-i", POSTS, ask(POSTS, "ann", "casino", 100)) == ["funny", "dark", "space"]


def test_on_a_new_item_neighbours_offer_their_latest_post_and_so_does_the_member():
    assert scores_by_tag(METHODS["cf"], POSTS, "ann", "new", 100) == pytest.approx(
        {"funny": 1, "dark": 1, "space": 2 / 5 + 1 / 4, "long": 2 / 5}
    )


def test_only_the_twenty_nearest_neighbours_vote():
    near = [(f"near{n}", "dune", 1, "space") for n in range(20)]
    posts = make_posts([*near, ("zed", "dune", 1, "space long"), ("ann", "alien", 1, "space")])

    assert scores_by_tag(METHODS["cf"], posts, "ann", "dune", 2) == {"space": 20}


def test_a_tag_used_a_thousand_times_does_not_crowd_out_the_rest():
    posts = make_posts([("ann", f"{n}", n, "dark" if n else "funny") for n in range(1000)])

    assert listed("mp-ur", posts, ask(posts, "ann", "new", 1000)) == ["dark", "funny"]


def test_the_most_popular_tags_fill_a_list_however_many_are_typed():
    posts = make_posts([("ann", "alien", 1, " ".join(f"{n:03}" for n in range(200)))])
    typed = count_pairs(np.zeros(150, int), np.arange(150), (1, 200))
    queries = replace(ask(posts, "ann", "new", 2), typed=typed)

    assert listed("mp", posts, queries) == [str(n) for n in range(150, 160)]


@pytest.mark.parametrize(("member", "item"), [("ann", "casino"), ("bob", "new"), ("new", "dune")])
@pytest.mark.parametrize(("negligible", "error"), [(0, 1e-6), (folkrank.NEGLIGIBLE, 1e-4)])
def test_folkrank_is_the_difference_of_two_runs(member, item, negligible, error, monkeypatch):
    monkeypatch.setattr(folkrank, "NEGLIGIBLE", negligible)
    monkeypatch.setattr(folkrank, "_NODES_AT_ONCE", 3)
    kinds = POSTS.tags, POSTS.items, POSTS.members
    nodes = [node for kind in kinds for node in kind]
    edges = np.zeros((len(nodes), len(nodes)))
    for post, tag in zip(POSTS.post, POSTS.tag, strict=True):
        names = POSTS.tags[tag], POSTS.items[POSTS.item[post]], POSTS.members[POSTS.member[post]]
        ends = [nodes.index(name) for name in names]
        edges[np.ix_(ends, ends)] += 1 - np.eye(3)
    even = np.array([1 / len(kind) for kind in kinds for _ in kind])
    preferred = np.where(np.isin(nodes, POSTS.tags), even, even / 2)
    preferred += np.isin(nodes, [member, item]) / 2

    def run(preference):
        weights = even
        for _ in range(10):
            weights = 0.7 * (edges / edges.sum(axis=0)) @ weights + 0.3 * preference
        return weights[: len(POSTS.tags)]

    expected = dict(zip(POSTS.tags, run(preferred) - run(even), strict=True))
    found = scores_by_tag(METHODS["folkrank"], POSTS, member, item, 100)
    assert found == pytest.approx(expected, abs=error)


@pytest.mark.parametrize("name", ["mp-u", "mp-ur", "cf", "folkrank", "girptm", "act-r", "mr-i"])
def test_a_tag_coined_since_the_fit_is_suggested_to_its_author(name):
    posts = make_posts([("ann", "alien", 1, "space"), ("ann", "brazil", 2, "coined")])
    recommender = METHODS[name].fit(posts.select(np.array([0])))

    assert posts.tags.index("coined") in recommender.suggest(ask(posts, "ann", "new", 3))


@pytest.mark.realdata
def test_last_fm_gives_the_figures_of_tagrec():
    tagrec = {"mp": 0.1136, "mp-u": 0.2912, "mp-r": 0.2775, "mp-ur": 0.3812, "cf": 0.3114}
    tagrec |= {"folkrank": 0.3955, "girptm": 0.3931, "bll": 0.3123, "bll-ac": 0.3741}
    tagrec |= {"act-r": 0.4224}
    training, test = leave_last_out(posts_of(read_dataset(DATA / "hetrec-lastfm").corpus))
    queries = queries_for(test, training)

    ours = {
        name: hits_of(METHODS[name].fit(training).suggest(queries), test).ndcg().mean()
        for name in tagrec
    }

    assert len(test) == 1640
    assert ours == pytest.approx(tagrec, abs=0.006)


@pytest.mark.parametrize("name", ["act-r", "learned"])
def test_a_post_of_thousands_of_tags_is_not_paired_up(name):
    pasted = ("bob", "alien", 1, " ".join(f"t{n}" for n in range(3000)))
    posts = make_posts([pasted, ("ann", "dune", 1, "dark"), ("ann", "heat", 2, "dark")])
    tracemalloc.start()
    first = listed(name, posts, ask(posts, "ann", "alien", 3))[0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert first == "dark"
    assert peak < 30e6  # one table of all pairs would take 108 MB
