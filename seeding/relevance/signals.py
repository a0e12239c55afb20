"""Everything that the data says for a (tag, item) pair, as named signals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.progress import Progress, silent
from seeding.relevance.company import Company, find_company
from seeding.relevance.matrices import Floats, on_grid, row_of_each, row_sums
from seeding.relevance.profiles import item_facets, item_vectors
from seeding.relevance.votes import insistence, pair_strengths
from seeding.relevance.wording import Wording, read_wording

# The tagging at which an item counts as half known.
HALF_KNOWN = 5


@dataclass(frozen=True, eq=False)
class Signals:
    """For some tags (rows) and every item (columns)."""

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
    applications: Floats  # on each item
    insistence: Floats  # of each tag

    @cached_property
    def known_items(self) -> NDArray[np.bool_]:
        """The items that have a tag, or share a detail with another item."""
        return (self.exposure > 0) | self.vectors.any(axis=1)

    def signals(self, tags: NDArray[np.intp]) -> Signals:
        carriers = self.strengths[tags]
        company = np.sqrt(self.company.fit(tags))
        predictability = self._predictability(carriers, company)
        values = {
            "constant": np.ones((1, 1), np.float32),
            # Tags that nothing predicts, such as `great`, fit most items a little.
            "vagueness": np.exp(-10 * predictability)[:, None],
            "renown": (self.exposure / (self.exposure + HALF_KNOWN))[None, :],
            "applied": carriers.toarray(),
            "synonym": self.wording.in_other_tags(tags).toarray(),
            "genre": self.wording.in_genres(tags).toarray(),
            "person": self.wording.in_people(tags).toarray(),
            "text": self.wording.in_text(tags).toarray(),
            "breadth": self._breadth(carriers)[:, None],
            "silence": self._silence(tags, carriers),
            "company": company,
            "likeness": self._likeness(carriers),
        }
        return Signals(values, predictability)

    def _silence(self, tags: NDArray[np.intp], carriers: sparse.csr_array) -> Floats:
        """The surprise that nobody applied a tag, supposing that it fits.

        With x applications expected, and geometric counts, the chance of none is 1 / (1 + x).
        """
        silence = np.log1p(self.insistence[tags, None] * self.applications)
        silence[row_of_each(carriers), carriers.indices] = 0
        return silence

    def _breadth(self, carriers: sparse.csr_array) -> Floats:
        """The log of a tag's share of all tagging, which is 0 at one in a thousand."""
        return np.log(1000 * row_sums(carriers, carriers.data) / self.exposure.sum())

    def _likeness(self, carriers: sparse.csr_array) -> Floats:
        """The cosine of each item with the centre of a tag's other carriers."""
        centres = carriers @ self.vectors
        scale = (np.square(centres).sum(axis=1) + 1) ** -0.5
        likeness = on_grid(centres * scale[:, None]) @ self.vectors.T
        row, item = row_of_each(carriers), carriers.indices
        likeness[row, item] -= scale[row] * carriers.data * np.square(self.vectors[item]).sum(1)
        return likeness

    def _predictability(self, carriers: sparse.csr_array, company: Floats) -> Floats:
        # The comparison is with items weighted by their tagging, so that a tag gets no credit
        # for landing on the films that attract every tag.
        usual = (company * self.exposure).sum(axis=1) / max(self.exposure.sum(), 1)
        row, item = row_of_each(carriers), carriers.indices
        lead = row_sums(carriers, carriers.data * (company[row, item] - usual[row]))
        size = row_sums(carriers, carriers.data)
        return (np.maximum(lead, 0) / (size + 2)).astype(np.float32)


def gather_evidence(corpus: Corpus, progress: Progress = silent) -> Evidence:
    progress(0, "Weighing the applications")
    strengths = pair_strengths(corpus.folksonomy)
    wording = read_wording(corpus.folksonomy.tags, strengths, corpus.items)
    progress(0.3, f"Finding which {corpus.noun}s are alike")
    facets = item_facets(strengths, corpus.items, wording)
    vectors = on_grid(item_vectors(facets, strengths))
    exposure = np.asarray(strengths.sum(axis=0), np.float32)
    return Evidence(
        strengths,
        wording,
        find_company(strengths, facets),
        vectors,
        exposure,
        corpus.folksonomy.item_applications.astype(np.float32),
        insistence(corpus.folksonomy),
    )
