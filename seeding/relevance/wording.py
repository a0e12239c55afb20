"""Evidence from the tag's own words: does the item's description say them?"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.matrices import row_of_each
from seeding.vectors import incidence, rarity, scale_columns, unit_rows, with_weights

ENDINGS = ("ical", "ies", "ing", "ion", "ism", "ed", "es", "ic", "ie", "s", "y", "e")
# Weaker matches are a shared common word, and would make the matrices dense.
LEAST_MATCH = 0.15


def stems(text: str) -> list[str]:
    """Words without their commonest English endings, so that `zombies` meets `zombie`."""
    return [_stem(word) for word in _words(text)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    if word.endswith("ss"):
        return word
    for ending in ENDINGS:
        # Short words keep all but a plural: `care` is not `car`, nor `boxing` `box`.
        if word.endswith(ending) and len(word) - len(ending) >= (3 if ending == "s" else 4):
            return word.removesuffix(ending)
    return word


@dataclass(frozen=True, eq=False)
class Labels:
    """Short texts that items are given: tags, genres or people."""

    words: sparse.csr_array  # stems by label; columns of length 1
    items: sparse.csr_array  # labels by item, from 0 to 1


@dataclass(frozen=True, eq=False)
class Wording:
    """Each method gives some tags (rows) by all items, from 0 to 1."""

    tag_words: sparse.csr_array  # tags by stems, rarer stems weighing more; rows of length 1
    text_words: sparse.csr_array  # stems by the items whose title or synopsis has them
    tags: Labels
    genres: Labels
    people: Labels
    is_name: NDArray[np.bool_]  # for each tag, whether it reads as a person's name

    def in_text(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        covered = _coverage(self.tag_words[tags], self.text_words)
        return with_weights(covered, covered.data**3)

    def in_other_tags(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        matches = self._matches(tags, self.tags)
        other = matches.indices != tags[row_of_each(matches)]
        return _spread(with_weights(matches, matches.data * other), self.tags)

    def in_genres(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        return _spread(self._matches(tags, self.genres), self.genres)

    def in_people(self, tags: NDArray[np.intp]) -> sparse.csr_array:
        matches = self._matches(tags, self.people)
        # Stricter, because one shared word is usually another person, or the tag `black`.
        return _spread(with_weights(matches, matches.data**4), self.people)

    def _matches(self, tags: NDArray[np.intp], labels: Labels) -> sparse.csr_array:
        """How far each label implies each tag: `gulf war` implies `war`, but not the reverse."""
        words = self.tag_words[tags]
        covered = _coverage(words, labels.words)
        cosines = sparse.csr_array(words @ labels.words)
        matches = sparse.csr_array(covered.multiply(covered).multiply(cosines))
        return with_weights(matches, matches.data * (matches.data >= LEAST_MATCH))


def read_wording(tags: list[str], strengths: sparse.csr_array, items: pd.DataFrame) -> Wording:
    credits = items["directors"] + items["actors"]
    genres = list(dict.fromkeys(chain.from_iterable(items["genres"])))
    people = list(dict.fromkeys(chain.from_iterable(credits)))
    texts = map(" ".join, zip(items["title"], items["synopsis"], strict=True))
    words = incidence(map(stems, [*tags, *genres, *people, *texts]))
    # A tag that nobody applied is only being asked about, and must change no other's score.
    own = np.setdiff1d(np.arange(words.shape[0]), np.flatnonzero(np.diff(strengths.indptr) == 0))
    weighted = unit_rows(scale_columns(words, rarity(words[own])))
    first_genre, first_person, first_text = np.cumsum([len(tags), len(genres), len(people)])
    return Wording(
        tag_words=weighted[:first_genre],
        text_words=words[first_text:].T.tocsr(),
        tags=Labels(weighted[:first_genre].T.tocsr(), strengths),
        genres=Labels(
            weighted[first_genre:first_person].T.tocsr(), incidence(items["genres"]).T.tocsr()
        ),
        people=Labels(weighted[first_person:first_text].T.tocsr(), incidence(credits).T.tocsr()),
        is_name=_read_as_names(tags, people, items["title"].tolist()),
    )


def _read_as_names(tags: list[str], people: list[str], titles: list[str]) -> NDArray[np.bool_]:
    """Tags of two or three words that open or close as the names in the data's credits do."""
    if not people:
        return np.zeros(len(tags), bool)
    ordinary = Counter(word for title in titles for word in _words(title))
    names = [words for words in map(_words, people) if len(words) > 1]
    # Most family names and some given names are ordinary words too, which titles reveal.
    given = {word for word, n in Counter(w[0] for w in names).items() if 5 * n >= ordinary[word]}
    family = {word for word, n in Counter(w[-1] for w in names).items() if n > ordinary[word]}
    return np.array(
        [len(w) in (2, 3) and (w[0] in given or w[-1] in family) for w in map(_words, tags)], bool
    )


def _coverage(words: sparse.csr_array, holders: sparse.csr_array) -> sparse.csr_array:
    """The share of each tag's (rows) word weight that each holder (columns) contains."""
    used = np.unique(words.indices)
    present = holders[used].astype(bool).astype(np.float32)
    return sparse.csr_array(with_weights(words, words.data**2)[:, used] @ present)


def _spread(matches: sparse.csr_array, labels: Labels) -> sparse.csr_array:
    found = sparse.csr_array(matches.sorted_indices() @ labels.items)
    return with_weights(found, np.minimum(found.data, 1))
