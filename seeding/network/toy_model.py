"""Capocci and Caldarelli's toy model, in which tags grow as a tree and each post has two."""

from dataclasses import dataclass, replace
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

HIERARCHY = 0.25  # the paper's p_b
_LEAST_REACHED = 0.9  # of the data's tags


@dataclass(frozen=True)
class Model:
    posts: int
    a: float
    b: float
    a_by_items: float  # what the paper's equations give, with a post for each item

    def chances(self) -> NDArray[np.float64]:
        """That each post brings a new tag (equation 4)."""
        return np.minimum(1, self.a * np.arange(1.0, self.posts + 1) ** -self.b)


def fit_model(items: int, tags: int, applications: int) -> Model | None:
    """Equation 6 gives beta, so that B = 1 - beta, and equation 5 gives A.

    Equation 5 ignores that a chance cannot pass 1. With about as many tags as items, every post
    would bring a new tag, and the network would be a tree with no triangle. We then solve it for
    as many posts as it takes to make the data's applications.
    """
    if min(items, tags) < 2:
        return None
    beta = log(tags) / log(applications)

    def solved(posts: int) -> float:
        return tags * beta / (posts**beta - 1)

    model = Model(items, solved(items), 1 - beta, solved(items))
    if model.chances().sum() >= _LEAST_REACHED * tags:
        return model
    posts = max(items, applications // 2)
    return replace(model, posts=posts, a=solved(posts))


def grow(model: Model, rng: np.random.Generator) -> sparse.csr_array:
    """Counts by tag and item. Tag 0 is the root. A post may draw the same tag twice."""
    posts = model.posts
    new = rng.random(posts) < model.chances()
    known = 1 + np.cumsum(new)
    picked = rng.integers(known - new)
    parents = [0, *picked[new].tolist()]
    first, second = np.where(new, known - 1, picked), rng.integers(known)
    for post in np.flatnonzero(rng.random(posts) < HIERARCHY):
        path = [parents[first[post]]]
        while path[-1]:
            path.append(parents[path[-1]])
        second[post] = path[rng.integers(len(path))]
    places = np.concatenate([first, second]), np.tile(np.arange(posts), 2)
    return sparse.coo_array((np.ones(2 * posts), places), shape=(len(parents), posts)).tocsr()
