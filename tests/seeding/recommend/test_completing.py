import tracemalloc
from collections import Counter
from math import exp, log

import numpy as np
import pytest
from scipy import sparse

from seeding.cooccurrence import SUM, Cooccurrence, Promotion, conditional, jaccard
from seeding.errors import InputError
from seeding.recommend.methods import method_named
from seeding.recommend.queries import queries_for
from tests.posting import anonymous, posts_from


def typing(posts, *rows):
    typed = [[list(row).index(tag) + 1 if tag in row else 0 for tag in posts.tags] for row in rows]
    asked = posts.select(np.zeros(len(rows), int))
    return queries_for(asked, posts, sparse.csr_array(np.array(typed, float)))


def scored(name, posts, *rows):
    scores = method_named(name).fit(posts).scores(typing(posts, *rows)).toarray()
    return [{tag: s for tag, s in zip(posts.tags, row, strict=True) if s} for row in scores]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("bigram", {"b": 2}),
        ("trigram", {"b": 2, "c": 2}),
        ("ngram-4", {"b": 2, "c": 2, "d": 1}),
        ("ngram", {"b": 2, "c": 2, "d": 1, "e": 1}),
    ],
)
def test_a_window_counts_both_ways_and_stops_at_the_end_of_a_post(name, expected):
    assert scored(name, anonymous(["abcde", "cba", "f"]), "a") == [expected]


@pytest.mark.parametrize("name", ["ngram-1", "ngram-51"])
def test_an_impossible_window_is_refused(name):
    with pytest.raises(InputError, match="2 to 50"):
        method_named(name)


def test_vote_and_sum_count_items_whoever_tagged_them():
    rows = [("u", "x", "a"), ("v", "x", "ab"), ("w", "x", "b"), ("u", "y", "ac"), ("u", "z", "cb")]
    posts = posts_from([(*row, None) for row in rows])
    assert scored("vote", posts, "ac") == [{"b": 2}]
    assert scored("sum", posts, "a") == [{"b": 0.5, "c": 0.5}]
    merged = Cooccurrence(posts.item_tags).merged(typing(posts, "a").typed, jaccard, SUM)
    assert merged.toarray()[0] == pytest.approx([0, 1 / 3, 1 / 3])


def test_neighbours_do_not_depend_on_what_was_asked_before():
    item_tags = sparse.csr_array(np.random.default_rng(0).random((60, 200)) < 0.2)
    used, tags = Cooccurrence(item_tags), np.array([7, 3, 5])
    used.nearest(tags[:2], conditional, 2)
    for measure, length in [(conditional, 30), (jaccard, 30), (jaccard, 150)]:
        again = used.nearest(tags, measure, length)
        assert again.nnz == len(tags) * length
        assert (again != Cooccurrence(item_tags).nearest(tags, measure, length)).nnz == 0


@pytest.mark.parametrize(
    ("name", "length", "constants"),
    [("vote", 10, ()), ("sum", 10, ()), ("vote-plus", 25, (1, 1, 4)), ("sum-plus", 25, (0, 1, 3))],
)
def test_merging_follows_the_formulas_in_blocks_of_any_size(name, length, constants, monkeypatch):
    monkeypatch.setattr("seeding.matrices._BLOCK_CELLS", 100)
    rng, tags = np.random.default_rng(0), [f"t{n:02}" for n in range(40)]
    items = [list(rng.choice(tags, rng.integers(1, 12), replace=False)) for _ in range(80)]
    uses = Counter(tag for item in items for tag in item)

    def peaked(peak, tag):
        return peak / (peak + abs(peak - log(uses[tag]))) if peak else 1

    rows = [[], *items[:6]]
    for typed, found in zip(rows, scored(name, anonymous(items), *rows), strict=True):
        expected = Counter()
        for given in typed:
            shared = Counter(t for item in items if given in item for t in item if t not in typed)
            for place, tag in enumerate(sorted(shared, key=lambda t: (-shared[t], t))[:length]):
                score = shared[tag] / uses[given] if "sum" in name else 1
                if constants:
                    k_s, k_d, k_r = constants
                    score *= peaked(k_s, given) * peaked(k_d, tag) * k_r / (k_r + place)
                expected[tag] += score
        assert found == pytest.approx(dict(expected))


def test_promotion_peaks_at_the_same_share_of_the_items():
    assert Promotion(9, 11, 4).scaled_to(52_000_000) == Promotion(9, 11, 4)
    smaller = Promotion(0, 12, 3).scaled_to(52_000)
    assert (smaller.stability, exp(smaller.descriptiveness)) == pytest.approx((0, exp(12) / 1000))


@pytest.mark.parametrize("name", ["trigram", "ngram", "vote-plus"])
def test_a_post_of_thousands_of_tags_needs_little_memory(name):
    tags = [f"t{n:05}" for n in range(20_000)]
    posts = anonymous([tags])
    queries = typing(posts, tags[:20])
    tracemalloc.start()
    first = method_named(name).fit(posts).suggest(queries)[0, 0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert first == 20
    assert peak < 50e6  # all pairs would take 4.8 GB
