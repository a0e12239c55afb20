"""From signals to a score on the Tag Genome's scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.relevance.encoder import Encoder
from seeding.relevance.matrices import Floats
from seeding.relevance.signals import Evidence, gather_evidence
from seeding.relevance.trust import trust_in_claims
from seeding.relevance.votes import independence

# Log-odds per unit of each signal, with a text encoder and without, fitted to the real genome's
# scores for 177 movies. `python -m benchmarks.relevance DATA_FOLDER --refit` derives them again.
WEIGHTS = {
    "constant": (-5.96, -6.39),
    "vagueness": (2.12, 2.0),
    "acclaim": (1.54, 1.98),
    "renown": (-2.74, -3.38),
    "attention": (0.84, 1.04),
    "rarity": (5.16, 5.08),
    "applied": (2.46, 2.73),
    "synonym": (0.99, 4.29),
    "genre": (1.26, 1.96),
    "text": (5.42, 5.93),
    "breadth": (1.23, 1.12),
    "silence": (-0.9, -0.86),
    "company": (7.33, 9.0),
    "likeness": (3.1, 7.63),
    "kin": (6.07, 0.0),
    "echo": (2.43, 0.0),
    # Set, not fitted: those movies have too few directors who are also tags.
    "person": (5.0, 5.0),
}
# A score above this is a claim that the tag fits, and is made only as far as the tag is trusted.
UNDECIDED = 0.5

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class RelevanceModel:
    """Scores the tags that it was fitted for, on any item. Both are given as positions."""

    evidence: Evidence
    independence: Floats
    weights: Mapping[str, float]

    def score_tags(self, tags: NDArray[np.intp]) -> Floats:
        """Tags by all items, from 0 to 1; NaN for an item of which nothing is known."""
        signals = self.evidence.signals(tags)
        log_odds = np.zeros((len(tags), len(self.evidence.exposure)), np.float32)
        for name, value in signals.values.items():
            log_odds += np.float32(self.weights[name]) * value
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
                carriers=int(np.diff(self.evidence.strengths.indptr[tag : tag + 2])[0]),
                remark=self.evidence.remarks[tag],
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


def fit_relevance(
    corpus: Corpus,
    tags: NDArray[np.intp],
    encoder: Encoder | None = None,
    progress: Progress = silent,
) -> RelevanceModel:
    """A model that can score these tags."""
    evidence = gather_evidence(corpus, tags, encoder, progress)
    weights = {name: both[encoder is None] for name, both in WEIGHTS.items()}
    return RelevanceModel(evidence, independence(corpus.folksonomy), weights)
