"""Reading a published study's logs, without its participants, and comparing its tags."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analytics.lasting.confounding import seeded_by_others, suggestions_change
from analytics.lasting.reading import NOBODY, PARTICIPANT, Participants, read_events
from experiment.catalogue import genomes, store
from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import history
from experiment.community.rulings import Rulings, rulings_of
from experiment.studies import publishing
from experiment.studies.models import Study, Task
from seeding.analysis import lasting
from seeding.analysis.before_after import MEASURES, Windows, count_in, days_of
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.folksonomy import tag_key
from seeding.gardening.changes import gardened
from seeding.progress import Progress, part_of
from seeding.provenance import Provenance, caveats

_USAGE_FOR_MATCHING = timedelta(365)  # before the study opened


def measure(study: Study, today: date, progress: Progress) -> dict[str, Any]:
    if not (study.opened_at and study.published_on and study.genome):
        raise InputError(
            f"{study} is not published. On its Lasting effect tab, publish it or say when you "
            "published it on another site."
        )
    dataset = study.later_logs or study.dataset
    opened, published = study.opened_at.astimezone(UTC).date(), study.published_on
    all_windows = [Windows.around(opened, published, days) for days in lasting.LENGTHS]
    widest = all_windows[-1]
    end = widest.after + timedelta(widest.days)

    progress(0, "Reading the logs")
    rulings = rulings_of(dataset.pk)
    candidates = _candidates(study, study.genome, rulings)
    chosen = publishing.preview(study, rulings).items
    applied = {tag_key(tag): items for tag, items in chosen.items()}
    applications = history.applications_frame(dataset)
    if study.published_elsewhere_on:
        _credit_to_study(applications, applied, published)
    # A little past the end, to tell quiet days there from a log that stopped.
    until = end + timedelta(lasting.LONGEST_SILENCE + 1)
    since, participants = opened - _USAGE_FOR_MATCHING, Participants(study, dataset)
    reading = part_of(progress, 0, 0.4)
    events = read_events(dataset, applications, participants, since, until, reading)
    logged = lasting.logged_days(events, today)
    begun = lasting.logged_days(events, today + timedelta(1))  # a log may be in its first day
    events = events[events["member"] != PARTICIPANT]
    own_accord = events[~events["prompted"]]

    progress(0.4, "Comparing seeded and unseeded tags")
    touched = _touched(study, applications, rulings)
    sites = {study.dataset_id, dataset.pk}
    reseeded = set(rulings.shown(seeded_by_others(sites, widest, study)))
    groups = {
        "seeded": sorted(set(applied) - reseeded),
        "unseeded": sorted(set(rulings.shown(candidates.folksonomy.keys)) - touched - reseeded),
    }
    seeded, unseeded = groups.values()
    rng = np.random.default_rng(study.seed)
    changes = {one: what for one in all_windows if (what := suggestions_change(sites, one))}
    findings = lasting.lasting_effect(events, seeded, unseeded, all_windows, logged, rng, changes)
    compared = {finding["days"] for finding in findings if finding["matched"]}
    matches = [(finding, finding.pop("matches", [])) for finding in findings]
    matched = {finding["measure"]: tags for finding, tags in matches if finding["main"]}

    progress(0.7, "Following the tags day by day")
    days = np.arange(np.datetime64(widest.before), np.datetime64(min(end, today)))
    series = _series(own_accord, groups, matched, days, logged)

    progress(0.8, "Scoring the tags again")
    # Potential needs no usage, so it is given even before a window is complete.
    lengths = {one["measure"]: one["days"] for one in findings if one["main"]}
    usage_days = lengths.get("view")
    windows = Windows.around(opened, published, usage_days or widest.days)
    scores = _scores(candidates, own_accord, applications, windows, groups)
    everything = own_accord["count"][own_accord["day"] >= pd.Timestamp(widest.before)]
    return {
        "study": study.name,
        "dataset": dataset.name,
        "simulated": False,
        "provenance": _provenance(dataset, candidates),
        "opened": str(opened),
        "published": str(published),
        "today": str(today),
        "seed": study.seed,
        "tags": {name: len(tags) for name, tags in groups.items()},
        "reseeded": len(reseeded.intersection(applied)),
        "participants_left_out": len(participants.found),
        "events": int(everything.sum()),
        "anonymous_events": int(everything[own_accord["member"] == NOBODY].sum()),
        "unlogged": [kind for kind in MEASURES if not begun[kind].size],
        "findings": findings,
        "confounded": [[one.days, what] for one, what in changes.items() if one.days in compared],
        "score_days": windows.days,
        "scores": [row for row in scores if usage_days or row["score"] == "potential"],
        "prompted": _prompted(events[events["prompted"]], groups, widest),
        "days": [str(day) for day in days],
        "series": series,
    }


def _candidates(study: Study, genome: Snapshot, rulings: Rulings) -> Candidates:
    """The logs follow merges, so the study's snapshot and genome must as well."""
    candidates = genomes.open_candidates(study.corpus, genome, study.protocol)
    if not rulings.changes:
        return candidates
    data = gardened(replace(candidates.corpus, genome=candidates.genome), rulings.changes)
    return Candidates(data, data.genome or candidates.genome, study.protocol)


