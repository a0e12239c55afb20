"""Evidence from what a tag means: does the item have, or suit, tags that mean much the same?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.progress import Progress
from seeding.relevance.encoder import Encoder
from seeding.vectors import Floats, on_grid, unit_vectors

# Only the most applied tags serve as kin, which bounds the time spent encoding.
VOCABULARY = 10_000
# Cosines below this are no relation.
RELATED = 0.15
CLOSEST_KIN = 100
# What people write about their own dealings with an item.
DEALINGS = (
    *("own", "i own it", "owned", "bought", "borrowed", "dvd", "netflix", "my collection"),
    *("seen", "seen it twice", "seen live", "to see", "watch later", "to read", "want"),
    *("favourite", "my favorites", "love it"),
)
# With their verdicts on it.
REMARKS = (
    *DEALINGS,
    *("awesome", "great", "good", "the best"),
    *("bad", "so bad", "awful", "boring", "stupid", "overrated", "underrated", "waste of time"),
    *("pointless", "disappointing", "too long"),
)


@dataclass(frozen=True, eq=False)
class Meaning:
    vectors: Floats  # tags by dimensions; zero for a tag that was not encoded
    kin: NDArray[np.intp]  # the tags that others are compared with
    kin_vectors: Floats
    kin_strengths: sparse.csr_array  # kin by items
    kin_centres: NDArray[np.float64]  # where each one's items lie among the items' vectors
    remarks: Floats  # for each tag, its cosine with the nearest of REMARKS

    def kinship(self, tags: NDArray[np.intp]) -> Floats:
        """Tags by kin, from 0 to 1. A tag is not its own kin."""
        cosines = self.vectors[tags] @ self.kin_vectors.T
        cosines[tags[:, None] == self.kin] = 0
        return np.square(np.maximum(cosines - RELATED, 0) / (1 - RELATED))

    def centres(self, kinship: Floats) -> Floats:
        """Where each tag's items should lie, judging by its kin alone."""
        return on_grid(unit_vectors((kinship @ self.kin_centres).astype(np.float32), 0.05))

    def echoes(self, kinship: Floats, exposure: Floats) -> sparse.csr_array:
        """Tags by items: how much of the item's tagging is the tag's close kin."""
        if len(self.kin) > CLOSEST_KIN:
            least = np.partition(kinship, -CLOSEST_KIN, axis=1)[:, [-CLOSEST_KIN]]
            kinship = kinship * (kinship >= least)
        found = sparse.csr_array(sparse.csr_array(kinship) @ self.kin_strengths)
        found.data = np.sqrt(found.data / np.sqrt(exposure + 1)[found.indices])
        return found


def read_meaning(
    encoder: Encoder,
    texts: list[str],
    wanted: NDArray[np.intp],
    strengths: sparse.csr_array,
    item_vectors: Floats,
    progress: Progress,
) -> Meaning:
    """Of the `wanted` tags, and of those that can be their kin."""
    sizes = np.asarray(strengths.sum(axis=1))
    kin = np.sort(np.argsort(-sizes, kind="stable")[: min(VOCABULARY, np.count_nonzero(sizes))])
    tags = np.union1d(kin, wanted)
    raw = encoder.encode([*REMARKS, *(texts[tag] for tag in tags)], progress)
    # All short texts point much the same way, and only the difference tells them apart.
    usual = raw[len(REMARKS) + np.searchsorted(tags, kin)].sum(axis=0) / (len(kin) + 10)
    remarks, encoded = np.split(on_grid(unit_vectors(raw - usual)), [len(REMARKS)])
    vectors = np.zeros((len(texts), raw.shape[1]), np.float32)
    vectors[tags] = encoded
    return Meaning(
        vectors=vectors,
        kin=kin,
        kin_vectors=vectors[kin],
        kin_strengths=strengths[kin],
        kin_centres=strengths[kin] @ item_vectors / np.sqrt(sizes[kin, None] + 3.0, dtype=float),
        remarks=(vectors @ remarks.T).max(axis=1),
    )
