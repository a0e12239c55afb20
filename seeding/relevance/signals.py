"""Everything that the data says for a (tag, item) pair, as named signals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.matrices import row_of, row_of_each
from seeding.progress import Progress, part_of, silent
from seeding.relevance.company import Company, find_company
from seeding.relevance.encoder import Encoder
from seeding.relevance.meaning import REMARKS, Meaning, read_meaning
from seeding.relevance.profiles import item_facets, item_vectors
from seeding.relevance.votes import insistence, pair_strengths
from seeding.relevance.wording import Wording, read_wording
from seeding.vectors import Floats, on_grid, row_sums

# The tagging at which an item counts as half known.
HALF_KNOWN = 5


@dataclass(frozen=True, eq=False)
class Signals:
    """For some tags (rows) and every item (columns)."""

    # By name. Each has a weight in the model, and is sparse or broadcasts to `shape`.
    values: dict[str, Floats | sparse.csr_array]
    shape: tuple[int, int]
    # For each tag, how much better its carriers fit its company than other tagged items do.
    predictability: Floats

    def at(self, rows: NDArray[np.intp], items: NDArray[np.intp]) -> dict[str, Floats]:
        """Each signal's values for these pairs."""
        if not len(rows):  # SciPy would give a sparse array
            return {name: np.empty(0, np.float32) for name in self.values}
        whole = {
            name: value
            if isinstance(value, sparse.csr_array)
            else np.broadcast_to(value, self.shape)
            for name, value in self.values.items()
        }
        return {name: np.asarray(value[rows, items]) for name, value in whole.items()}

    def weighted_sum(self, weights: Floats) -> Floats:
        """Tags by items. `weights` broadcasts to tags by signals."""
        total = np.zeros(self.shape, np.float32)
        weights = np.broadcast_to(weights, (len(total), len(self.values)))
        # A row at a time, which stays in the processor's cache from one signal to the next.
        for row, sums in enumerate(total):
            for weight, value in zip(weights[row], self.values.values(), strict=True):
                if isinstance(value, sparse.csr_array):
                    items, stored = row_of(value, row)
                    sums[items] += weight * stored
                else:
                    sums += weight * value[row if len(value) > 1 else 0]
        return total


@dataclass(frozen=True, eq=False)
class Evidence:
    strengths: sparse.csr_array  # tags by items
    wording: Wording
    company: Company
    vectors: Floats  # items by dimensions
    exposure: Floats  # each item's summed strengths
    applications: Floats  # on each item
    insistence: Floats  # of each tag
    meaning: Meaning | None  # None without a text encoder
    remarks: Floats  # for each tag, how nearly it says the same as one of REMARKS

    @cached_property
    def known_items(self) -> NDArray[np.bool_]:
        """The items that have a tag, or share a detail with another item."""
        return (self.exposure > 0) | self.vectors.any(axis=1)

    def signals(self, tags: NDArray[np.intp]) -> Signals:
        carriers = self.strengths[tags]
        company = self.company.fit(tags)
        np.sqrt(company, out=company)
        predictability = self._predictability(carriers, company)
        # Tags that nothing predicts, such as `great`, fit most items a little.
        vagueness = np.exp(-10 * predictability)[:, None]
        renown = (self.exposure / (self.exposure + HALF_KNOWN))[None, :]
        values: dict[str, Floats | sparse.csr_array] = {
            "constant": np.ones((1, 1), np.float32),
            "vagueness": vagueness,
            "acclaim": vagueness * renown,
            "renown": renown,
            "attention": np.log1p(self.applications)[None, :],
            "rarity": HALF_KNOWN / (HALF_KNOWN + row_sums(carriers, carriers.data))[:, None],
            "applied": carriers,
            "synonym": self.wording.in_other_tags(tags),
            "genre": self.wording.in_genres(tags),
            "person": self.wording.in_people(tags),
            "text": self.wording.in_text(tags),
            "breadth": self._breadth(carriers)[:, None],
            "silence": self._silence(tags, carriers),
            "company": company,
            "likeness": self._likeness(carriers),
        }
        if self.meaning:
            kinship = self.meaning.kinship(tags)
            values["kin"] = self.meaning.centres(kinship) @ self.vectors.T
            values["echo"] = self.meaning.echoes(kinship, self.exposure)
        return Signals(values, carriers.shape, predictability)

    def _silence(self, tags: NDArray[np.intp], carriers: sparse.csr_array) -> Floats:
        """The surprise that nobody applied a tag, supposing that it fits.

        With x applications expected, and geometric counts, the chance of none is 1 / (1 + x).
        """
        silence = self.insistence[tags, None] * self.applications
        np.log1p(silence, out=silence)
        silence[row_of_each(carriers), carriers.indices] = 0
        return silence

    def _breadth(self, carriers: sparse.csr_array) -> Floats:
        """The log of a tag's share of all tagging, which is 0 at one in a thousand."""
        size = np.maximum(row_sums(carriers, carriers.data), 0.5)
        return np.log(1000 * size / self.exposure.sum())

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
        usual = np.array([(fit * self.exposure).sum() for fit in company])
        usual /= max(self.exposure.sum(), 1)
        row, item = row_of_each(carriers), carriers.indices
        lead = row_sums(carriers, carriers.data * (company[row, item] - usual[row]))
        size = row_sums(carriers, carriers.data)
        return (np.maximum(lead, 0) / (size + 2)).astype(np.float32)


def gather_evidence(
    corpus: Corpus, tags: NDArray[np.intp], encoder: Encoder | None, progress: Progress = silent
) -> Evidence:
    """All that is needed for the signals of these tags."""
    progress(0, "Weighing the applications")
    strengths = pair_strengths(corpus.folksonomy)
    wording = read_wording(corpus.folksonomy.tags, strengths, corpus.items)
    progress(0.1, f"Finding which {corpus.noun}s are alike")
    facets = item_facets(strengths, corpus.items, wording)
    vectors = on_grid(item_vectors(facets, strengths))
    exposure = np.asarray(strengths.sum(axis=0), np.float32)
    keys, encoding = corpus.folksonomy.keys, part_of(progress, 0.3, 1)
    meaning = read_meaning(encoder, keys, tags, strengths, vectors, encoding) if encoder else None
    return Evidence(
        strengths,
        wording,
        find_company(strengths, facets),
        vectors,
        exposure,
        corpus.folksonomy.item_applications.astype(np.float32),
        insistence(corpus.folksonomy),
        meaning,
        meaning.remarks if meaning else np.array([key in REMARKS for key in keys], np.float32),
    )
