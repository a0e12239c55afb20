"""Opportunity Gap: tags that are sought more than they are shown."""

from seeding.candidates import Candidates
from seeding.strategies import Pick
from seeding.strategies.ordering import best_first


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    return best_first(candidates.tags, candidates.opportunity_gap)
