"""Everything that the data says for a (tag, item) pair, as named signals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.matrices import Row, row_of, row_of_each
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
    """For one tag and every item. A row at a time stays in the processor's cache."""

    tag: int
    # By name; each has a weight in the model. One value, one for each item, or a sparse row.
    values: dict[str, Floats | Row]
    size: int  # the number of items
    # How much better the tag's carriers fit its company than other tagged items do.
    predictability: float

    def at(self, items: NDArray[np.intp]) -> dict[str, Floats]:
        """Each signal's values for these items."""
        return {name: self._whole(value)[items] for name, value in self.values.items()}

    def weighted_sum(self, weights: Iterable[np.float32]) -> Floats:
        total = np.zeros(self.size, np.float32)
        for weight, value in zip(weights, self.values.values(), strict=True):
            if isinstance(value, tuple):
                total[value[0]] += weight * value[1]
            else:
                total += weight * value
        return total

    def _whole(self, value: Floats | Row) -> Floats:
        if not isinstance(value, tuple):
            return value if len(value) == self.size else np.broadcast_to(value, self.size)
        whole = np.zeros(self.size, np.float32)
        whole[value[0]] = value[1]
        return whole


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

    def signals(self, tags: NDArray[np.intp]) -> Iterator[Signals]:
        """For each tag in turn. Ask for as many at once as `RelevanceModel.blocks` does."""
        carriers = self.strengths[tags]
        sizes = row_sums(carriers, carriers.data)[:, None]
        # The log of a tag's share of all tagging, which is 0 at one in a thousand.
        breadth = np.log(1000 * np.maximum(sizes, 0.5) / self.exposure.sum())
        renown = self.exposure / (self.exposure + HALF_KNOWN)
        attention, likeness = np.log1p(self.applications), self._likeness(carriers)
        stated = {
            "applied": carriers,
            "synonym": self.wording.in_other_tags(tags),
            "genre": self.wording.in_genres(tags),
            "person": self.wording.in_people(tags),
            "text": self.wording.in_text(tags),
        }
        if self.meaning:
            kinship = self.meaning.kinship(tags)
            kin = self.meaning.centres(kinship) @ self.vectors.T
            echoes = self.meaning.echoes(kinship, self.exposure)

        for row, (tag, fit) in enumerate(zip(tags.tolist(), self.company.fit(tags), strict=True)):
            company = np.sqrt(fit)
            predictability = self._predictability(tag, company)
            # Tags that nothing predicts, such as `great`, fit most items a little.
            vagueness = np.exp(-10 * predictability)
            values: dict[str, Floats | Row] = {
                "constant": np.ones(1, np.float32),
                "vagueness": vagueness,
                "acclaim": vagueness * renown,
                "renown": renown,
                "attention": attention,
                "rarity": HALF_KNOWN / (HALF_KNOWN + sizes[row]),
                **{name: row_of(matrix, row) for name, matrix in stated.items()},
                "breadth": breadth[row],
                "silence": self._silence(tag),
                "company": company,
                "likeness": likeness[row],
            }
            if self.meaning:
                values |= {"kin": kin[row], "echo": row_of(echoes, row)}
            yield Signals(tag, values, len(company), predictability[0])

    def _silence(self, tag: int) -> Floats:
        """The surprise that nobody applied a tag, supposing that it fits.

        With x applications expected, and geometric counts, the chance of none is 1 / (1 + x).
        """
        silence = np.log1p(self.insistence[tag] * self.applications)
        silence[row_of(self.strengths, tag)[0]] = 0
        return silence

    def _likeness(self, carriers: sparse.csr_array) -> Floats:
        """The cosine of each item with the centre of a tag's other carriers."""
        centres = carriers @ self.vectors
        scale = (np.square(centres).sum(axis=1) + 1) ** -0.5
        likeness = on_grid(centres * scale[:, None]) @ self.vectors.T
        row, item = row_of_each(carriers), carriers.indices
        likeness[row, item] -= scale[row] * carriers.data * np.square(self.vectors[item]).sum(1)
        return likeness

    def _predictability(self, tag: int, company: Floats) -> Floats:
        # The comparison is with items weighted by their tagging, so that a tag gets no credit
        # for landing on the films that attract every tag.
        usual = (company * self.exposure).sum() / max(self.exposure.sum(), 1)
        items, strengths = row_of(self.strengths, tag)
        lead, size = (
            terms.sum(dtype=np.float64, keepdims=True).astype(np.float32)
            for terms in (strengths * (company[items] - usual), strengths)
        )
        return np.maximum(lead, 0) / (size + 2)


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
