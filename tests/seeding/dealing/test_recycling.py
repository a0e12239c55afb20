from collections import Counter
from random import Random

import pytest

from seeding.candidates import Candidates
from seeding.dealing.recycling import Stock, deal, offer, plan_pages
from seeding.protocol import Protocol
from seeding.simulation.participants import simulate_arm
from tests.corpora import random_corpus

PROTOCOL = Protocol()
FILMS = list("abcdefgh")


@pytest.mark.parametrize(("taggers", "shown"), [(9, "abcdef"), (10, "bcdefg")])
def test_the_tenth_tagger_retires_a_movie(taggers, shown):
    assert offer(Stock(FILMS, {"a": taggers}), PROTOCOL) == list(shown)


@pytest.mark.parametrize(("held", "shown"), [(2, "abcdef"), (3, "bcdefg")])
def test_open_pages_hold_the_last_places(held, shown):
    assert offer(Stock(FILMS, {"a": 7}, {"a": held}), PROTOCOL) == list(shown)


def test_a_tag_that_runs_low_shows_what_is_left_with_held_places_last():
    stock = Stock(FILMS, dict.fromkeys("cdef", 10), {"a": 12, "b": 10})

    assert offer(stock, PROTOCOL) == list("ghba")


def test_a_tag_that_runs_out_gives_way_to_the_next_that_has_not():
    stocks = {"noir": Stock("a", {"a": 10}), "heist": Stock("b", {"b": 11}), "war": Stock("c")}

    assert deal("noir", ["heist", "war"], stocks.get, PROTOCOL) == ("war", ["c"])
    assert deal("noir", ["heist"], stocks.get, PROTOCOL) is None
    assert deal("noir", ["war"], stocks.get, Protocol(replace_spent_tags=False)) is None


def test_each_person_gets_the_top_tags_in_an_order_of_their_own():
    ranking = [f"t{rank:02}" for rank in range(30)]
    first, second = (plan_pages(ranking, PROTOCOL, Random(seed)) for seed in (1, 2))

    assert sorted(first) == sorted(second) == ranking[:20]
    assert first != second


def test_simulated_people_obey_recycling_and_never_see_a_tag_twice():
    corpus = random_corpus(3)
    candidates = Candidates(corpus, corpus.genome, Protocol(tags_per_participant=4, retire_above=2))
    ranking = [corpus.folksonomy.tags[tag] for tag in candidates.tags]

    people = list(simulate_arm(candidates, [ranking] * 40, Random(1)))

    pages = [page for own in people for page in own]
    assert max(Counter((page.tag, item) for page in pages for item in page.chosen).values()) == 3
    assert any(page.tag != page.planned for page in pages)
    assert all(len({page.tag for page in own}) == len(own) for own in people)
    assert people == list(simulate_arm(candidates, [ranking] * 40, Random(1)))
