"""From signals to a score on the Tag Genome's scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.relevance.matrices import Floats
from seeding.relevance.signals import Evidence, gather_evidence
from seeding.relevance.votes import independence

# Log-odds per unit of each signal, fitted to the real genome's scores for 177 movies.
# `python -m benchmarks.relevance DATA_FOLDER --refit` derives them again.
WEIGHTS = {
    "constant": -2.4,
    "vagueness": 0.7,
    "renown": 0.9,
    "applied": 1.7,
    "labels": 0.8,
    "text": 2.2,
    "company": 3.0,
    "likeness": 2.4,
}
# A score above this is a claim that the tag fits, and is made only as far as the tag is trusted.
UNDECIDED = 0.4
# Trust rises from none to full between these values.
PREDICTABLE = (0.0, 0.12)
INDEPENDENT = (0.2, 0.6)

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class RelevanceModel:
    """Scores any tag of a corpus on any of its items. Both are given as positions."""

    evidence: Evidence
    independence: Floats
    weights: Mapping[str, float]

    def score_tags(self, tags: NDArray[np.intp]) -> Floats:
        """Tags by all items, from 0 to 1; NaN for an item of which nothing is known."""
        signals = self.evidence.signals(tags)
        log_odds = np.zeros((len(tags), len(self.evidence.exposure)), np.float32)
        for name, weight in self.weights.items():
            log_odds += np.float32(weight) * signals.values[name]
        scores = 1 / (1 + np.exp(-log_odds))

        row, item = np.nonzero(scores > UNDECIDED)
        shared = np.interp(self.independence[tags], INDEPENDENT, (0, 1))
        predictable = np.interp(signals.predictability, PREDICTABLE, (0, 1))
        # An application needs no predicting: an actor's name fits the films that carry it.
        applied = signals.values["applied"][row, item]
        trust = shared[row] * np.maximum(predictable[row], applied)
        scores[row, item] = UNDECIDED + trust * (scores[row, item] - UNDECIDED)
        scores[:, ~self.evidence.known_items] = np.nan
        return scores

    def score_blocks(self, tags: NDArray[np.intp]) -> Iterator[tuple[int, Floats]]:
        """`score_tags` in bounded memory: where in `tags` each block starts, and its scores."""
        size = max(_CELLS_AT_ONCE // max(len(self.evidence.exposure), 1), 1)
        for start in range(0, len(tags), size):
            yield start, self.score_tags(tags[start : start + size])

    def score_pairs(self, tags: NDArray[np.intp], items: NDArray[np.intp]) -> Floats:
        """One score for each (tag, item); NaN where either is -1 or the item is unknown."""
        scores = np.full(len(tags), np.nan, np.float32)
        pairs = np.flatnonzero((tags >= 0) & (items >= 0))
        distinct, rows = np.unique(tags[pairs], return_inverse=True)
        for start, block in self.score_blocks(distinct):
            inside = (rows >= start) & (rows < start + len(block))
            scores[pairs[inside]] = block[rows[inside] - start, items[pairs[inside]]]
        return scores


def fit_relevance(corpus: Corpus, progress: Progress = silent) -> RelevanceModel:
    evidence = gather_evidence(corpus, progress)
    return RelevanceModel(evidence, independence(corpus.folksonomy), WEIGHTS)
