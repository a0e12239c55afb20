"""A trial's results, as values that can be stored."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from analytics.lasting.confounding import seeded_by_others, suggestions_change
from analytics.trials import gains
from experiment.catalogue import store
from experiment.community import activity, history
from experiment.community.models import Trial, TrialAnswer, TrialTag
from experiment.community.trials.answering import GRACE
from experiment.community.trials.offers import weeks_begun
from seeding.analysis import before_after
from seeding.analysis.lasting import LENGTHS, LONGEST_SILENCE, UNTESTED, days_missing, logged_days
from seeding.errors import InputError


def analyse(trial: Trial, now: datetime) -> dict[str, Any]:
    if not (trial.corpus and trial.started_at):
        raise InputError("The trial has not begun.")
    rng, last = np.random.default_rng(trial.seed), trial.stopped_at or now
    tags = trial.tags.all()
    if trial.way == Trial.Way.WEEK:
        tags = tags.filter(place__lt=weeks_begun(trial, last))
    folksonomy = store.open_corpus(trial.corpus).folksonomy
    made = gains.applications_during(trial, last + GRACE)
    rows = gains.tag_rows(list(tags), made, folksonomy)
    seeded, control = ([row for row in rows if row["seeded"] is side] for side in (True, False))
    pairs_missing = max(gains.LEAST_PAIRS - len(control), 0)
    testable = not pairs_missing and any(row["applications"] for row in rows)

    first_day, last_day, today = (t.astimezone(UTC).date() for t in (trial.started_at, last, now))
    activity.flush()
    # A little before the earliest window, to tell quiet days there from a log not yet begun.
    since = first_day - timedelta(max(LENGTHS) + LONGEST_SILENCE + 1)
    events = before_after.events_of(
        history.activity_frame(trial.dataset, since),
        history.applications_frame(trial.dataset),
    )
    keys = [[row["key"] for row in side] for side in (seeded, control) if side]
    windows = [before_after.Windows.around(first_day, last_day, days) for days in LENGTHS]
    logged = logged_days(events, today)
    complete: dict[before_after.Windows, list[str]] = {}
    gaps: dict[str, dict[str, int]] = {}  # of each measure's shortest incomplete windows
    for one, kind in product(windows, before_after.MEASURES):
        before, after = days_missing(logged[kind], one)
        if before or after:
            gaps.setdefault(kind, {"days": one.days, "before": before, "after": after})
        else:
            complete.setdefault(one, []).append(kind)
    return {
        "dataset": trial.dataset.name,
        "simulated": False,
        "strategy": trial.strategy,
        "provenance": trial.provenance,
        "stopped": bool(trial.stopped_at),
        "tags": rows,
        "arms": [gains.arm(side, made, folksonomy, rng) for side in (seeded, control) if side],
        "tests": gains.paired_tests(rows, rng) if testable else [],
        "pairs_missing": pairs_missing,
        "exposure": _exposure(events, keys, first_day, last_day),
        "days_missing": max((windows[0].after - today).days + windows[0].days, 0),
        "log_gaps": gaps,
        "lasting": _lasting(trial, events, keys, folksonomy.keys, complete, rng),
    }


def _exposure(
    events: pd.DataFrame, keys: list[list[str]], first: date, last: date
) -> dict[str, list[int]]:
    """For each kind: the seeded tags' prompted count, then each arm's unprompted one."""

    def total(kind: str, prompted: bool, side: list[str]) -> int:
        own = events[(events["kind"] == kind) & (events["prompted"] == prompted)]
        return int(before_after.totals(own, side, first, last + timedelta(1)).sum())

    return {
        kind: [total(kind, True, keys[0]), *(total(kind, False, side) for side in keys)]
        for kind in before_after.MEASURES
    }


def _lasting(
    trial: Trial,
    events: pd.DataFrame,
    keys: list[list[str]],
    vocabulary: Sequence[str],
    complete: dict[before_after.Windows, list[str]],
    rng: np.random.Generator,
) -> list[dict[str, Any]]:
    answers = TrialAnswer.objects.filter(pair__tag__trial=trial)
    answerers = set(answers.values_list("member", flat=True))
    events = events[~events["prompted"]]
    crowds = {"everyone": events}
    if answerers:
        crowds["others"] = events[~events["member"].isin(answerers)]
    found = []
    for windows, kinds in complete.items():
        reseeded = seeded_by_others([trial.dataset_id], windows, trial)
        # Whole pairs go, so that those left are still randomised.
        units = [unit for unit in zip(*keys, strict=True) if reseeded.isdisjoint(unit)]
        if not units:
            found += [
                {"among": "everyone", "days": windows.days, "kind": kind, "reseeded": len(keys[0])}
                | asdict(before_after.Contrast((0, 0), (0, 0), (0, 0), (None, None)))
                for kind in kinds
            ]
            continue
        seeded, others = [unit[0] for unit in units], set(vocabulary) - reseeded
        controls = (
            [unit[1] for unit in units]
            if trial.randomised
            else _matches(trial, events, seeded, sorted(others), windows, rng)
        )
        # Randomised arms meet a change alike. Matched tags need not.
        change = "" if trial.randomised else suggestions_change([trial.dataset_id], windows)
        withheld = UNTESTED | {"suggestions_change": change} if change else {}
        withheld |= {"reseeded": len(keys[0]) - len(units)}
        for among, crowd in crowds.items():
            for kind in kinds:
                own = crowd[crowd["kind"] == kind]
                treated, control = (
                    before_after.count_in(own, side, windows) for side in (seeded, controls)
                )
                each = len(control) // len(treated)
                contrast = before_after.contrast(
                    treated, control.reshape(len(treated), each, 2), rng
                )
                found.append(
                    {"among": among, "days": windows.days, "kind": kind}
                    | asdict(contrast)
                    | withheld
                )
    return found


def _matches(
    trial: Trial,
    events: pd.DataFrame,
    seeded: list[str],
    vocabulary: Sequence[str],
    windows: before_after.Windows,
    rng: np.random.Generator,
) -> list[str]:
    """Stand-ins for a control: each seeded tag's nearest in earlier use that no trial seeded."""
    ever = TrialTag.objects.filter(trial__dataset=trial.dataset_id, seeded=True)
    others = sorted(set(vocabulary) - set(ever.values_list("key", flat=True)))
    kinds = [events[events["kind"] == kind] for kind in before_after.MEASURES]
    own, theirs = (
        np.column_stack([before_after.count_in(kind, side, windows)[:, 0] for kind in kinds])
        for side in (seeded, others)
    )
    return [others[place] for place in before_after.match(own, theirs, rng).flat]
