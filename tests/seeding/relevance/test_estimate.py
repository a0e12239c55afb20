import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seeding.relevance import model
from seeding.relevance.estimate import FLOOR, estimate_genome
from seeding.relevance.learning import fit_relevance
from tests.planted import TOPICS, everything, make_corpus, offerable, planted, scores_of


@pytest.mark.parametrize("members", [True, False])
def test_a_tag_is_offered_on_the_rest_of_its_topic_and_nowhere_else(members):
    corpus = make_corpus([(member if members else "", *pair) for member, *pair in planted()])

    assert offerable(corpus, "noir2") == {"noir-2", "noir-7", "noir-12", "noir-17"}


def test_a_tag_scattered_over_every_topic_is_offered_nowhere():
    scattered = [(f"m{n}", f"{TOPICS[n % 8]}-{n // 8}", "dvd") for n in range(32)]

    assert offerable(make_corpus(planted() + scattered), "dvd") == set()


@pytest.mark.parametrize(("members", "offered"), [(1, False), (15, True)])
def test_one_members_tag_is_not_offered_however_predictable(members, offered):
    shelf = [(f"fan{n % members}", f"noir-{n}", "shelf") for n in range(15)]

    assert bool(offerable(make_corpus(planted() + shelf), "shelf")) == offered


def test_a_much_tagged_item_is_not_offered_a_tag_that_all_its_taggers_left_off():
    crowd = [(f"fan{n}", "noir-2", f"noir{tag}") for n in range(100) for tag in (0, 1, 3, 4)]
    repeats = [(f"fan{n}", f"noir-{item}", "noir2") for n in range(2) for item in (0, 1, 3, 4)]

    assert offerable(make_corpus(planted() + crowd + repeats), "noir2") == {
        "noir-7",
        "noir-12",
        "noir-17",
    }


def test_a_name_is_offered_by_the_credits_and_not_by_resemblance():
    named = [(f"m{n}", f"noir-{n}", "Ida Lupino") for n in range(15)]
    details = {"noir-15": {"actors": ["Ida Lupino"]}, "noir-0": {"directors": ["Ida Lupino"]}}
    details = {item: {"title": "Untitled", **credit} for item, credit in details.items()}

    assert offerable(make_corpus(planted() + named, details), "Ida Lupino") == {"noir-15"}


@pytest.mark.parametrize(
    ("detail", "carriers_too"),
    [
        ({"genres": ["Crime"]}, True),
        ({"directors": ["Jules Dassin"]}, True),
        ({"year": "1947"}, True),
        ({"title": "The Noir2s"}, False),
        ({"synopsis": "A noir2 of the docks."}, False),
    ],
)
def test_each_detail_is_evidence_about_an_untagged_item(detail, carriers_too):
    details = {
        f"{topic}-{n}": {"genres": [topic]} | (detail if carriers_too and topic == "noir" else {})
        for topic in TOPICS
        for n in range(20)
    }
    details |= {"with": {"genres": ["sport"]} | detail, "without": {"genres": ["sport"]}}

    scores = scores_of(make_corpus(planted(), details), "noir2")

    assert scores["with"] > scores["without"]


def test_an_item_of_which_nothing_is_known_is_left_out():
    corpus = make_corpus(planted(), {"blank": {"title": "Zzz"}})

    genome = estimate_genome(corpus, everything(corpus))

    assert genome.items == corpus.folksonomy.items[1:]
    assert np.isnan(scores_of(corpus, "noir2")["blank"])


def test_the_genome_says_what_it_was_estimated_from():
    corpus = make_corpus(planted(), {"noir-0": {"genres": ["Crime"]}})

    provenance = estimate_genome(corpus, everything(corpus)).provenance

    assert provenance.kind == "estimated"
    assert "genres" in provenance.note
    assert "actors" not in provenance.note


def test_progress_rises_to_one():
    corpus, shares = make_corpus(planted()), []

    estimate_genome(corpus, everything(corpus), lambda share, _: shares.append(share))

    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_blocks_change_no_score(monkeypatch):
    corpus = make_corpus(planted())
    whole = estimate_genome(corpus, everything(corpus))
    monkeypatch.setattr(model, "_CELLS_AT_ONCE", 1)

    in_blocks = estimate_genome(corpus, everything(corpus))

    np.testing.assert_array_equal(in_blocks.scores.toarray(), whole.scores.toarray())


def test_pairs_score_as_in_the_table_and_unknown_ones_as_nan():
    fitted = fit_relevance(make_corpus(planted()), np.array([3, 7]))
    table = fitted.score_tags(np.array([3, 7]))

    scores = fitted.score_pairs(np.array([7, -1, 3, 7]), np.array([5, 5, 9, -1]))

    np.testing.assert_array_equal(scores, [table[1, 5], np.nan, table[0, 9], np.nan])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[], [("", "1", "?")], planted()], ids=["none", "one", "many"])
def test_no_tags_give_an_empty_genome(rows):
    genome = estimate_genome(make_corpus(rows), np.arange(0))

    assert genome.tags == []
    assert genome.scores.shape == (0, len(genome.items))


words = st.sampled_from(["war", "gulf war", "wars", "?", "007", "Ida Lupino", "é"])
items = st.sampled_from("123456")
logs = st.lists(st.tuples(st.sampled_from(["", "a", "b", "c"]), items, words), min_size=1)
catalogues = st.dictionaries(
    items,
    st.fixed_dictionaries(
        {
            "title": words,
            "year": st.sampled_from(["", "1999", "2007-"]),
            "genres": st.lists(words, max_size=2),
            "actors": st.lists(words, max_size=2),
        }
    ),
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(logs, catalogues, st.data())
def test_any_choice_of_tags_gets_the_models_scores_from_the_floor_up(rows, details, data):
    corpus = make_corpus(rows, details or None)
    tags = data.draw(st.lists(st.sampled_from(everything(corpus).tolist()), unique=True))

    genome = estimate_genome(corpus, np.array(tags, np.intp))

    table = fit_relevance(corpus, everything(corpus)).score_tags(everything(corpus))
    table = table[:, [corpus.folksonomy.items.index(item) for item in genome.items]]
    assert ((table >= 0) & (table <= 1)).all()
    assert genome.tags == [corpus.folksonomy.tags[tag] for tag in tags]
    assert {item for _, item, _ in rows} <= set(genome.items)
    assert (genome.floor, genome.scores.dtype) == (FLOOR, np.float32)
    np.testing.assert_array_equal(genome.scores.toarray(), (table * (table >= FLOOR))[tags])


def test_a_tag_on_a_handful_of_items_does_not_borrow_the_rest_of_their_topic():
    golf = [(f"m{n}", f"sport-{n}", "golf") for n in range(5)]

    assert offerable(make_corpus(planted() + golf), "golf") == set()


def test_asking_about_a_tag_that_nobody_applied_changes_no_other_score():
    corpus = make_corpus([*planted(), ("m1", "noir-2", "noir2 classic")])

    scores = scores_of(corpus.knowing(["A classic", "NOIR2"]), "noir2")

    np.testing.assert_allclose(scores, scores_of(corpus, "noir2"), atol=1e-4)
