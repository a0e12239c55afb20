"""How well scores agree with people's judgements of relevance."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.folksonomy import positions, tag_key
from seeding.genome import Genome
from seeding.judgements import FITS
from seeding.progress import Progress, silent
from seeding.relevance.encoder import Encoder
from seeding.relevance.learning import fit_relevance

BANDS = (0, 0.2, 0.4, 0.65, 0.8, 0.9, 1)


@dataclass(frozen=True)
class Accuracy:
    auc: float  # 4 or 5 against 1 to 3; NaN without both
    mae: float  # on the scale of 1 to 5
    answers: int
    unscored: int  # answers whose pair could not be scored, and got the mean score


def estimated_scores(
    corpus: Corpus, judgements: pd.DataFrame, encoder: Encoder | None, progress: Progress = silent
) -> NDArray[np.float32]:
    """The estimate for each row's `tag` and `item`; NaN where nothing is known of the item."""
    corpus = corpus.knowing(judgements["tag"].unique())
    tags = corpus.folksonomy.tag_positions(judgements["tag"])
    model = fit_relevance(corpus, np.unique(tags), encoder, progress)
    return model.score_pairs(tags, positions(judgements["item"], corpus.folksonomy.items))


def genome_scores(genome: Genome, judgements: pd.DataFrame) -> NDArray[np.float32]:
    """The same from an imported genome; NaN where it lacks the tag or the item."""
    tags = positions(map(tag_key, judgements["tag"]), [tag_key(tag) for tag in genome.tags])
    items = positions(judgements["item"], genome.items)
    scores = np.full(len(tags), np.nan, np.float32)
    if (known := (tags >= 0) & (items >= 0)).any():
        scores[known] = genome.scores[tags[known], items[known]]
    return scores


def calibration(scores: NDArray[np.float32], judgements: pd.DataFrame) -> list[dict[str, Any]]:
    """For each band of scores, its answers and the share of them that say the tag fits."""
    scored = ~np.isnan(scores)
    fits = judgements["score"].to_numpy()[scored] >= FITS
    band = np.searchsorted(np.array(BANDS[1:-1], np.float32), scores[scored])
    return [
        {
            "above": above,
            "up_to": up_to,
            "answers": int((band == place).sum()),
            "fits": float(fits[band == place].mean()) if place in band else None,
        }
        for place, (above, up_to) in enumerate(pairwise(BANDS))
    ]


def measure_accuracy(scores: NDArray[np.floating], judgements: pd.DataFrame) -> Accuracy:
    """Compare one score for each row with the answer in its `score` column."""
    answers = judgements["score"].to_numpy(np.float64)
    scores, answers = scores[answers >= 1].astype(np.float64), answers[answers >= 1]
    unscored = np.isnan(scores)
    if unscored.all():
        return Accuracy(np.nan, np.nan, len(answers), len(answers))
    scores[unscored] = scores[~unscored].mean()
    return Accuracy(
        auc=auc(scores, answers >= FITS),
        # A score s predicts the answer 1 + 4s (Vig, Sen, Riedl 2012).
        mae=float(np.abs(1 + 4 * scores - answers).mean()),
        answers=len(answers),
        unscored=int(unscored.sum()),
    )


def auc(scores: NDArray[np.floating], positive: NDArray[np.bool_]) -> float:
    """The chance that a positive outscores a negative, ties counting half (Mann-Whitney U)."""
    positives, negatives = int(positive.sum()), int((~positive).sum())
    if not positives or not negatives:
        return np.nan
    ranks = pd.Series(scores).rank().to_numpy()
    return float((ranks[positive].sum() - positives * (positives + 1) / 2) / positives / negatives)
