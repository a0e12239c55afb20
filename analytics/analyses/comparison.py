"""What each condition's answers do to the efficiency of the study's snapshot."""

from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Q

from experiment.catalogue import store
from experiment.studies.models import Condition, Study, Task
from seeding.folksonomy import Folksonomy
from seeding.inference import gain_interval
from seeding.information import Additions, entropies
from seeding.progress import Progress

_FUNNEL = ("enrolled", "declined", "started", "finished", "excluded", "withdrawn")
_PAGE = {
    "participant__number": "participant",
    "participant__finished_at": "finished_at",
    "participant__condition": "condition",
    "tag": "tag",
    "replaces": "replaces",
    "chosen": "item",
}


def compare_conditions(study: Study, finished_only: bool, progress: Progress) -> dict[str, Any]:
    progress(0, "Reading the answers")
    folksonomy = store.open_corpus(study.corpus).folksonomy
    tasks = Task.objects.counted(study)
    if finished_only:
        tasks = tasks.filter(participant__finished_at__isnull=False)
    pages = pd.DataFrame(
        list(tasks.order_by("pk").values_list(*_PAGE)), columns=list(_PAGE.values())
    )
    before = entropies(folksonomy).efficiency
    ideal = pd.DataFrame(
        list(study.seed_tags.values_list("tag", "ideal", "ideal_current")),
        columns=["tag", "ideal", "current"],
    ).set_index("tag")

    counted = Q(participants__exclusion="")
    arms = (
        study.conditions.filter(left_out="")
        .order_by("pk")
        .annotate(
            enrolled=Count("participants"),
            declined=Count("participants__declined_at"),
            started=Count("participants__started_at", filter=counted),
            finished=Count("participants__finished_at", filter=counted),
            excluded=Count("participants", filter=~counted),
            withdrawn=Count("participants__withdrawn_at"),
        )
    )
    conditions = {}
    for done, arm in enumerate(arms):
        progress(done / len(arms), f"Analysing {arm}")
        own = pages[pages["condition"] == arm.pk]
        rng = np.random.default_rng(study.rng("bootstrap", arm.strategy).getrandbits(64))
        conditions[arm.strategy] = {
            "strategy": arm.strategy,
            "label": str(arm),
            **_funnel(arm),
            **_gains(folksonomy, before, own, rng),
            "coverage": _coverage(own, ideal),
            "skipped_pages": _skipped_pages(arm, own),
            "replaced_pages": int((own["replaces"] != "").sum()),
            "replaced_applications": len(_applications(own[own["replaces"] != ""])),
        }

    overall = Additions(folksonomy, _applications(pages))
    gain = overall.gain() if len(pages) else None
    return {
        "study": study.name,
        "simulated": study.simulated,
        "provenance": study.provenance,
        "shortfalls": study.shortfalls,
        "finished_only": finished_only,
        "efficiency_before": before,
        "efficiency_after": None if gain is None else before + gain,
        "gain": gain,
        "pages": len(pages),
        "applications": int(overall.sizes.sum()),
        "new_pairs": overall.new_pairs,
        "conditions": conditions,
        "left_out": {str(arm): arm.left_out for arm in study.conditions.exclude(left_out="")},
    }


def _applications(pages: pd.DataFrame) -> pd.DataFrame:
    return pages.explode("item").dropna(subset="item")


def _funnel(arm: Condition) -> dict[str, int]:
    counts = {name: getattr(arm, name) for name in _FUNNEL}
    return counts | {"unfinished": counts["started"] - counts["finished"]}


def _skipped_pages(arm: Condition, pages: pd.DataFrame) -> int:
    """Among those who finished: planned, but with no item left to show and no reserve."""
    plans = arm.participants.filter(finished_at__isnull=False, exclusion="").values_list("plan")
    return sum(len(plan) for (plan,) in plans.iterator()) - int(pages["finished_at"].count())


def _gains(
    folksonomy: Folksonomy, before: float, pages: pd.DataFrame, rng: np.random.Generator
) -> dict[str, Any]:
    """Where nobody has answered, a gain is None, not zero."""
    group, people = pd.factorize(pages["participant"], sort=True)
    additions = Additions(folksonomy, _applications(pages.assign(group=group)), len(people))
    gain = additions.gain() if len(people) else None
    finished = set(pages.dropna(subset="finished_at")["participant"])
    participants = [
        {"participant": number, "finished": number in finished, "applications": size, "gain": own}
        for number, size, own in zip(
            people.tolist(), additions.sizes.tolist(), additions.group_gains().tolist(), strict=True
        )
    ]
    gains = [one["gain"] for one in participants if one["finished"]]
    return {
        "applications": int(additions.sizes.sum()),
        "new_pairs": additions.new_pairs,
        "gain": gain,
        "gain_interval": gain_interval(additions, rng),
        "efficiency": None if gain is None else before + gain,
        "mean_gain": float(np.mean(gains)) if gains else None,
        "median_gain": float(np.median(gains)) if gains else None,
        "participants": participants,
    }


def _coverage(pages: pd.DataFrame, ideal: pd.DataFrame) -> list[float] | None:
    """The share of a shown tag's ideal items that carry it, before and after, on average."""
    if pages.empty:
        return None
    tags = ideal.loc[pages["tag"].unique()]
    # Every item offered is ideal and lacked the tag.
    added = _applications(pages).groupby("tag")["item"].nunique().reindex(tags.index, fill_value=0)
    return [float(((tags["current"] + new) / tags["ideal"]).mean()) for new in (0, added)]
