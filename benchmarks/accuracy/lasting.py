"""How often each test of the lasting effect reports one, in simulated communities.

Usage: python -m benchmarks.accuracy.lasting [COMMUNITIES [FIRST_SEED]]
"""

import sys

import numpy as np

from seeding.analysis.before_after import Windows
from seeding.analysis.lasting import lasting_effect, logged_days
from tests.traffic import LAST, OPENED, PUBLISHED, simulate_traffic

# The planted effect, how many tags are seeded, and whether they are rarely seen ones.
CASES = [(0, 60, True), (0, 20, True), (0, 60, False), (0.5, 60, True), (0.5, 60, False)]
TESTS = [(group, p) for p in ("chi_squared_p", "p") for group in ("unseeded", "matched")]


def main(communities: int = 100, first_seed: int = 1000) -> None:
    print("effect seeded rare |", *(f"{group}:{p}" for group, p in TESTS), "| summary covered")
    for effect, size, rare in CASES:
        rejected, summaries, covered = [], [], []
        for seed in range(first_seed, first_seed + communities):
            rng = np.random.default_rng(seed)
            events, seeded, others = simulate_traffic(rng, effect, size, rare=rare)
            windows, logged = [Windows.around(OPENED, PUBLISHED, 68)], logged_days(events, LAST)
            found = lasting_effect(events, seeded, others, windows, logged, rng)
            tested = [one for one in found if one["p_holm"] is not None]
            rejected += [[one[group][p] < 0.05 for group, p in TESTS] for one in tested]
            summaries.append(any(one["p_holm"] < 0.05 for one in tested))
            intervals = (one["matched"]["interval"] for one in tested)
            covered += [low <= effect <= high for low, high in intervals]
        rates = [*np.mean(rejected, axis=0), np.mean(summaries), np.mean(covered)]
        print(effect, size, rare, "|", *(f"{rate:.1%}" for rate in rates), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
