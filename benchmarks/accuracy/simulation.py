"""Simulated gains: `python -m benchmarks.accuracy.simulation DATA...`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from seeding.strategies import STRATEGY_LABELS
from tests.installation import Installation


def measure(tagseed: Installation, source: Path) -> None:
    name = source.name
    tagseed.json("import_dataset", source, "--name", name)
    every = [f"--strategy={strategy}" for strategy in STRATEGY_LABELS]
    for arm in tagseed.json("simulate", name, *every, "--runs=20")["conditions"].values():
        low, high = arm["gain_interval"]
        detail = f"{low:+.4f} to {high:+.4f}, {arm['new_pairs']:.0f} new pairs"
        print(f"{name}, {arm['label']}: {arm['gain']:+.4f} bits ({detail})")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        with TemporaryDirectory() as folder, Installation(folder) as installation:
            measure(installation, Path(path).resolve())
