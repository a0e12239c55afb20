"""Potential: tags that are missing from many of the items that they fit."""

from seeding.candidates import Candidates
from seeding.strategies import Pick
from seeding.strategies.ordering import best_first


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    return best_first(candidates.tags, candidates.potential)
