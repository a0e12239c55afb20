from dataclasses import replace

import numpy as np
import pytest

from seeding.judgements import held_out, judgements_from_pages, judgements_of
from seeding.relevance.estimate import estimate_genome
from tests.planted import TOPICS, everything, make_corpus, offerable, planted, scores_of

CORPUS = make_corpus(planted())


def judged(rows):
    return replace(CORPUS, judgements=judgements_of(rows))


def test_a_tick_outweighs_an_unticked_tile_and_an_unseen_one_says_nothing():
    judgements = judgements_from_pages([("noir", ["a", "b", "c"], ["a"], ["c"])])

    ticked, unticked = judgements.itertuples()
    assert (ticked.item, ticked.score, unticked.item, unticked.score) == ("a", 5, "b", 1)
    assert ticked.weight > unticked.weight > 0


def test_a_pair_that_people_reject_is_no_longer_offered():
    corpus = judged([("noir-2", "Noir2", 1, 1)] * 30 + [("noir-7", "noir2", 5, 1)] * 30)

    assert "noir-2" not in offerable(corpus, "noir2")
    assert "noir-7" in offerable(corpus, "noir2")


def test_what_people_say_of_some_items_reaches_others_like_them_and_no_further():
    rows = [
        (f"{topic}-{n}", "noir2", 5 if topic in ("noir", "court") else 1, 1)
        for topic in TOPICS
        for n in range(15)
    ]

    offered = offerable(judged(rows * 3), "noir2")

    assert "court-19" in offered
    assert {item.split("-")[0] for item in offered} == {"noir", "court"}


def test_asking_only_about_pairs_that_fit_makes_no_other_pair_ideal():
    rows = [(item, tag, 5, 1) for _, item, tag in planted()]

    scores = scores_of(judged(rows), "noir2")

    assert scores[~scores.index.str.startswith("noir")].max() < 0.4


def test_the_order_of_judgements_changes_no_score():
    rows = [(f"noir-{n}", tag, 1 + n % 5, 1) for n in range(20) for tag in ("noir2", "unapplied")]

    np.testing.assert_allclose(
        scores_of(judged(rows), "noir2"), scores_of(judged(rows[::-1]), "noir2"), atol=1e-5
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rows", [[], [("absent", "noir2", 5, 1)], [("noir-1", "new", 3, 1)]])
def test_judgements_that_say_next_to_nothing_change_next_to_nothing(rows):
    genome = estimate_genome(judged(rows), everything(CORPUS))

    plain = estimate_genome(CORPUS, everything(CORPUS))
    assert abs(genome.scores - plain.scores).max() < 0.1


def test_a_pair_is_held_out_with_all_its_spellings():
    lower, upper = (
        held_out(judgements_of((str(n), tag, 5, 1) for n in range(1000))) for tag in ("a", "A")
    )

    assert (lower == upper).all()
    assert lower.mean() == pytest.approx(0.2, abs=0.04)
