"""Random assignment of people to arms, in shuffled blocks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from seeding.protocol import Protocol
from seeding.strategies import PERSONALIZED


def open_arms(strategies: Sequence[str], has_history: bool, protocol: Protocol) -> list[str]:
    """Personalized needs tags of one's own, either applied in the past or named at the start."""
    has_tags = has_history or protocol.known_tags_offered
    return [strategy for strategy in strategies if has_tags or strategy != PERSONALIZED]


def assign(
    histories: Sequence[bool],
    strategies: Sequence[str],
    enrolled: Mapping[tuple[str, bool], int],
    protocol: Protocol,
    rng: Random,
) -> list[str | None]:
    """An arm for each person, given whether they have tagged before; None if no arm suits.

    `enrolled` counts earlier waves by arm and history, so that this one evens them out. Arms are
    balanced within each of the two strata or, with `equal_totals`, overall.
    """
    arms: list[str | None] = [None] * len(histories)
    sizes = Counter(enrolled)
    # People without history go first, so that the others can make up the totals.
    for stratum in (False, True):
        people = [place for place, history in enumerate(histories) if history == stratum]
        rng.shuffle(people)
        counted = (False, True) if protocol.equal_totals else (stratum,)
        while people and (choices := open_arms(strategies, stratum, protocol)):
            size = {arm: sum(sizes[arm, history] for history in counted) for arm in choices}
            block = [arm for arm in choices if size[arm] == min(size.values())]
            for arm in rng.sample(block, min(len(block), len(people))):
                arms[people.pop()] = arm
                sizes[arm, stratum] += 1
    return arms
