"""Everything that the data says for a (tag, item) pair, as named signals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.relevance.company import Company, find_company
from seeding.relevance.matrices import Floats, row_of_each, row_sums
from seeding.relevance.profiles import item_facets, item_vectors
from seeding.relevance.votes import pair_strengths
from seeding.relevance.wording import Wording, read_wording

# The tagging at which an item counts as half known.
HALF_KNOWN = 5


@dataclass(frozen=True, eq=False)
class Signals:
    """For some tags (rows) and every item (columns). None grows with the size of the data."""

    # By name. Each broadcasts to tags by items, and has a weight in the model.
    values: dict[str, Floats]
    # For each tag, how much better its carriers fit its company than other tagged items do.
    predictability: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    strengths: sparse.csr_array  # tags by items
    wording: Wording
    company: Company
    vectors: Floats  # items by dimensions
    exposure: Floats  # each item's summed strengths

    @property
    def known_items(self) -> NDArray[np.bool_]:
        """The items that have a tag, or share a detail with another item."""
        return (self.exposure > 0) | self.vectors.any(axis=1)

    def signals(self, tags: NDArray[np.intp]) -> Signals:
        carriers = self.strengths[tags]
        company = np.sqrt(self.company.fit(tags))
        predictability = self._predictability(carriers, company)
        values = {
            "constant": np.ones((1, 1), np.float32),
            "vagueness": np.exp(-10 * predictability)[:, None],
            "renown": (self.exposure / (self.exposure + HALF_KNOWN))[None, :],
            "applied": carriers.toarray(),
            "labels": self.wording.in_labels(tags).toarray(),
            "text": self.wording.in_text(tags).toarray(),
            "company": company,
            "likeness": self._likeness(carriers),
        }
        return Signals(values, predictability)

    def _likeness(self, carriers: sparse.csr_array) -> Floats:
        """The cosine of each item with the centre of a tag's other carriers."""
        centres = carriers @ self.vectors
        scale = (np.square(centres).sum(axis=1) + 1) ** -0.5
        likeness = (centres * scale[:, None]) @ self.vectors.T
        row, item = row_of_each(carriers), carriers.indices
        likeness[row, item] -= scale[row] * carriers.data * np.square(self.vectors[item]).sum(1)
        return likeness

    def _predictability(self, carriers: sparse.csr_array, company: Floats) -> Floats:
        # The comparison is with items weighted by their tagging, so that a tag gets no credit
        # for landing on the films that attract every tag.
        usual = (company * self.exposure).sum(axis=1) / max(self.exposure.sum(), 1)
        row, item = row_of_each(carriers), carriers.indices
        lead = row_sums(carriers, carriers.data * (company[row, item] - usual[row]))
        return np.maximum(lead, 0) / (row_sums(carriers, carriers.data) + 2)


def gather_evidence(corpus: Corpus, progress: Progress = silent) -> Evidence:
    progress(0, "Weighing the applications")
    strengths = pair_strengths(corpus.folksonomy)
    wording = read_wording(corpus.folksonomy.tags, strengths, corpus.items)
    progress(0.3, f"Finding which {corpus.noun}s are alike")
    facets = item_facets(strengths, corpus.items, wording)
    vectors = item_vectors(facets, strengths)
    exposure = np.asarray(strengths.sum(axis=0), np.float32)
    return Evidence(strengths, wording, find_company(strengths, facets), vectors, exposure)
