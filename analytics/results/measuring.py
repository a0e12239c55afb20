"""What each condition's answers do to the efficiency of the study's snapshot."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Q
from scipy import sparse

from analytics.results import contrasts
from analytics.results.acceptance import acceptance
from analytics.results.answers import Answers, read_answers
from analytics.results.draws import spread_between_draws
from analytics.results.survey import compare_responses
from experiment.catalogue import genomes
from experiment.studies.models import Condition, Study
from seeding.analysis.inference import estimate_gain
from seeding.analysis.monthly import monthly_series, months_recovered
from seeding.errors import InputError
from seeding.folksonomy import Folksonomy
from seeding.information import Additions, entropies
from seeding.progress import Progress
from seeding.strategies import ADAPTIVE, PERSONALIZED, STRATEGY_LABELS

_FUNNEL = ("enrolled", "declined", "started", "finished", "excluded", "withdrawn")
_MOST_DOTS = 300


def compare_conditions(study: Study, finished_only: bool, progress: Progress) -> dict[str, Any]:
    """Where nobody has answered, a gain is None, not zero."""
    if study.genome is None:
        raise InputError("The study has no seed sets yet, so there is nothing to report.")
    progress(0, "Reading the snapshot")
    candidates = genomes.open_candidates(study.corpus, study.genome, study.protocol)
    folksonomy = candidates.folksonomy
    before, series = entropies(folksonomy).efficiency, monthly_series(folksonomy)
    ideal = pd.DataFrame(
        list(study.seed_tags.values_list("tag", "ideal", "ideal_current")),
        columns=["tag", "ideal", "current"],
    ).set_index("tag")

    def outcome(gain: float | None) -> dict[str, Any]:
        recovery = None if gain is None else months_recovered(series, before + gain)
        return {
            "gain": gain,
            "efficiency": None if gain is None else before + gain,
            "recovery": recovery and asdict(recovery) | {"sentence": recovery.sentence},
        }

    conditions, arms, votes = {}, {}, []
    for done, condition in enumerate(included := _conditions(study)):
        progress(0.7 * done / len(included), f"Analysing {condition}")
        name, answers = condition.strategy, read_answers(condition, finished_only)
        added = answers.applications
        votes.append(added.groupby(["tag", "item"], observed=True).size().reset_index(name="count"))
        additions = Additions(folksonomy, added, len(answers.people))
        people = answers.people.assign(applications=additions.sizes, gain=additions.group_gains())
        rng = np.random.default_rng(study.rng("interval", name).getrandbits(64))
        arms[name], estimate = contrasts.Arm(people, additions, rng), estimate_gain(additions, rng)
        accepted = acceptance(answers, candidates, ideal)
        conditions[name] = {
            "strategy": name,
            "label": str(condition),
            **_funnel(condition),
            **outcome(estimate.gain if len(people) else None),
            "gain_interval": estimate.interval,
            "applications": int(additions.sizes.sum()),
            "new_pairs": additions.new_pairs,
            **_pages(condition, answers),
            **accepted,
            **_seed_tags(study, condition, accepted["by_tag"]),
            **_people(people),
        }

    progress(0.7, "Comparing the conditions")
    groups = contrasts.strata(arms, bool(study.protocol.known_tags_offered))
    comparisons = {
        "pairwise_finished": contrasts.per_person(arms, groups, finished=True),
        "pairwise_answered": [] if finished_only else contrasts.per_person(arms, groups, False),
        "equal_numbers": contrasts.at_equal_numbers(arms, groups),
        "survey": compare_responses(study, groups),
    }
    progress(0.9, "Simulating other draws of Baseline")
    drawn = conditions.get("baseline", {}).get("answered")
    draws = spread_between_draws(study, candidates, drawn) if drawn else None

    pages = sum(arm["pages"] for arm in conditions.values())
    gain, new_pairs = _together(folksonomy, votes) if pages else (None, 0)
    overall = outcome(gain)
    return {
        "study": study.name,
        "dataset": study.dataset.name,
        "simulated": study.simulated,
        "provenance": study.provenance,
        "shortfalls": study.shortfalls,
        "finished_only": finished_only,
        "efficiency_before": before,
        "efficiency_after": overall.pop("efficiency"),
        **overall,
        "pages": pages,
        "applications": sum(arm["applications"] for arm in conditions.values()),
        "new_pairs": new_pairs,
        "conditions": conditions,
        "left_out": {str(arm): arm.left_out for arm in study.conditions.exclude(left_out="")},
        "history": {"months": list(map(str, series.index)), "bits": series["efficiency"].tolist()},
        "stratified": contrasts.HISTORY in groups,
        **comparisons,
        "baseline_draws": draws,
    }


def _conditions(study: Study) -> list[Condition]:
    counted = Q(participants__exclusion="")
    arms = study.conditions.filter(left_out="").annotate(
        enrolled=Count("participants"),
        declined=Count("participants__declined_at"),
        started=Count("participants__started_at", filter=counted),
        finished=Count("participants__finished_at", filter=counted),
        excluded=Count("participants", filter=~counted),
        withdrawn=Count("participants__withdrawn_at"),
    )
    return sorted(arms, key=lambda arm: list(STRATEGY_LABELS).index(arm.strategy))


def _funnel(arm: Condition) -> dict[str, int]:
    counts = {name: getattr(arm, name) for name in _FUNNEL}
    return counts | {"unfinished": counts["started"] - counts["finished"]}


def _pages(arm: Condition, answers: Answers) -> dict[str, int]:
    """A finisher's page was skipped if it had no item left to show and no reserve."""
    people, pages, tiles = answers.people, answers.pages, answers.tiles
    still_answering = set(people.loc[~people["finished"], "id"])
    plans = arm.participants.filter(finished_at__isnull=False, exclusion="").values_list(
        "pk", "plan"
    )
    planned = sum(len(plan) for pk, plan in plans.iterator() if pk not in still_answering)
    return {
        "pages": len(pages),
        "skipped_pages": planned - int(people["finished"].to_numpy()[pages["group"]].sum()),
        "replaced_pages": int(pages["replaced"].sum()),
        "replaced_applications": int((tiles["replaced"] & tiles["ticked"]).sum()),
    }


