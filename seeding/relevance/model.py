"""From signals to a score on the Tag Genome's scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from seeding.matrices import from_rows, row_of
from seeding.relevance.correction import Correction
from seeding.relevance.signals import Evidence, Signals
from seeding.relevance.trust import trust_from_judgements, trust_in_claims
from seeding.vectors import Floats

# Log-odds per unit of each signal, with a text encoder and without, fitted to the real genome's
# scores for 177 movies. `python -m benchmarks.accuracy.relevance DATA_FOLDER --refit` refits.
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

# Each block holds two dense arrays. Beyond 32 MB, the system would map them afresh every time.
_CELLS_AT_ONCE = 7_500_000


@dataclass(frozen=True, eq=False)
class RelevanceModel:
    """Scores the tags that it was fitted for, on any item. Both are given as positions."""

    evidence: Evidence
    independence: Floats
    weights: Mapping[str, float]
    # Where there are judgements: what they change, and the pairs that they say fit.
    correction: Correction | None = None
    approved: sparse.csr_array | None = None

    def score_tags(self, tags: NDArray[np.intp]) -> Floats:
        """Tags by all items, from 0 to 1; NaN for an item of which nothing is known."""
        items = np.arange(len(self.evidence.exposure))
        return np.array([self.trusted(*found, items) for found in self.log_odds(tags)])

    def scores_from(self, floor: float, tags: NDArray[np.intp]) -> sparse.csr_array:
        """Those of `score_tags` that reach a floor, which is at most UNDECIDED. Few do."""
        # A little below, so that rounding cannot lose a score that is on the floor.
        least, rows = np.float32(special.logit(floor) - 0.001), []
        for signals, log_odds in self.log_odds(tags):
            items = np.flatnonzero(log_odds > least)
            scores = self.trusted(signals, log_odds, items)
            rows.append((items[scores >= floor], scores[scores >= floor]))
        return from_rows(rows, len(self.evidence.exposure)).astype(np.float32)

    def log_odds(self, tags: NDArray[np.intp]) -> Iterator[tuple[Signals, Floats]]:
        """For each tag, its signals and what they add up to for every item."""
        correct = self.correction and self.correction.for_tags(tags)
        for row, signals in enumerate(self.evidence.signals(tags)):
            total = signals.weighted_sum(np.float32(self.weights[name]) for name in signals.values)
            yield signals, correct(row, signals, total) if correct else total

    def trusted(self, signals: Signals, log_odds: Floats, items: NDArray[np.intp]) -> Floats:
        """These items' scores, with each claim cut back as far as it is in doubt.

        A claim is judged beside the tag's others, so the items must include them all.
        """
        tag, scores = signals.tag, special.expit(log_odds[items])
        claimed = scores > UNDECIDED
        if claimed.any():
            own = items[claimed]
            claims = signals.at(own)
            trust = trust_in_claims(
                claims,
                inferred=log_odds[own] - self.weights["applied"] * claims["applied"],
                independence=self.independence[tag],
                predictability=signals.predictability,
                carriers=len(row_of(self.evidence.strengths, tag)[0]),
                remark=self.evidence.remarks[tag],
                is_name=self.evidence.wording.is_name[tag],
            )
            if self.approved is not None:
                approval = self.approved[[tag]].toarray()[0]
                trust = np.maximum(trust, trust_from_judgements(approval, own))
            scores[claimed] = UNDECIDED + trust * (scores[claimed] - UNDECIDED)
        scores[~self.evidence.known_items[items]] = np.nan
        return scores

    def blocks(self, tags: NDArray[np.intp]) -> Iterator[tuple[int, NDArray[np.intp]]]:
        """As many tags at a time as fit in bounded memory, and where in `tags` they start."""
        size = max(_CELLS_AT_ONCE // max(len(self.evidence.exposure), 1), 1)
        for start in range(0, len(tags), size):
            yield start, tags[start : start + size]

    def score_pairs(self, tags: NDArray[np.intp], items: NDArray[np.intp]) -> Floats:
        """One score for each (tag, item); NaN where either is -1 or the item is unknown."""
        scores = np.full(len(tags), np.nan, np.float32)
        pairs = np.flatnonzero((tags >= 0) & (items >= 0))
        distinct, rows = np.unique(tags[pairs], return_inverse=True)
        for start, block in self.blocks(distinct):
            inside = (rows >= start) & (rows < start + len(block))
            scores[pairs[inside]] = self.score_tags(block)[
                rows[inside] - start, items[pairs[inside]]
            ]
        return scores
