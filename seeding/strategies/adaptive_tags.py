"""Adaptive tags: Adaptive's choice of tag, with the items that any other strategy would show."""

from seeding.candidates import Candidates
from seeding.dealing.adaptive import SHORTLIST, Prospect
from seeding.strategies import Pick, adaptive


def rank(candidates: Candidates, seed: int) -> list[Pick]:
    return adaptive.by_promise(candidates, prospects(candidates, SHORTLIST))


def prospects(candidates: Candidates, length: int | None) -> dict[int, Prospect]:
    return adaptive.prospects(candidates, length, keeps_order=True)
