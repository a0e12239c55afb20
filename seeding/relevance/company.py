"""Evidence from the company that a tag keeps: the tags, genres and people it is found with."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import row_of, row_of_each
from seeding.vectors import Floats, row_sums, scale_rows, unit_rows, with_weights

# Tags come first, so that a tag's position is also its position among the traits.
FACET_WEIGHTS = {"tags": 1.0, "genres": 0.6, "people": 0.5, "era": 0.25}


@dataclass(frozen=True, eq=False)
class Company:
    strengths: sparse.csr_array  # tags by items
    traits: sparse.csr_array  # items by traits; the first traits are the tags
    profiles: sparse.csr_array  # traits by items; columns of length at most 1
    sizes: Floats  # how many tagged items have each trait
    shares: Floats  # the share of all tagging that falls on those items

    def fit(self, tags: NDArray[np.intp]) -> Iterator[Floats]:
        """For each tag, the cosine of its links with each item's traits.

        An item that carries the tag is scored as if it did not, so it cannot vouch for itself.
        """
        carriers = self.strengths[tags]
        together = sparse.csr_array(carriers @ self.traits)
        row, trait = row_of_each(together), together.indices
        size = row_sums(carriers, carriers.data)[row]
        expected = size * self.shares[trait]
        # A link is what exceeds chance by half a standard deviation and half an item.
        excess = together.data - expected - 0.5 * np.sqrt(expected) - 0.5
        excess[trait == tags[row]] = 0
        scale = ((size + 2) * (self.sizes[trait] + 2)) ** -0.5
        links = with_weights(together, np.maximum(excess, 0) * scale)
        shrink = (row_sums(links, links.data**2) + 0.1) ** -0.5
        # A carrier added about this much to each of its own links.
        without_one = (np.maximum(excess - 0.8, 0) * scale * shrink[row]).astype(np.float32)
        links, without_one = scale_rows(links, shrink), without_one[excess > 0]
        # Tag by tag, since a row is nearly full, and SciPy is slow to make that as a sparse one.
        for tag, (start, end) in enumerate(pairwise(links.indptr)):
            linked = self.profiles[links.indices[start:end]].T
            fit = linked @ links.data[start:end]
            own, _ = row_of(carriers, tag)
            fit[own] = (linked @ without_one[start:end])[own]
            yield fit


def find_company(strengths: sparse.csr_array, facets: dict[str, sparse.csr_array]) -> Company:
    traits = sparse.csr_array(sparse.hstack([facets[name] for name in FACET_WEIGHTS], "csr"))
    profiles = sparse.csr_array(
        sparse.hstack([w * unit_rows(facets[name], 1) for name, w in FACET_WEIGHTS.items()], "csr")
    )
    exposure = np.asarray(strengths.sum(axis=0), np.float32)
    return Company(
        strengths=strengths,
        traits=traits,
        profiles=unit_rows(profiles, 0.5).T.tocsr(),
        sizes=traits.T @ np.minimum(exposure, 1),
        shares=cast(Floats, exposure @ traits / max(exposure.sum(), 1)),
    )
