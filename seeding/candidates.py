"""Which tags may be seeded, on which items, and how they score."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding import tag_scores
from seeding.corpus import Corpus
from seeding.errors import InputError
from seeding.folksonomy import Folksonomy, positions
from seeding.genome import Genome
from seeding.matrices import Row, row_of
from seeding.protocol import Protocol
from seeding.provenance import caveats
from seeding.usage import estimate_usage


def used_enough(folksonomy: Folksonomy, protocol: Protocol, estimated: bool) -> NDArray[np.bool_]:
    """The tags that pass the minimums of applications and members."""
    enough = folksonomy.tag_applications >= protocol.min_applications
    if folksonomy.members:
        enough &= folksonomy.tag_members >= protocol.members_needed(estimated)
    return enough


class Candidates:
    """Everything that a strategy may see. Arrays and matrix rows follow `folksonomy.tags`."""

    def __init__(self, corpus: Corpus, genome: Genome, protocol: Protocol) -> None:
        if protocol.ideal_above < genome.floor:
            raise InputError(
                f"Estimated relevance is kept from {genome.floor:g} up, so the threshold for "
                f"ideal items cannot be {protocol.ideal_above:g}. Raise it."
            )
        self.corpus = corpus
        self.genome = genome
        self.protocol = protocol
        self.folksonomy = corpus.folksonomy
        self.usage = corpus.usage or estimate_usage(
            self.folksonomy, corpus.items["popularity"].to_numpy()
        )
        # A genome may score items that the data set lacks: they count, but cannot be shown.
        self._items = list(dict.fromkeys([*self.folksonomy.items, *genome.items]))
        self._shape = (len(self.folksonomy.tags), len(self._items))
        self._genome_rows = self.folksonomy.tag_positions(genome.tags)
        self._genome_columns = positions(genome.items, self._items)
        self.scored_tags = np.isin(np.arange(self._shape[0]), self._genome_rows)
        self.scored_items = np.isin(np.arange(self._shape[1]), self._genome_columns)

    @property
    def caveats(self) -> list[dict[str, str]]:
        return caveats(
            applications=self.corpus.provenance,
            relevance=self.genome.provenance,
            usage=self.usage.provenance,
        )

    @cached_property
    def ideal(self) -> sparse.csr_array:
        """The relevance of each ideal pair."""
        scores = self.genome.scores
        # In the scores' own precision, or a score that equals the threshold might pass it.
        cells = np.flatnonzero(scores.data > np.float32(self.protocol.ideal_above))
        rows = self._genome_rows[np.searchsorted(scores.indptr, cells, side="right") - 1]
        cells, rows = cells[rows >= 0], rows[rows >= 0]
        columns = self._genome_columns[scores.indices[cells]]
        return sparse.coo_array((scores.data[cells], (rows, columns)), shape=self._shape).tocsr()

    @cached_property
    def current(self) -> sparse.csr_array:
        """Whether each item carries each tag."""
        current = self.folksonomy.pair_counts.astype(bool)
        current.resize(self._shape)
        return current

    @cached_property
    def offerable(self) -> sparse.csr_array:
        """The relevance of each ideal pair that is not yet applied and that a tile can show."""
        showable = np.zeros(self._shape[1], dtype=bool)
        showable[: len(self.corpus.items)] = self.corpus.items["showable"]
        offerable = self.ideal - self.ideal.multiply(self.current)
        offerable.data *= showable[offerable.indices]
        offerable.eliminate_zeros()
        return offerable

    @cached_property
    def requirements(self) -> dict[str, NDArray[np.bool_]]:
        """What a candidate must meet, and which tags meet it."""
        estimated = self.genome.provenance.kind == "estimated"
        excluded = self.folksonomy.tag_positions(self.protocol.excluded_tags)
        return {
            "used": used_enough(self.folksonomy, self.protocol, estimated),
            "scored": self.scored_tags,
            "offerable": np.diff(self.offerable.indptr) >= self.protocol.min_offerable,
            "allowed": ~np.isin(np.arange(self._shape[0]), excluded),
        }

    @cached_property
    def tags(self) -> NDArray[np.intp]:
        """The candidates' positions, which are in order of tag text."""
        return np.flatnonzero(np.logical_and.reduce(list(self.requirements.values())))

    @cached_property
    def opportunity_gap(self) -> NDArray[np.float64]:
        return tag_scores.opportunity_gap(self.usage, self.folksonomy.tag_applications)

    @cached_property
    def potential(self) -> NDArray[np.float64]:
        counted = self.scored_items | self.protocol.potential_over_all_items
        scores = tag_scores.potential(
            ideal=np.diff(self.ideal.indptr),
            current=self.current @ counted.astype(np.int64),
            both=self.ideal_current,
            items=int(counted.sum()),
        )
        return np.where(self.scored_tags, scores, np.nan)

    @cached_property
    def hybrid(self) -> NDArray[np.float64]:
        return self.opportunity_gap * self.potential

    @cached_property
    def ideal_current(self) -> NDArray[np.int64]:
        """How many of each tag's ideal items carry it."""
        return self.ideal.astype(bool).multiply(self.current).sum(axis=1, dtype=np.int64)

    def offers(self, tag: int) -> dict[str, float]:
        """A tag's offerable items, most popular first, each with its relevance."""
        items, relevance = self.offer_positions(tag)
        ids = [self._items[item] for item in items.tolist()]
        return dict(zip(ids, relevance.tolist(), strict=True))

    def offer_positions(self, tag: int) -> Row:
        """The same as arrays, with positions in `folksonomy.items`."""
        items, relevance = row_of(self.offerable, tag)
        order = np.argsort(self._popularity_rank[items])
        return items[order], relevance[order]

    @cached_property
    def _popularity_rank(self) -> NDArray[np.intp]:
        # Ties break by id, so that the order of a file's rows changes nothing.
        ids = np.array(self.folksonomy.items)
        popularity = self.corpus.items["popularity"].to_numpy()
        return np.argsort(np.lexsort((ids, np.char.str_len(ids), -popularity)))