def _touched(study: Study, applications: pd.DataFrame, rulings: Rulings) -> set[str]:
    """The tags that this study asked about, or that any study applied."""
    shown = Task.objects.answered(study).values_list("tag", flat=True).distinct()
    from_studies = applications["tag"][applications["source"] == "study"].unique()
    return set(rulings.shown(map(tag_key, [*shown, *from_studies])))


def _series(
    events: pd.DataFrame,
    groups: dict[str, list[str]],
    matched: dict[str, list[str]],
    days: NDArray[np.datetime64],
    logged: Mapping[str, NDArray[np.datetime64]],
) -> dict[str, Any]:
    series = {}
    for kind in MEASURES:
        if (own := events[events["kind"] == kind]).size:
            drawn = groups | {"matched": matched.get(kind, [])}
            series[kind] = lasting.daily_series(own, drawn, days, logged[kind])
    return series


def _prompted(
    events: pd.DataFrame, groups: dict[str, list[str]], windows: Windows
) -> list[dict[str, Any]]:
    return [
        {"measure": kind, "group": name, "before": before, "after": after}
        for kind in MEASURES
        if (own := events[events["kind"] == kind]).size
        for name, tags in groups.items()
        for before, after in [count_in(own, tags, windows).sum(axis=0).astype(int).tolist()]
    ]


def _provenance(dataset: Dataset, candidates: Candidates) -> list[dict[str, Any]]:
    corpus = store.open_corpus(dataset.latest_corpus())
    return caveats(
        applications=corpus.provenance,
        relevance=candidates.genome.provenance,
        usage=corpus.usage.provenance if corpus.usage else Provenance(),
    )


def _credit_to_study(applications: pd.DataFrame, applied: dict[str, set[str]], day: date) -> None:
    """Another site's log does not say which rows were the study's, or under whose name they went
    in. They are its pairs of tag and item that appeared that day, in whatever time zone."""
    near = applications[
        abs(days_of(applications["time"]) - np.datetime64(day)) <= np.timedelta64(1)
    ]
    pairs = zip(near.index, near["tag"], near["item"], strict=True)
    rows = [row for row, tag, item in pairs if item in applied.get(tag_key(tag), ())]
    applications.loc[rows, "source"] = "study"


def _scores(
    candidates: Candidates,
    events: pd.DataFrame,
    applications: pd.DataFrame,
    windows: Windows,
    groups: dict[str, list[str]],
) -> list[dict[str, Any]]:
    before, after = (
        lasting.scores_in(candidates, events, applications, start, windows.days)
        for start in windows[:2]
    )
    places = {name: candidates.folksonomy.tag_positions(tags) for name, tags in groups.items()}
    places = {name: tags[tags >= 0] for name, tags in places.items()}
    return [
        {"score": score, "group": name}
        | lasting.score_change(before[score][tags], after[score][tags])
        for score in before
        for name, tags in places.items()
    ]
