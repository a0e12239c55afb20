"""Rules for scaling the promotion constants, by nDCG@10 on posts held out of the training posts.

python -m benchmarks.accuracy.promotion FOLDER...
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from seeding.cooccurrence import (
    PAPERS_ITEMS,
    SUM_PLUS,
    VOTE_PLUS,
    Cooccurrence,
    Promotion,
    conditional,
)
from seeding.readers.dataset import read_dataset
from seeding.recommend.base import LIST_LENGTH, best_tags
from seeding.recommend.measures import hits_of
from seeding.recommend.posts import posts_of
from seeding.recommend.splits import half_typed, hold_out


def rules(paper: Promotion, items: int) -> dict[str, Promotion]:
    power = float(np.log(items) / np.log(PAPERS_ITEMS))
    return {
        "unscaled": paper,
        "same power of the items": Promotion(
            paper.stability * power, paper.descriptiveness * power, paper.rank
        ),
        "same share of the items": paper.scaled_to(items),
        "rank alone": Promotion(0, 0, paper.rank),
    }


def main() -> None:
    found: dict[str, list[float]] = {}
    for folder in sys.argv[1:]:
        training, _ = hold_out(posts_of(read_dataset(Path(folder)).corpus))
        split = half_typed(*hold_out(training))
        together, typed = Cooccurrence(split.training.item_tags), split.queries.typed
        for name, merging in (("vote-plus", VOTE_PLUS), ("sum-plus", SUM_PLUS)):
            assert merging.promotion
            for rule, promotion in rules(merging.promotion, together.tagged_items).items():
                scores = together.merged(typed, conditional, replace(merging, promotion=promotion))
                hits = hits_of(best_tags(scores, typed, LIST_LENGTH), split.test)
                found.setdefault(f"{name}, {rule}", []).append(hits.ndcg().mean())
    for label, figures in found.items():
        print(f"{label:36}", *(f"{each:.4f}" for each in figures), f"mean {np.mean(figures):.4f}")


if __name__ == "__main__":
    main()
