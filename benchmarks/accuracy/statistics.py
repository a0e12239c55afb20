"""Error rates of the report: `python -m benchmarks.accuracy.statistics DATA_SET [RUNS]`.

Simulated arms on the same tags differ only by chance, so 5% of tests should find a difference,
and 95% of intervals should hold the mean gain of all the runs. The textbook methods, which take
people to be independent, are measured beside ours.
"""

import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from scipy import sparse, stats

from seeding.analysis import inference
from seeding.candidates import Candidates, used_enough
from seeding.information import Additions
from seeding.protocol import Protocol
from seeding.readers.dataset import read_dataset
from seeding.relevance.estimate import estimate_genome
from seeding.simulation.participants import simulate_adaptive_arm, simulate_arm
from seeding.strategies import ADAPTIVE, rank_for_all

STRATEGIES = ("baseline", "opportunity-gap", "potential", *ADAPTIVE)
SIZES = (10, 20, 38, 100)
SMALLER = 0.7  # the paper's smallest arm against its largest
RESAMPLES = 200
PARTNERS = 10  # each run is tested against this many others


def bootstrap_interval(additions: Additions, size: int, rng: np.random.Generator) -> np.ndarray:
    weights = np.zeros((RESAMPLES, len(additions.sizes)))
    weights[:, :size] = rng.multinomial(size, np.full(size, 1 / size), RESAMPLES)
    gains = additions.gains(sparse.csr_array(weights))
    centre = inference.gains_of(additions, [np.arange(size)])
    return np.quantile(gains - gains.mean(), [0.025, 0.975]) + centre


def error_rates(
    candidates: Candidates, strategy: str, sizes: tuple[int, ...], runs: int
) -> dict[int, dict[str, float]]:
    """An arm's first people are an arm of that size, so one run serves every size."""
    folksonomy, rng = candidates.folksonomy, np.random.default_rng(0)
    ranking = [folksonomy.tags[pick.tag] for pick in rank_for_all(candidates, strategy, 0)]
    gains, estimates, bootstraps = [], defaultdict(list), defaultdict(list)
    for run in range(runs):
        draws = Random(f"check/{strategy}/{run}")
        if strategy in ADAPTIVE:
            arm = simulate_adaptive_arm(candidates, strategy, max(sizes), draws)
        else:
            arm = simulate_arm(candidates, [ranking] * max(sizes), draws)
        ticks = [
            (person, page.tag, item)
            for person, pages in enumerate(arm)
            for page in pages
            for item in page.chosen
        ]
        added = pd.DataFrame(ticks, columns=["group", "tag", "item"])
        additions = Additions(folksonomy, added, max(sizes))
        gains.append(additions.group_gains())
        for size in sizes:
            estimates[size].append(inference.estimate_gain(additions, rng, np.arange(size)))
            bootstraps[size].append(bootstrap_interval(additions, size, rng))

    pairs = [(a, b) for a, b in combinations(range(runs), 2) if b - a <= PARTNERS]
    firsts, seconds = (np.array(gains)[list(side)] for side in zip(*pairs, strict=True))
    rates = {}
    for size in sizes:
        own = estimates[size]
        truth = np.mean([one.gain for one in own])
        found = {
            "covered, bootstrap": [low <= truth <= high for low, high in bootstraps[size]],
            "covered": [one.interval[0] <= truth <= one.interval[1] for one in own],
            # The standard error against the true one.
            "width": [one.error for one in own] / np.std([one.gain for one in own], ddof=1),
            "totals": [inference.difference(own[a], own[b])[1] < 0.05 for a, b in pairs],
        }
        for name, other in (("equal", size), ("unequal", round(size * SMALLER))):
            x, y = firsts[:, :size], seconds[:, :other]
            plain = stats.mannwhitneyu(x, y, axis=1, method="asymptotic").pvalue
            found[f"{name}, plain"] = plain < 0.05
            found[name] = [inference.rank_sum(*two)[0] < 0.05 for two in zip(x, y, strict=True)]
        rates[size] = {name: float(np.mean(hits)) for name, hits in found.items()}
    return rates


def main(path: Path, runs: int) -> None:
    corpus, protocol = read_dataset(path).corpus, Protocol()
    tags = np.flatnonzero(used_enough(corpus.folksonomy, protocol, estimated=True))
    candidates = Candidates(corpus, corpus.genome or estimate_genome(corpus, tags), protocol)
    rows = {
        (strategy, size): rates
        for strategy in STRATEGIES
        for size, rates in error_rates(candidates, strategy, SIZES, runs).items()
    }
    print(f"Per cent of {runs} simulated runs")
    print((100 * pd.DataFrame(rows).T).round(1).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300)
