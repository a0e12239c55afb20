"""Reading a published study's logs, without its participants, and comparing its tags."""

from datetime import UTC, date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from experiment.catalogue import store
from experiment.catalogue.models import Dataset
from experiment.community import history
from experiment.community.models import Member
from experiment.studies import publishing
from experiment.studies.models import Study, Task
from experiment.studies.models.people import keyed_hash
from seeding import lasting
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.folksonomy import tag_key
from seeding.persistence import MEASURES, Windows, count_in, days_of, events_of
from seeding.progress import Progress
from seeding.provenance import caveats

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
    candidates = store.open_candidates(study.corpus, study.genome, study.protocol)
    applied = {tag_key(tag): items for tag, items in publishing.preview(study).items.items()}
    applications = history.applications_frame(dataset)
    if study.published_elsewhere_on:
        _mark_published(applications, applied, published)
    # A little past the end, to tell quiet days there from a log that stopped.
    until = end + timedelta(lasting.LONGEST_SILENCE + 1)
    activity = history.activity_frame(dataset, opened - _USAGE_FOR_MATCHING, until)
    events = events_of(activity, applications)
    logged = lasting.logged_days(events, today)
    participants = _participants(study, dataset, set(events["member"].unique()))
    events = events[~events["member"].isin(participants)]
    own_accord = events[~events["prompted"]]

    progress(0.4, "Comparing seeded and unseeded tags")
    shown = Task.objects.answered(study).values_list("tag", flat=True).distinct()
    from_studies = applications["tag"][applications["source"] == "study"].unique()
    touched = set(map(tag_key, [*shown, *from_studies]))
    hidden = set(history.hidden_keys(dataset))
    groups = {
        "seeded": sorted(applied.keys() - hidden),
        "unseeded": sorted(set(candidates.folksonomy.keys) - touched - hidden),
    }
    seeded, unseeded = groups.values()
    rng = np.random.default_rng(study.seed)
    findings = lasting.lasting_effect(events, seeded, unseeded, all_windows, logged, rng)
    matches = [(finding, finding.pop("matches", [])) for finding in findings]
    matched = {finding["measure"]: tags for finding, tags in matches if finding["main"]}

    progress(0.7, "Following the tags day by day")
    days = np.arange(np.datetime64(widest.before), np.datetime64(min(end, today)))
    series = {}
    for kind in MEASURES:
        if (own := own_accord[own_accord["kind"] == kind]).size:
            drawn = groups | {"matched": matched.get(kind, [])}
            series[kind] = lasting.daily_series(own, drawn, days, logged[kind])

    progress(0.8, "Scoring the tags again")
    # Potential needs no usage, so it is given even before a window is complete.
    lengths = {one["measure"]: one["days"] for one in findings if one["main"]}
    usage_days = lengths.get("view")
    windows = Windows.around(opened, published, usage_days or widest.days)
    scores = _scores(candidates, own_accord, applications, windows, groups)
    prompted = events[events["prompted"]]
    everything = own_accord["count"][own_accord["day"] >= pd.Timestamp(widest.before)]
    return {
        "study": study.name,
        "dataset": dataset.name,
        "simulated": False,
        "provenance": caveats(
            applications=store.open_corpus(dataset.latest_corpus()).provenance,
            relevance=candidates.genome.provenance,
        ),
        "opened": str(opened),
        "published": str(published),
        "today": str(today),
        "seed": study.seed,
        "tags": {name: len(tags) for name, tags in groups.items()},
        "participants_left_out": len(participants),
        "events": int(everything.sum()),
        "anonymous_events": int(everything[own_accord["member"] == ""].sum()),
        "unlogged": [kind for kind in MEASURES if not logged[kind].size],
        "findings": findings,
        "score_days": windows.days,
        "scores": [row for row in scores if usage_days or row["score"] == "potential"],
        "prompted": [
            {"measure": kind, "group": name, "before": before, "after": after}
            for kind in MEASURES
            if (own := prompted[prompted["kind"] == kind]).size
            for name, tags in groups.items()
            for before, after in [count_in(own, tags, widest).sum(axis=0).astype(int).tolist()]
        ],
        "days": [str(day) for day in days],
        "series": series,
    }


def _participants(study: Study, dataset: Dataset, members: set[str]) -> set[str]:
    """Those of these members who took part. Someone who never began saw no tag, and stays in."""
    began = list(study.participants.exclude(started_at=None).only("email", "member", "token"))
    ids = {one for person in began for one in (person.member, publishing.guest_id(person))}
    addresses = {person.email.lower() for person in began}
    # Those who withdrew are known only by hashes.
    withdrawn = study.participants.exclude(withdrawn_at=None).values_list("erased", flat=True)
    erased = {digest for digests in withdrawn for digest in digests}
    if erased:
        ids |= {member for member in members if keyed_hash(member) in erased}
    signed_up = Member.objects.filter(site__in=[study.dataset_id, dataset.pk])
    for member, address in signed_up.values_list("external_id", "email"):
        if address.lower() in addresses or (erased and keyed_hash(address.lower()) in erased):
            ids.add(member)
    return (ids & members) - {""}


def _mark_published(applications: pd.DataFrame, applied: dict[str, set[str]], day: date) -> None:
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
    return [
        {"score": score, "group": name}
        | lasting.score_change(before[score][tags], after[score][tags])
        for score in before
        for name, tags in places.items()
    ]
