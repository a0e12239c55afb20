"""Evidence from the tag's own words: does the item's description say them?"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.relevance.matrices import (
    incidence,
    rarity,
    scale_columns,
    unit_rows,
    with_values,
)

ENDINGS = ("ies", "ing", "ed", "es", "s", "y", "e")


def stems(text: str) -> list[str]:
    """Words without their commonest English endings, so that `zombies` meets `zombie`."""
    return [_stem(word) for word in re.findall(r"\w+", text.casefold())]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    for ending in ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


@dataclass(frozen=True, eq=False)
class Wording:
    tag_words: sparse.csr_array  # tags by stems, rarer stems weighing more; rows of length 1
    text_words: sparse.csr_array  # items by the stems of their title and synopsis
    labels: sparse.csr_array  # stems by label: the tags, then the genres and people
    labelled: sparse.csr_array  # labels by item, from 0 to 1

    def in_text(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        """How much of each tag (rows) each item's title and synopsis spell out, from 0 to 1."""
        words = self.tag_words[tags]
        covered = sparse.csr_array(with_values(words, words.data**2) @ self.text_words.T)
        return with_values(covered, covered.data**3)

    def in_labels(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        """How far each item has other tags, genres or people that read like each tag."""
        cosines = sparse.csr_array(self.tag_words[tags] @ self.labels)
        own = cosines.indices == np.repeat(tags, np.diff(cosines.indptr))
        alike = with_values(cosines, np.where(own | (cosines.data < 0.45), 0, cosines.data**2))
        found = sparse.csr_array(alike @ self.labelled)
        return with_values(found, np.minimum(found.data, 1))


def read_wording(tags: list[str], strengths: sparse.csr_array, items: pd.DataFrame) -> Wording:
    credits = (items["genres"] + items["directors"] + items["actors"]).tolist()
    labels = [*tags, *dict.fromkeys(chain.from_iterable(credits))]
    texts = (items["title"] + " " + items["synopsis"]).tolist()
    words = incidence(map(stems, [*labels, *texts]))
    label_words = unit_rows(scale_columns(words[: len(labels)], rarity(words)))
    return Wording(
        tag_words=label_words[: len(tags)],
        text_words=words[len(labels) :],
        labels=label_words.T.tocsr(),
        labelled=sparse.csr_array(sparse.vstack([strengths, incidence(credits).T], format="csr")),
    )
