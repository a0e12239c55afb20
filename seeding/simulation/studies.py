"""Simulated studies, repeated: what each strategy gains, and how many people tell them apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding import strategies
from seeding.analysis.inference import difference, estimate_gain, holm, pairwise_tests
from seeding.candidates import Candidates
from seeding.information import Additions
from seeding.progress import Progress, silent
from seeding.simulation.participants import Page, simulate_adaptive_arm, simulate_arm
from seeding.strategies import ADAPTIVE, PERSONALIZED, personalized

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Simulation:
    candidates: Candidates
    arms: Sequence[str]
    people: int  # who finish, in each arm
    runs: int
    seed: int

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The strategies that cannot run on this data, and why."""
        reasons = {
            name: "No tag meets its rule."
            for name in self.arms
            if not strategies.rank_for_all(self.candidates, name, self.seed)
        }
        if PERSONALIZED in self.arms and not self.candidates.folksonomy.members:
            reasons[PERSONALIZED] = "The data set names no members."
        return reasons

    def studies(self, progress: Progress = silent) -> Iterator[dict[str, Additions]]:
        """Each run's applications by arm, grouped by person in order of arrival."""
        arms = [name for name in self.arms if name not in self.left_out]
        personal = self._personal_rankings() if PERSONALIZED in arms else []
        for run in range(self.runs):
            progress(run / self.runs, f"Simulating study {run + 1} of {self.runs}")
            own = personal[run * self.people : (run + 1) * self.people]
            yield {name: self._additions(self._play(name, run, own)) for name in arms}

    def _play(self, strategy: str, run: int, personal: list[list[str]]) -> Iterator[list[Page]]:
        # A stream for each arm and run, so that adding an arm changes no other.
        rng = Random(f"{self.seed}/{strategy}/{run}")
        if strategy in ADAPTIVE:
            return simulate_adaptive_arm(self.candidates, strategy, self.people, rng)
        if strategy == PERSONALIZED:
            return simulate_arm(self.candidates, personal, rng)
        picks = strategies.rank_for_all(self.candidates, strategy, rng.getrandbits(32))
        return simulate_arm(self.candidates, [self._labels(picks)] * self.people, rng)

    def _personal_rankings(self) -> list[list[str]]:
        """For every run in turn, members drawn without replacement as far as there are enough."""
        rng, members = Random(f"{self.seed}/members"), self.candidates.folksonomy.members
        pool = members * -(-self.people // len(members))
        drawn = [member for _ in range(self.runs) for member in rng.sample(pool, self.people)]
        distinct = list(dict.fromkeys(drawn))
        histories = personalized.member_histories(self.candidates, distinct)
        rankings = map(self._labels, personalized.rank_for_each(self.candidates, histories))
        ranking_of = dict(zip(distinct, rankings, strict=True))
        return [ranking_of[member] for member in drawn]

    def _labels(self, picks: Sequence[strategies.Pick]) -> list[str]:
        return [self.candidates.folksonomy.tags[pick.tag] for pick in picks]

    def _additions(self, people: Iterator[list[Page]]) -> Additions:
        rows = [
            (person, page.tag, item)
            for person, pages in enumerate(people)
            for page in pages
            for item in page.chosen
        ]
        added = pd.DataFrame(rows, columns=["group", "tag", "item"], dtype=object)
        return Additions(self.candidates.folksonomy, added, self.people)


@dataclass(frozen=True)
class Power:
    """At each size, the share of runs in which the report's tests part two arms."""

    in_total: NDArray[np.float64]
    per_person: NDArray[np.float64]
    lead: NDArray[np.float64]  # the first arm's mean total gain less the second's


def power_by_pair(
    simulation: Simulation, sizes: Sequence[int], progress: Progress = silent
) -> dict[tuple[str, str], Power]:
    """People answer one after another, so the first of a large study are a small study."""
    rng = np.random.default_rng(simulation.seed)
    found: defaultdict[tuple[str, str], Power] = defaultdict(
        lambda: Power(*np.zeros((3, len(sizes))))
    )
    for study in simulation.studies(progress):
        gains = {arm: additions.group_gains() for arm, additions in study.items()}
        pairs = list(combinations(study, 2))
        for at, size in enumerate(sizes):
            totals = {arm: estimate_gain(study[arm], rng, np.arange(size)) for arm in study}
            tests = [difference(totals[first], totals[second]) for first, second in pairs]
            for pair, p in zip(
                pairs, holm([test[1] if test else None for test in tests]), strict=True
            ):
                found[pair].in_total[at] += p is not None and p < SIGNIFICANCE
                found[pair].lead[at] += totals[pair[0]].gain - totals[pair[1]].gain
            for one in pairwise_tests({arm: own[:size] for arm, own in gains.items()}):
                found[one.first, one.second].per_person[at] += one.p_holm < SIGNIFICANCE
    return {
        pair: Power(*(sums / simulation.runs for sums in vars(one).values()))
        for pair, one in found.items()
    }
