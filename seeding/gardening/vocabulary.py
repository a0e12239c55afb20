"""What the finders of proposals know about each tag. Tags are positions in the folksonomy."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.folksonomy import Folksonomy
from seeding.gardening.likeness import Company
from seeding.gardening.word_forms import words_of
from seeding.matrices import row_of
from seeding.progress import Progress
from seeding.relevance.encoder import Encoder
from seeding.relevance.meaning import DEALINGS, VOCABULARY
from seeding.structured.lexicon import Lexicon
from seeding.vectors import Floats


class Lead(NamedTuple):
    """A proposal about a tag, before its effect is worked out."""

    tag: int
    into: int | None  # None to weed it
    strength: float
    reason: str


@dataclass(frozen=True, eq=False)
class Meanings:
    rows: dict[int, int]  # of the tags that were encoded
    vectors: Floats  # one row of length 1 for each
    dealings: Floats  # and for each of DEALINGS

    def cosine(self, tag: int, other: int) -> float | None:
        if tag not in self.rows or other not in self.rows:
            return None
        return float(self.vectors[self.rows[tag]] @ self.vectors[self.rows[other]])


def read_meanings(folksonomy: Folksonomy, encoder: Encoder, progress: Progress) -> Meanings:
    """Of the most applied tags, which bounds the time spent encoding and comparing."""
    tags = np.argsort(-folksonomy.tag_applications, kind="stable")[:VOCABULARY]
    vectors = encoder.encode([*DEALINGS, *(folksonomy.keys[tag] for tag in tags)], progress)
    rows = {tag: row for row, tag in enumerate(tags.tolist())}
    return Meanings(rows, vectors[len(DEALINGS) :], vectors[: len(DEALINGS)])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    corpus: Corpus
    lexicon: Lexicon | None = None
    meanings: Meanings | None = None

    @cached_property
    def company(self) -> Company:
        return Company(self.corpus.folksonomy)

    @cached_property
    def names(self) -> set[tuple[str, ...]]:
        """The words of each item's title, and of each person in its credits."""
        items = self.corpus.items
        titles = items["title"].str.replace(r"(, (The|An?))?( \(.*\))?$", "", regex=True)
        return self.people | _worded(titles[titles != items.index])

    @cached_property
    def people(self) -> set[tuple[str, ...]]:
        return _worded(chain(*self.corpus.items["directors"], *self.corpus.items["actors"]))

    @cached_property
    def words(self) -> list[list[str]]:
        return [words_of(key) for key in self.corpus.folksonomy.keys]

    @cached_property
    def items(self) -> NDArray[np.integer]:
        return np.diff(self.corpus.folksonomy.pair_counts.indptr)

    @cached_property
    def users(self) -> NDArray[np.intp]:
        """Members, or applications where no members are named."""
        folksonomy = self.corpus.folksonomy
        return np.where(folksonomy.tag_members, folksonomy.tag_members, folksonomy.tag_applications)

    @cached_property
    def rank(self) -> list[int]:
        """0 for the most widely used. Merges go up this order, so they never form a circle."""
        order = np.lexsort((-self.corpus.folksonomy.tag_applications, -self.users))
        return np.argsort(order).tolist()

    def by_rank(self) -> list[int]:
        return np.argsort(self.rank).tolist()

    def is_name(self, tag: int) -> bool:
        return tuple(self.words[tag]) in self.names

    def quoted(self, tag: int) -> str:
        return f"“{self.corpus.folksonomy.tags[tag]}”"

    def share_an_item(self, tag: int, other: int) -> bool:
        pairs = self.corpus.folksonomy.pair_counts
        first, second = (row_of(pairs, one)[0] for one in (tag, other))
        return bool(np.isin(first, second).any())


def _worded(texts: Iterable[str]) -> set[tuple[str, ...]]:
    return {tuple(words_of(text.casefold())) for text in set(texts)}
