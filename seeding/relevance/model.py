"""From signals to a score on the Tag Genome's scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.relevance.matrices import Floats
from seeding.relevance.signals import Evidence, gather_evidence
from seeding.relevance.trust import trust_in_claims
from seeding.relevance.votes import independence

# Log-odds per unit of each signal, fitted to the real genome's scores for 177 movies.
# `python -m benchmarks.relevance DATA_FOLDER --refit` derives them again.
WEIGHTS = {
    "constant": -5.36,
    "vagueness": 2.66,
    "renown": 2.79,
    "applied": 2.07,
    "synonym": 2.89,
    "genre": 0.94,
    "text": 5.2,
    "breadth": 0.42,
    "silence": -0.91,
    "company": 8.93,
    "likeness": 6.52,
    # Set, not fitted: those movies have too few directors who are also tags.
    "person": 5.0,
}
# A score above this is a claim that the tag fits, and is made only as far as the tag is trusted.
UNDECIDED = 0.5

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
        scores = np.reciprocal(1 + np.exp(-log_odds))

        values = {name: np.broadcast_to(v, scores.shape) for name, v in signals.values.items()}
        for row, tag in enumerate(tags):
            items = np.flatnonzero(scores[row] > UNDECIDED)
            claims = {name: value[row, items] for name, value in values.items()}
            trust = trust_in_claims(
                claims,
                inferred=log_odds[row, items] - self.weights["applied"] * claims["applied"],
                independence=self.independence[tag],
                predictability=signals.predictability[row],
                is_name=self.evidence.wording.is_name[tag],
            )
            scores[row, items] = UNDECIDED + trust * (scores[row, items] - UNDECIDED)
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
