"""How much Baseline's gain owes to the tags that it happened to draw. Simulated."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

import pandas as pd

from experiment.studies.models import SeedSet, Study
from seeding.candidates import Candidates
from seeding.information import Additions
from seeding.simulation.participants import simulate_arm
from seeding.strategies import rank_for_all

RUNS = 30
MOST_PEOPLE = 200


def spread_between_draws(
    study: Study, candidates: Candidates, people: int
) -> dict[str, Any] | None:
    """Simulated gains on the study's own draw and on new ones; None if every draw is the same."""
    folksonomy, rng = candidates.folksonomy, study.rng("draws")
    people = min(people, MOST_PEOPLE)

    def gains(rankings: Sequence[Sequence[str]]) -> dict[str, Any]:
        ticks = [
            (run, page.tag, item)
            for run, ranking in enumerate(rankings)
            for pages in simulate_arm(candidates, [ranking] * people, rng)
            for page in pages
            for item in page.chosen
        ]
        added = pd.DataFrame(ticks, columns=["group", "tag", "item"])
        found = Additions(folksonomy, added, len(rankings)).group_gains().tolist()
        return {"gains": found, "mean": fmean(found), "deviation": stdev(found)}

    own = SeedSet.objects.get(condition__study=study, condition__strategy="baseline").tags
    draws = [rank_for_all(candidates, "baseline", rng.getrandbits(32)) for _ in range(RUNS)]
    wanted = candidates.protocol.tags_per_participant
    if sum(not pick.filled for pick in draws[0]) <= wanted:
        return None
    return {
        "simulated": True,
        "people": people,
        "same_tags": gains([own] * RUNS),
        "new_tags": gains([[folksonomy.tags[pick.tag] for pick in draw] for draw in draws]),
    }
