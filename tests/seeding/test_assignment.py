from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from seeding.assignment import assign
from seeding.protocol import Protocol
from seeding.strategies import PAPER_STRATEGIES

ARMS = list(PAPER_STRATEGIES)


@given(st.lists(st.lists(st.booleans(), max_size=30), max_size=4), st.integers(0, 99))
def test_arms_differ_by_at_most_one_in_a_stratum_after_every_wave(waves, seed):
    sizes = Counter()
    for histories in waves:
        arms = assign(histories, ARMS, sizes, Protocol(), Random(seed))
        sizes.update(zip(arms, histories, strict=True))

        assert sizes["personalized", False] == 0
        for stratum, open_to in ((True, ARMS), (False, ARMS[:4])):
            counts = [sizes[arm, stratum] for arm in open_to]
            assert max(counts) - min(counts) <= 1
    assert sizes.total() == sum(map(len, waves))


def test_equal_totals_gives_the_papers_arms():
    arms = assign([True] * 600 + [False] * 1011, ARMS, {}, Protocol(equal_totals=True), Random(1))

    assert sorted(Counter(arms).values()) == [322, 322, 322, 322, 323]
    assert "personalized" not in arms[600:]


def test_a_persons_place_in_the_list_does_not_decide_their_arm():
    first = Counter(assign([True] * 7, ARMS, {}, Protocol(), Random(n))[0] for n in range(500))

    assert all(70 < first[arm] < 130 for arm in ARMS)


def test_someone_with_no_suitable_arm_gets_none():
    arms = assign([False, True], ["personalized"], {}, Protocol(), Random(1))

    assert arms == [None, "personalized"]
