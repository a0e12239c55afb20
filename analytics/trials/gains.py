"""What was applied while a trial ran, and whether seeding made the difference."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Q
from scipy.stats import permutation_test

from experiment.community.history import blocked_members
from experiment.community.models import Application, Trial, TrialPair, TrialTag
from seeding.analysis import inference
from seeding.folksonomy import Folksonomy
from seeding.information import Additions

LEAST_PAIRS = 6  # with fewer, no fall of the coins is rare enough for p < 0.05
TESTED = ("applications", "covered", "gain")


def applications_during(trial: Trial, end: datetime) -> pd.DataFrame:
    """Asked for or not, so that seeded and control tags are measured alike."""
    rows = Application.objects.filter(
        dataset=trial.dataset_id,
        key__in=trial.tags.values("key"),
        time__range=(trial.started_at, end),
    ).exclude(Q(source=Application.Source.STUDY) | Q(member__in=blocked_members(trial.dataset)))
    columns = ["member", "item", "tag", "key", "source"]
    return pd.DataFrame(list(rows.order_by("time", "pk").values_list(*columns)), columns=columns)


def tag_rows(
    tags: Sequence[TrialTag], made: pd.DataFrame, folksonomy: Folksonomy
) -> list[dict[str, Any]]:
    rows = []
    for tag in tags:
        own = made[made["key"] == tag.key]
        offerable = tag.pairs.filter(rank__isnull=False).values_list("item", flat=True)
        answers = TrialPair.objects.filter(tag=tag).aggregate(
            answered=Count("answers"), agreed=Count("answers", filter=Q(answers__fits=True))
        )
        fields = ("tag", "key", "place", "seeded", "ideal", "ideal_current")
        rows.append(
            {name: getattr(tag, name) for name in fields}
            | answers
            | {
                "applications": len(own),
                "prompted": int((own["source"] == Application.Source.PROMPTED).sum()),
                "covered": len(set(own["item"]).intersection(offerable)),
            }
        )
    place = {tag.key: n for n, tag in enumerate(tags)}
    known = made[made["key"].isin(place)]
    gains = Additions(folksonomy, known.assign(group=known["key"].map(place)), len(tags))
    return [row | {"gain": gain} for row, gain in zip(rows, gains.group_gains(), strict=True)]


def arm(
    rows: Sequence[dict[str, Any]],
    made: pd.DataFrame,
    folksonomy: Folksonomy,
    rng: np.random.Generator,
) -> dict[str, Any]:
    own = made[made["key"].isin([row["key"] for row in rows])]
    group, members = pd.factorize(own["member"])  # in order of arrival
    counts = ("applications", "prompted", "covered", "ideal", "ideal_current")
    found = {name: sum(row[name] for row in rows) for name in counts}
    found |= {"tags": len(rows), "members": len(members)}
    if own.empty:
        return found | {"gain": None, "gain_interval": None, "new_pairs": 0}
    additions = Additions(folksonomy, own.assign(group=group), len(members))
    estimate = inference.estimate_gain(additions, rng)
    return found | {
        "gain": estimate.gain,
        "gain_interval": estimate.interval,
        "new_pairs": additions.new_pairs,
    }


def paired_tests(rows: Sequence[dict[str, Any]], rng: np.random.Generator) -> list[dict[str, Any]]:
    """Tosses the trial's coins again. `rows` alternate between a seeded tag and its control."""
    values = np.array([[row[name] for name in TESTED] for row in rows], dtype=float)
    differences = (values[::2] - values[1::2]).T
    p_values = [
        float(permutation_test((own,), np.sum, permutation_type="samples", rng=rng).pvalue)
        for own in differences
    ]
    return [
        {"of": name, "difference": own.mean(), "ahead": int((own > 0).sum()), "p": p, "holm": holm}
        for name, own, p, holm in zip(
            TESTED, differences, p_values, inference.holm(p_values), strict=True
        )
    ]
