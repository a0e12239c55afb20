from collections import Counter
from math import log2

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from seeding.analysis.inference import gain_interval
from seeding.information import Additions, entropies
from seeding.readers.dataset import read_dataset
from tests.corpora import folksonomy_of
from tests.realdata import DATA

pairs = st.lists(st.tuples(st.sampled_from("12345"), st.sampled_from("abcd")), max_size=30)
new_pairs = st.lists(st.tuples(st.sampled_from("34567"), st.sampled_from("cdef")), max_size=12)


def naive_efficiency(applied):
    total = len(applied)
    items, tags = Counter(item for item, _ in applied), Counter(tag for _, tag in applied)
    return sum(
        n / total * log2(n * total / (items[item] * tags[tag]))
        for (item, tag), n in Counter(applied).items()
    )


def anonymous(applied):
    return folksonomy_of([("", item, tag) for item, tag in applied])


def additions(base, *groups):
    rows = [(group, *pair) for group, added in enumerate(groups) for pair in added]
    frame = pd.DataFrame(rows, columns=["group", "item", "tag"])
    return Additions(anonymous(base), frame, len(groups))


def test_a_tag_of_its_own_on_each_of_four_items_gives_two_bits():
    assert entropies(anonymous(list(zip("1234", "abcd", strict=True)))).efficiency == 2


def test_every_tag_on_every_item_gives_nothing():
    measured = entropies(anonymous([(item, tag) for item in "1234" for tag in "ab"]))

    assert (measured.efficiency, measured.item_given_tag, measured.tag_given_item) == (0, 2, 1)


@given(pairs.filter(bool))
def test_efficiency_is_mutual_information(applied):
    assert entropies(anonymous(applied)).efficiency == pytest.approx(naive_efficiency(applied))


@given(pairs.filter(bool), new_pairs, new_pairs)
def test_incremental_gains_equal_a_recount(base, first, second):
    def recount(added):
        return pytest.approx(naive_efficiency(base + added) - naive_efficiency(base), abs=1e-12)

    added = additions(base, first, second)

    assert added.gain() == recount(first + second)
    assert added.group_gains().tolist() == [recount(first), recount(second)]
    assert added.gains(sparse.csr_array([[2, 0]]))[0] == recount(first + first)
    assert added.new_pairs == len(set(first + second) - set(base))


def test_added_tags_match_in_any_spelling():
    base = [("1", "film noir"), ("2", "heist")]

    assert additions(base, [("1", "Film  NOIR")]).new_pairs == 0


def test_the_interval_surrounds_the_gain_and_repeats_with_its_seed():
    base = [(str(item), "abcd"[item % 4]) for item in range(60)]
    added = additions(base, *([(str(n), "e"), (str(n % 3), "f")] * (1 + n % 2) for n in range(9)))

    low, high = gain_interval(added, np.random.default_rng(1))

    assert low < added.gain() < high
    assert gain_interval(added, np.random.default_rng(1)) == (low, high)


def test_one_person_has_no_interval():
    assert gain_interval(additions([("1", "a")], [("2", "b")]), np.random.default_rng(1)) is None


@pytest.mark.realdata
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ml-latest-small", (9.668631, 9.713334, 7.596745)),
        ("hetrec-movielens", (11.149974, 11.536190, 7.702220)),
    ],
)
def test_reference_values(name, expected):
    measured = entropies(read_dataset(DATA / name).corpus.folksonomy)

    assert (measured.tag, measured.item, measured.efficiency) == pytest.approx(expected, abs=1e-6)
