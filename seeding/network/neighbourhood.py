"""One tag's closest neighbours, and the links among them."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy

from seeding.cooccurrence import Cooccurrence, jaccard
from seeding.folksonomy import Folksonomy, tag_key


@dataclass(frozen=True)
class Neighbour:
    tag: str
    items: int
    shared: int  # the edge's weight
    similarity: float  # Jaccard's


@dataclass(frozen=True)
class Neighbourhood:
    tag: str
    items: int
    degree: int
    strength: int
    closest: list[Neighbour]
    drawn: list[Neighbour]  # the first of those, with alike ones side by side
    links: list[tuple[int, int, float]]  # two places in `drawn`, and their similarity


class Neighbourhoods:
    def __init__(self, folksonomy: Folksonomy) -> None:
        self._tags, self._keys = folksonomy.tags, folksonomy.keys
        self._places = {key: place for place, key in enumerate(self._keys)}
        self._pairs = Cooccurrence(folksonomy.pair_counts.T.tocsr())
        self._by_use = np.argsort(-self._pairs.tag_items, kind="stable").tolist()

    def matching(self, search: str, count: int) -> list[str]:
        """The most used tags that hold every word of the search."""
        words = tag_key(search).replace("-", " ").split()
        found = (tag for tag in self._by_use if all(word in self._keys[tag] for word in words))
        return [self._tags[tag] for tag in islice(found, count)]

    def of(self, text: str, listed: int, drawn: int, *, by_weight: bool) -> Neighbourhood | None:
        if (tag := self._places.get(tag_key(text))) is None:
            return None
        row = self._pairs.shared(np.array([tag]))
        near, shared = row.indices[row.indices != tag], row.data[row.indices != tag]
        items = self._pairs.tag_items
        alike = jaccard(shared, items[[tag]], items[near])
        order = np.lexsort((near, -alike, -shared) if by_weight else (near, -shared, -alike))
        closest = [
            Neighbour(self._tags[near[n]], int(items[near[n]]), int(shared[n]), float(alike[n]))
            for n in order[:listed]
        ]
        shown = near[order[: min(drawn, listed)]]
        among = self._pairs.strengths(shown, jaccard)[:, shown].toarray()
        seats = _side_by_side(among)
        among = np.triu(among[np.ix_(seats, seats)], 1)
        links = [(a, b, float(among[a, b])) for a, b in np.argwhere(among).tolist()]
        figures = int(items[tag]), len(near), int(shared.sum())
        return Neighbourhood(self._tags[tag], *figures, closest, [closest[n] for n in seats], links)


def _side_by_side(similarity: NDArray[np.float64]) -> list[int]:
    if len(similarity) < 3:
        return list(range(len(similarity)))
    distances = 1 - similarity[np.triu_indices(len(similarity), 1)]
    tree = hierarchy.linkage(distances, "average", optimal_ordering=True)
    return [int(leaf) for leaf in hierarchy.leaves_list(tree)]
