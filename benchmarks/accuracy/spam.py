"""The figures of docs/method/network.md: `python -m benchmarks.accuracy.spam DATA_FOLDER`."""

import sys
from pathlib import Path

import numpy as np

from seeding.folksonomy import Folksonomy
from seeding.network.spam import suspects
from seeding.readers.dataset import read_dataset
from tests.spam import KINDS, with_spam

DATA_SETS = (
    *("citeulike-a", "hetrec-movielens", "hetrec-lastfm"),
    *("flickr-dresden", "ml-latest-small", "stackexchange-bicycles-meta"),
)
SEEDS = (101, 102, 103)  # the defaults were chosen on seeds 0 to 4


def found(folksonomy: Folksonomy, seed: int, kind: str | None) -> int:
    spammed, planted = with_spam(folksonomy, seed, kind)
    return len(planted & {suspect.item for suspect in suspects(spammed, 20)})


if __name__ == "__main__":
    real = {name: read_dataset(Path(sys.argv[1], name)).corpus.folksonomy for name in DATA_SETS}
    print("| Data set |", " | ".join([*KINDS, "two of each"]), "| Largest 20 listed |")
    for name, folksonomy in real.items():
        worst = [min(found(folksonomy, seed, kind) for seed in SEEDS) for kind in (*KINDS, None)]
        largest = np.argsort(-np.bincount(folksonomy.pair_counts.indices))[:20]
        listed = len({suspect.item for suspect in suspects(folksonomy, 20)} & set(largest))
        print(f"| `{name}` |", " | ".join(map(str, [*worst, listed])), "|", flush=True)
