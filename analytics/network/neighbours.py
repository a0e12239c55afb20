"""A tag's neighbourhood as a graph. Names stand in two columns, so that none overlap on a phone."""

from functools import lru_cache
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

from experiment.catalogue.models import Snapshot

if TYPE_CHECKING:
    from seeding.network.neighbourhood import Neighbourhood, Neighbourhoods

DRAWN, LISTED, MATCHES = 16, 50, 20
_LINKS = 24  # among the neighbours; the strongest


def neighbourhood_context(snapshot: Snapshot, search: str, *, by_weight: bool) -> dict[str, Any]:
    """Without a search, of the most used tag."""
    tags = _opened(snapshot.digest)
    matches = tags.matching(search, MATCHES)
    found = tags.of(search or next(iter(matches), ""), LISTED, DRAWN, by_weight=by_weight)
    context = {"found": found, "matches": [m for m in matches if not found or m != found.tag]}
    return context | (_graph(found, by_weight) if found and found.drawn else {})


@lru_cache(maxsize=2)
def _opened(digest: str) -> "Neighbourhoods":
    from experiment.catalogue import store
    from seeding.network.neighbourhood import Neighbourhoods

    return Neighbourhoods(store.open_corpus(Snapshot(digest=digest)).folksonomy)


def _graph(found: "Neighbourhood", by_weight: bool) -> dict[str, Any]:
    """In a square of side 100, down the left and up the right."""
    half = ceil(len(found.drawn) / 2)
    left, right = found.drawn[:half], found.drawn[half:]
    places = [(0, (row + 0.5) * 100 / len(left)) for row in range(len(left))]
    places += [(100, 100 - (row + 0.5) * 100 / len(right)) for row in range(len(right))]
    closeness = [one.shared if by_weight else one.similarity for one in found.drawn]
    spokes = [
        (f"M50 50L{x} {y:.1f}", f"{1 + 4 * close / max(closeness):.1f}")
        for (x, y), close in zip(places, closeness, strict=True)
    ]
    strongest = sorted(found.links, key=lambda link: -link[2])[:_LINKS]
    links = []
    for one, other, similarity in strongest:
        (x1, y1), (x2, y2) = places[one], places[other]
        reach = min(20 + abs(y1 - y2), 70)
        bend = 50 if x1 != x2 else abs(x1 - reach)
        path = f"M{x1} {y1:.1f}Q{bend:.1f} {(y1 + y2) / 2:.1f} {x2} {y2:.1f}"
        links.append((path, f"{0.4 + 1.6 * sqrt(similarity / strongest[0][2]):.1f}"))
    return {"sides": [left, right[::-1]], "spokes": spokes, "links": links}