def _seed_tags(study: Study, arm: Condition, most_shown: list[dict[str, Any]]) -> dict[str, Any]:
    shared = arm.strategy not in (PERSONALIZED, *ADAPTIVE)
    tags = arm.seed_sets.get().tags if shared else [row["tag"] for row in most_shown]
    return {"tags": tags[: study.protocol.tags_per_participant], "tags_shared": shared}


def _people(people: pd.DataFrame) -> dict[str, Any]:
    finishers = people[people["finished"]]
    figures = {
        "applications_each": finishers["applications"].mean(),
        "mean_gain": finishers["gain"].mean(),
        "median_gain": finishers["gain"].median(),
    }
    return {
        "answered": len(people),
        **{name: float(value) if len(finishers) else None for name, value in figures.items()},
        "box": _box(finishers) if len(finishers) else None,
        "participants": people.drop(columns="id").to_dict("records"),
    }


def _box(people: pd.DataFrame) -> dict[str, Any]:
    """Tukey's box of the gains, with a dot for each person unless there are very many."""
    gains = people["gain"]
    low, high = gains.quantile([0.25, 0.75]).tolist()
    inside = gains[gains.between(low - 1.5 * (high - low), high + 1.5 * (high - low))]
    dots = people if len(people) <= _MOST_DOTS else people[:0]
    return {
        "quartiles": [low, high],
        "whiskers": [float(inside.min()), float(inside.max())],
        "dots": dots[["participant", "gain"]].to_dict("list"),
    }


def _together(folksonomy: Folksonomy, votes: list[pd.DataFrame]) -> tuple[float, int]:
    """A pair is listed once and weighted by its votes, or a large study would fill the memory."""
    pairs = pd.concat(votes)
    counts, group = np.unique(pairs["count"], return_inverse=True)
    additions = Additions(folksonomy, pairs.assign(group=group), len(counts))
    return float(additions.gains(sparse.csr_array(counts[None]))[0]), additions.new_pairs
