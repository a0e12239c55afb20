from dataclasses import replace
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seeding import strategies
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.protocol import Protocol
from seeding.provenance import Provenance
from seeding.readers.dataset import read_dataset
from seeding.shortfalls import shortfalls
from seeding.strategies import personalized
from tests.corpora import corpus_of, random_corpus
from tests.realdata import DATA
from tests.seeding.naive import Naive, best_first

seeds = st.integers(0, 10_000)
LOOSE = Protocol(min_applications=1, min_members=1, min_offerable=1)


def candidates_of(corpus, protocol=None):
    return Candidates(corpus, corpus.genome, protocol or Protocol())


def ranked(candidates, strategy, seed=0):
    picks = strategies.rank_for_all(candidates, strategy, seed)
    return {candidates.folksonomy.tags[pick.tag]: pick.score for pick in picks}


def personal(candidates, member):
    histories = personalized.member_histories(candidates, [member])
    (picks,) = personalized.rank_for_each(candidates, histories, 100)
    return [(candidates.folksonomy.tags[pick.tag], pick.filled) for pick in picks]


def fits(items, among="12345678"):
    return {item: 0.9 if item in items else 0.1 for item in among}


@pytest.fixture
def worked():
    """Eight films. Noir fits 1 to 4 and is on 1 and 2; heist fits 5 and 6 and is on 5."""
    rows = [("ann", "1", "noir"), ("bob", "1", "noir"), ("bob", "2", "noir")]
    rows += [("cy", "5", "heist"), ("bob", "5", "heist"), ("dee", "3", "gloomy")]
    return corpus_of(
        rows,
        {"noir": fits("1234"), "heist": fits("56"), "gloomy": fits("123")},
        popularity={"3": 5, "4": 9},
        usage={"noir": (100, 6, 4, 3, 1), "heist": (10, 2, 2, 0, 0), "gloomy": (50, 0, 0, 0, 0)},
    )


NOIR_GAP = 4 / 6 * log(10) / (100 * log(3 + 1e-6))
HEIST_GAP = 1 / 2 * log(4) / (10 * log(2 + 1e-6))
NOIR_POTENTIAL = 6 / 8 * 0.918296  # two of the six films without it are ideal
HEIST_POTENTIAL = 7 / 8 * 0.591673  # one of seven


def test_opportunity_gap_by_hand_leaves_out_a_tag_without_demand(worked):
    scores = ranked(candidates_of(worked, LOOSE), "opportunity-gap")

    assert list(scores) == ["heist", "noir"]
    assert scores == pytest.approx({"heist": HEIST_GAP, "noir": NOIR_GAP})


def test_potential_by_hand(worked):
    scores = ranked(candidates_of(worked, LOOSE), "potential")

    assert list(scores) == ["gloomy", "noir", "heist"]
    assert (scores["noir"], scores["heist"]) == pytest.approx((NOIR_POTENTIAL, HEIST_POTENTIAL))


def test_hybrid_by_hand(worked):
    assert ranked(candidates_of(worked, LOOSE), "hybrid") == pytest.approx(
        {"heist": HEIST_GAP * HEIST_POTENTIAL, "noir": NOIR_GAP * NOIR_POTENTIAL}
    )


def test_personalized_by_hand_puts_the_similar_first_and_marks_the_filler(worked):
    # Dee's "gloomy" goes with noir. It avoids heist, which shares information but is not similar.
    assert personal(candidates_of(worked, LOOSE), "dee") == [("noir", False), ("heist", True)]


def test_baseline_by_hand_draws_from_the_band_then_widens_downward():
    # Cumulative shares of the 100 applications: 10, 20, 30, 40, 50, 59 and so on.
    uses = dict(zip("abcdefghijk", [10, 10, 10, 10, 10, 9, 9, 8, 8, 8, 8], strict=True))
    rows = [(f"u{n}", "1", tag) for tag, count in uses.items() for n in range(count)]
    candidates = candidates_of(corpus_of(rows, {tag: fits("12") for tag in uses}), LOOSE)

    draws = {"".join(ranked(candidates, "baseline", seed)) for seed in range(8)}

    assert {("".join(sorted(draw[:4])), draw[4:]) for draw in draws} == {("bcde", "fghijk")}
    assert len(draws) > 1
    assert list(ranked(candidates, "baseline", 3)) == list(ranked(candidates, "baseline", 3))


def test_a_tags_items_are_ideal_untagged_and_most_popular_first(worked):
    (noir,) = worked.folksonomy.tag_positions(["noir"])

    assert list(candidates_of(worked, LOOSE).offers(noir)) == ["4", "3"]


