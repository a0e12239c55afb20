"""The share of a tag's pairs of neighbours that are linked (Capocci and Caldarelli, eq. 3)."""

import numpy as np
from numpy.typing import NDArray

from seeding.compiling import compiled
from seeding.network.walking import Places, Walk

MOST_EDGES = 20_000_000  # that counting may hold, at four bytes each
MOST_LOOKUPS = 3_000_000_000
SAMPLED_PAIRS = 200


def counted_clustering(walk: Walk, degree: NDArray[np.int64]) -> NDArray[np.float64] | None:
    """Exact, or None if that would take too long. Each edge is held once, at its end of lower
    degree, which keeps the lists of common tags short."""
    edges = int(degree.sum()) // 2
    if edges > MOST_EDGES:
        return None
    rank = np.argsort(np.argsort(degree, kind="stable")).astype(np.int32)
    upward, (starts, ends) = np.empty(edges, np.uint32), np.zeros((2, len(degree)), np.int64)
    filled = 0
    for tag, near, _ in walk:
        own, ranks = rank[tag], rank.take(near)
        higher = ranks[ranks > own]
        starts[own], filled = filled, filled + len(higher)
        upward[starts[own] : filled], ends[own] = higher, filled
    lengths = (ends - starts)[rank]
    if lengths @ (degree - lengths) > MOST_LOOKUPS:
        return None
    triangles = np.zeros(len(degree), np.int64)
    _count_triangles(starts, ends, upward, np.zeros(len(degree), np.int32), triangles)
    pairs = degree * (degree - 1) / 2
    return triangles[rank] / np.where(pairs > 0, pairs, np.nan)


def sampled_clustering(walk: Walk, rng: np.random.Generator) -> NDArray[np.float64]:
    """Unbiased, from `SAMPLED_PAIRS` random pairs of each tag's neighbours."""
    clustering = np.full(len(walk.items), np.nan)
    for tag, near, _ in walk:
        if len(near) > 2 and walk.items[tag] == 1:
            clustering[tag] = 1
        elif len(near) > 2:
            draws = rng.random((SAMPLED_PAIRS, 2))
            clustering[tag] = _count_linked(tag, near, draws, *walk.by_tag) / SAMPLED_PAIRS
    return clustering


@compiled()
def _count_triangles(
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    upward: NDArray[np.uint32],
    marks: Places,
    triangles: NDArray[np.int64],
) -> None:
    for low in range(len(starts)):
        above = upward[starts[low] : ends[low]]
        for tag in above:
            marks[tag] = 1
        for middle in above:
            closed = 0
            for high in upward[starts[middle] : ends[middle]]:
                closed += marks[high]
                triangles[high] += marks[high]
            triangles[low] += closed
            triangles[middle] += closed
        for tag in above:
            marks[tag] = 0


@compiled()
def _count_linked(
    tag: int, near: Places, draws: NDArray[np.float64], starts: Places, items: Places
) -> int:
    linked, degree = 0, len(near) - 1
    for draw in range(len(draws)):
        first, second = int(draws[draw, 0] * degree), int(draws[draw, 1] * (degree - 1))
        second += second >= first
        # The last of `near` is never drawn, and stands in for the tag itself.
        one = near[degree] if near[first] == tag else near[first]
        other = near[degree] if near[second] == tag else near[second]
        if starts[one + 1] - starts[one] > starts[other + 1] - starts[other]:
            one, other = other, one
        low, end = np.int64(starts[other]), np.int64(starts[other + 1])
        for item in items[starts[one] : starts[one + 1]]:
            high = end
            while low < high:
                middle = (low + high) // 2
                if items[middle] < item:
                    low = middle + 1
                else:
                    high = middle
            if low < end and items[low] == item:
                linked += 1
                break
    return linked
