"""Do the arms differ? Person by person, and in total at equal numbers of people."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu

from seeding.analysis import inference
from seeding.information import Additions
from seeding.protocol import FEW
from seeding.strategies import PERSONALIZED

EVERYONE, HISTORY = "everyone", "history"


@dataclass(frozen=True)
class Arm:
    people: pd.DataFrame  # as in `Answers`, with each one's `gain`
    additions: Additions
    rng: np.random.Generator

    def members(self, among: str, finished: bool = False) -> NDArray[np.intp]:
        in_stratum = self.people["has_history"] | (among == EVERYONE)
        return np.flatnonzero(in_stratum & (self.people["finished"] | (not finished)))


def strata(arms: Mapping[str, Arm], open_to_newcomers: bool) -> dict[str, list[str]]:
    """Among whom each arm can be compared. Personalized usually takes only people with history."""
    newcomers = any(not arm.people["has_history"].all() for arm in arms.values())
    if PERSONALIZED not in arms or open_to_newcomers or not newcomers:
        return {EVERYONE: list(arms)}
    return {EVERYONE: [name for name in arms if name != PERSONALIZED], HISTORY: list(arms)}


def _pairs(arms: Iterable[str], groups: Mapping[str, list[str]]) -> list[dict[str, Any]]:
    return [
        {
            "first": first,
            "second": second,
            "among": next(among for among in groups if {first, second} <= set(groups[among])),
        }
        for first, second in combinations(arms, 2)
    ]


def _corrected(rows: list[dict[str, Any]], *keys: str) -> list[dict[str, Any]]:
    for key in keys:
        for row, p in zip(rows, inference.holm([row[key] for row in rows]), strict=True):
            row[f"{key}_holm"] = p
    return rows


def per_person(
    arms: Mapping[str, Arm], groups: Mapping[str, list[str]], finished: bool
) -> list[dict[str, Any]]:
    """Every two arms. `plain` is the paper's test, which ignores the order of arrival."""
    rows = _pairs(arms, groups)
    for row in rows:
        first, second = (
            arm.people["gain"].to_numpy().round(14)[arm.members(row["among"], finished)]
            for arm in (arms[row["first"]], arms[row["second"]])
        )
        row |= {"sizes": [len(first), len(second)], "p": None, "effect": None, "plain": None}
        if min(row["sizes"]) > 1:
            row["p"], row["effect"] = inference.rank_sum(first, second)
            all_tied = np.ptp(np.append(first, second)) == 0
            row["plain"] = 1.0 if all_tied else float(mannwhitneyu(first, second).pvalue)
    return _corrected(rows, "p", "plain")


def at_equal_numbers(
    arms: Mapping[str, Arm], groups: Mapping[str, list[str]]
) -> dict[str, list[dict[str, Any]]]:
    """Each arm as it stood after as many arrivals as the smallest had.

    The first to arrive, not a sample: later people met what the earlier ones had left.
    """
    gains = []
    estimates: dict[tuple[Any, Any], inference.Estimate] = {}
    for among, names in groups.items():
        members = {name: arms[name].members(among) for name in names}
        sizes = {name: len(own) for name, own in members.items() if len(own) > 1}
        # An arm of very few would cut all the others down with it.
        if len(sizeable := {name: size for name, size in sizes.items() if size >= FEW}) > 1:
            sizes = sizeable
        if len(sizes) < 2:
            continue
        size = min(sizes.values())
        for name in sizes:
            one = inference.estimate_gain(
                arms[name].additions, arms[name].rng, members[name][:size]
            )
            estimates[among, name] = one
            row = {"strategy": name, "among": among, "people": size}
            gains.append(row | {"gain": one.gain, "interval": one.interval})

    rows = _pairs(arms, groups)
    for row in rows:
        row |= {"difference": None, "interval": None, "p": None}
        first, second = (estimates.get((row["among"], row[side])) for side in ("first", "second"))
        if first and second:
            row["difference"] = first.gain - second.gain
            if tested := inference.difference(first, second):
                row["interval"], row["p"] = tested[0].interval, tested[1]
    return {"gains": gains, "differences": _corrected(rows, "p")}