def test_a_score_on_the_threshold_is_not_ideal():
    corpus = corpus_of([("ann", "1", "noir")], {"noir": {"1": 1, "2": 0.65, "3": 0.651, "4": 0.8}})

    assert list(candidates_of(corpus, LOOSE).offers(0)) == ["3", "4"]
    assert list(candidates_of(corpus, replace(LOOSE, ideal_above=0.8)).offers(0)) == []


def test_a_scored_item_that_the_data_lacks_counts_but_is_not_offered():
    corpus = corpus_of([("ann", "1", "noir")], {"noir": fits("123", "12345")}, items=["1", "2"])
    candidates = candidates_of(corpus, LOOSE)

    assert list(candidates.offers(0)) == ["2"]
    assert candidates.potential[0] == pytest.approx(4 / 5)


def test_ties_break_by_tag_text():
    rows = [("ann", "1", tag) for tag in ("pear", "Zebra", "apple")]
    corpus = corpus_of(rows, {tag: fits("12") for _, _, tag in rows})

    assert list(ranked(candidates_of(corpus, LOOSE), "potential")) == ["apple", "pear", "Zebra"]


def test_an_excluded_tag_is_never_seeded(worked):
    protocol = replace(LOOSE, excluded_tags=["NOIR", "unheard of"])

    assert set(ranked(candidates_of(worked, protocol), "potential")) == {"gloomy", "heist"}


def test_estimated_relevance_asks_for_more_members_and_has_a_floor(worked):
    estimate = replace(worked.genome, provenance=Provenance("estimated", "A guess."), floor=0.3)
    protocol = replace(LOOSE, min_members_estimated=2)

    assert set(ranked(Candidates(worked, estimate, protocol), "potential")) == {"heist", "noir"}
    with pytest.raises(InputError, match=r"kept from 0\.3"):
        Candidates(worked, estimate, replace(protocol, ideal_above=0.2))


def test_estimated_usage_is_exposure_and_taggers_and_says_so(worked):
    candidates = candidates_of(replace(worked, usage=None), LOOSE)

    assert candidates.folksonomy.tags == ["gloomy", "heist", "noir"]
    assert candidates.usage.views.tolist() == [5, 0, 0]
    assert candidates.usage.clicks.tolist() == [2, 3, 3]
    assert [(c["of"], c["kind"]) for c in candidates.caveats] == [("usage", "estimated")]


def test_small_data_is_told_where_it_falls_short(worked):
    assert shortfalls(candidates_of(worked), {"Hybrid": []}) == [
        "The data set is too small for this protocol: none of its 3 tags can be seeded (1 have at "
        "least 3 applications by at least 2 members; 0 of those fit at least 6 movies that lack "
        "them)."
    ]


@given(seeds)
@settings(max_examples=15)
def test_shared_strategies_agree_with_a_naive_computation(seed):
    corpus = random_corpus(seed)
    naive, candidates = Naive(corpus), candidates_of(corpus)

    for strategy in ("opportunity-gap", "potential", "hybrid"):
        expected = getattr(naive, strategy.replace("-", "_"))()
        assert ranked(candidates, strategy) == pytest.approx(expected)
        assert list(ranked(candidates, strategy)) == best_first(expected)
    tags = corpus.folksonomy.tags
    drawn = strategies.rank_for_all(candidates, "baseline", seed)
    assert {tags[pick.tag] for pick in drawn if not pick.filled} == naive.band()
    for tag in candidates.tags:
        assert list(candidates.offers(tag)) == naive.offers(tags[tag])


@given(seeds)
@settings(max_examples=10)
def test_personalized_agrees_with_a_naive_computation(seed):
    corpus = random_corpus(seed, members=40)
    naive, candidates = Naive(corpus), candidates_of(corpus, Protocol(similar_tags=5))

    for member in corpus.folksonomy.members[:3]:
        assert personal(candidates, member) == naive.personalized(member, 5)


def test_personalized_is_the_same_alone_or_in_a_crowd(monkeypatch):
    candidates = candidates_of(random_corpus(1), Protocol(similar_tags=5))
    histories = personalized.member_histories(candidates, candidates.folksonomy.members)
    alone = [next(personalized.rank_for_each(candidates, [own], 20)) for own in histories]
    monkeypatch.setattr(personalized, "_OWN_TAGS_AT_ONCE", 4)

    assert list(personalized.rank_for_each(candidates, histories, 20)) == alone


@pytest.mark.realdata
def test_the_baseline_band_of_hetrec_holds_204_tags():
    corpus = read_dataset(DATA / "hetrec-movielens", relevance=DATA / "genome-177").corpus
    candidates = candidates_of(corpus)
    candidates.tags = np.arange(len(corpus.folksonomy.tags))

    assert sum(not p.filled for p in strategies.rank_for_all(candidates, "baseline", 0)) == 204
