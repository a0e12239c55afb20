from collections import Counter
from math import log2
from random import Random

import pandas as pd
import pytest

from seeding.candidates import Candidates
from seeding.dealing.adaptive import Prospect, outlook
from seeding.information import Additions
from seeding.protocol import Protocol
from seeding.simulation.participants import simulate_adaptive_arm
from seeding.strategies import prospects, rank_for_all
from tests.fixtures import sample

ITEMS = [("crowded", 500, 0.9), ("quiet", 2, 0.8), ("middling", 20, 0.7)]
PAIRS = Protocol(items_per_page=2)


@pytest.fixture(scope="module")
def candidates():
    return Candidates(sample(), sample().genome, Protocol())


def f(n):
    return n * log2(n)


def test_a_pages_promise_by_hand():
    page = outlook(Prospect(5, ITEMS, False, 9), {"quiet": 4}, {"quiet": 4, "middling": 3}, PAIRS)

    dilution = (f(9 + 16) - f(9)) / 16  # six more on one item and ten on the other
    quiet = (f(10) - f(4) - (f(12) - f(6))) / 6
    middling = (f(10) - (f(33) - f(23))) / 10
    assert page.items == ["quiet", "middling", "crowded"]
    assert page.promise == pytest.approx(
        0.8 * (quiet + 9 - dilution) + 0.7 * (middling + 9 - dilution)
    )


def test_retired_items_go_and_those_that_other_tags_have_filled_drop_back():
    prospect = Prospect(5, ITEMS, False, 9)

    assert outlook(prospect, {"quiet": 10}, {}, PAIRS).items == ["middling", "crowded"]
    assert outlook(prospect, {}, {"quiet": 60}, PAIRS).items[0] == "middling"


def test_the_promise_is_close_to_the_exact_gain_of_filling_the_page(candidates):
    folksonomy = candidates.folksonomy
    for tag, prospect in list(prospects(candidates, "adaptive").items())[:10]:
        certain = Prospect(**vars(prospect) | {"items": [(i, n, 1) for i, n, _ in prospect.items]})
        page = outlook(certain, {}, {}, candidates.protocol)
        filled = pd.DataFrame({"tag": folksonomy.tags[tag], "item": page.items[:6] * 10})

        exact = Additions(folksonomy, filled).gain()

        assert 10 * page.promise / len(folksonomy) == pytest.approx(exact, abs=2e-5)


def test_adaptive_offers_only_the_popular_third_and_adaptive_tags_the_usual_items(candidates):
    popular = set(candidates.corpus.items["popularity"].nlargest(84).index)

    for tag, prospect in prospects(candidates, "adaptive").items():
        assert {item for item, _, _ in prospect.items} <= popular & set(candidates.offers(tag))
    for tag, prospect in prospects(candidates, "adaptive-tags").items():
        usual = list(candidates.offers(tag))[:6]
        assert outlook(prospect, {}, {}, candidates.protocol).items[:6] == usual


@pytest.mark.parametrize("strategy", ["adaptive", "adaptive-tags"])
def test_a_simulated_arm_starts_from_its_ranking_then_moves_on(candidates, strategy):
    opening = [candidates.folksonomy.tags[p.tag] for p in rank_for_all(candidates, strategy, 0)]

    people = list(simulate_adaptive_arm(candidates, strategy, 40, Random(1)))

    tags = [{page.tag for page in pages} for pages in people]
    assert tags[0] == set(opening[:20]) != tags[-1]
    assert {len(own) for own in tags} == {20}
    applied = Counter(
        (page.tag, item) for pages in people for page in pages for item in page.chosen
    )
    assert max(applied.values()) == 10
