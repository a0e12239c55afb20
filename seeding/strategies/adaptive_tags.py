"""Adaptive tags: Adaptive's choice of tag, with the items that any other strategy would show."""

from seeding.candidates import Candidates
from seeding.dealing.adaptive import Prospect
from seeding.strategies import Pick, adaptive


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    return adaptive.by_promise(candidates, prospects(candidates))


def prospects(candidates: Candidates) -> dict[int, Prospect]:
    return adaptive.prospects(candidates, keeps_order=True)
