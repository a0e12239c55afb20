"""How well scores agree with people's judgements of relevance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.folksonomy import Folksonomy, positions
from seeding.relevance.model import RelevanceModel

FITS = 4  # of 1 to 5; "not sure" is -1


@dataclass(frozen=True)
class Accuracy:
    auc: float  # 4 or 5 against 1 to 3; NaN without both
    mae: float  # on the scale of 1 to 5
    answers: int
    unscored: int  # answers whose pair could not be scored, and got the mean score


def score_judgements(
    model: RelevanceModel, folksonomy: Folksonomy, judgements: pd.DataFrame
) -> NDArray[np.float32]:
    """The score for each row's `tag` and `item`; NaN where the data set lacks either."""
    return model.score_pairs(
        folksonomy.tag_positions(judgements["tag"]),
        positions(judgements["item"].astype(str), folksonomy.items),
    )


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
