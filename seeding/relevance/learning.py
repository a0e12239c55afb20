"""Fitting the estimator to a corpus, and to its judgements if it has any."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.folksonomy import Folksonomy, positions
from seeding.progress import Progress, part_of, silent
from seeding.relevance.correction import Examples, fit_correction
from seeding.relevance.encoder import Encoder
from seeding.relevance.model import UNDECIDED, WEIGHTS, RelevanceModel
from seeding.relevance.signals import gather_evidence
from seeding.relevance.votes import independence

# The relevance that each answer from 1 to 5 stands for.
TARGETS = (0, 0.1, 0.5, 0.9, 1)
# People are asked about pairs that are likely to fit, and a model of those alone would raise every
# score. So each judged pair brings an anchor of this weight: its tag on a random item, at the score
# that the pair has without judgements.
ANCHOR = 0.3


def fit_relevance(
    corpus: Corpus,
    tags: NDArray[np.intp],
    encoder: Encoder | None = None,
    progress: Progress = silent,
) -> RelevanceModel:
    """A model that can score these tags."""
    judged = None
    if corpus.judgements is not None:
        corpus = corpus.knowing(corpus.judgements["tag"].unique())
        judged = _by_pair(corpus.judgements, corpus.folksonomy)  # type: ignore[arg-type]
        tags = np.union1d(tags, judged["tag"])
    evidence = gather_evidence(corpus, tags, encoder, part_of(progress, 0, 0.7))
    weights = {name: both[encoder is None] for name, both in WEIGHTS.items()}
    model = RelevanceModel(evidence, independence(corpus.folksonomy), weights)
    if judged is None or (judged := judged[evidence.known_items[judged["item"]]]).empty:
        return model
    examples = _examples(model, judged, part_of(progress, 0.7, 1))
    fits = (judged["target"] > UNDECIDED).to_numpy(np.float32)
    cells = judged["tag"].to_numpy(), judged["item"].to_numpy()
    return replace(
        model,
        correction=fit_correction(evidence, examples),
        approved=sparse.csr_array((fits, cells), evidence.strengths.shape),
    )


def _by_pair(judgements: pd.DataFrame, folksonomy: Folksonomy) -> pd.DataFrame:
    """Each pair's mean target and total weight, in an order that the rows' does not change."""
    tags = folksonomy.tag_positions(judgements["tag"])
    rows = pd.DataFrame(
        {
            "key": np.array(folksonomy.keys, object)[tags],
            "tag": tags,
            "item": positions(judgements["item"], folksonomy.items),
            "weight": judgements["weight"].to_numpy(),
        }
    )
    rows["target"] = rows["weight"] * np.interp(judgements["score"], range(1, 6), TARGETS)
    pairs = rows[rows["item"] >= 0].groupby(["key", "tag", "item"], as_index=False).sum()
    return pairs.assign(target=pairs["target"] / pairs["weight"])


def _examples(model: RelevanceModel, judged: pd.DataFrame, progress: Progress) -> Examples:
    evidence, count = model.evidence, len(judged)
    # A study shows popular items, so those are drawn more. The seed is fixed, as scores must be.
    chances = np.sqrt(1.0 + evidence.applications, dtype=np.float64) * evidence.known_items
    anchors = np.random.default_rng(0).choice(len(chances), count, p=chances / chances.sum())
    tags, items = np.tile(judged["tag"], 2), np.concatenate([judged["item"], anchors])
    distinct, rows = np.unique(tags, return_inverse=True)
    by_tag = np.argsort(rows, kind="stable")
    wanted = iter(np.split(items[by_tag], np.cumsum(np.bincount(rows))))
    every_item, parts = np.arange(len(chances)), []
    for start, block in model.blocks(distinct):
        progress(start / len(distinct), f"Learning from judgements of {count:,} pairs")
        for signals, log_odds in model.log_odds(block):
            scores, own = model.trusted(signals, log_odds, every_item), next(wanted)
            parts.append(np.transpose([scores[own], log_odds[own], *signals.at(own).values()]))
    table = np.concatenate(parts)[np.argsort(by_tag)]
    return Examples(
        tags,
        items,
        targets=np.concatenate([judged["target"], table[count:, 0]], dtype=np.float32),
        weights=np.concatenate([judged["weight"], np.full(count, ANCHOR)], dtype=np.float32),
        judged=np.arange(2 * count) < count,
        signals=table[:, 2:],
        log_odds=table[:, 1],
    )
