"""Whether the arms' people are alike, by their answers to the closing survey."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db.models import Count

from analytics.results.contrasts import EVERYONE
from experiment.studies.models import Response, Study
from seeding.analysis.inference import holm, kruskal_wallis


def compare_responses(study: Study, groups: Mapping[str, list[str]]) -> list[dict[str, Any]]:
    """For each question, each arm's count of each answer, and a test in each stratum."""
    questions = list(study.questions.all())
    arms = sorted({name for names in groups.values() for name in names})
    at = {question.pk: place for place, question in enumerate(questions)}
    counts = {name: np.zeros((2, len(questions), len(Response.SCALE)), int) for name in arms}
    responses = Response.objects.filter(participant__study=study, participant__exclusion="")
    cells = responses.values_list(
        "participant__condition__strategy", "participant__has_history", "question", "value"
    )
    for strategy, has_history, question, value, people in cells.annotate(Count("id")):
        if strategy in counts:
            counts[strategy][int(has_history), at[question], value - 1] = people
    everyone = {name: own.sum(axis=0) for name, own in counts.items()}

    rows: list[dict[str, Any]] = [
        {
            "position": question.position,
            "text": question.text,
            "counts": {name: everyone[name][place].tolist() for name in arms},
            "tests": [],
        }
        for place, question in enumerate(questions)
    ]
    for among, names in groups.items():
        if len(names) < 2:
            continue
        table = np.array([everyone[n] if among == EVERYONE else counts[n][1] for n in names])
        tests = [kruskal_wallis(table[:, place]) for place in range(len(rows))]
        adjusted = holm([test[2] if test else None for test in tests])
        for place, (row, test) in enumerate(zip(rows, tests, strict=True)):
            figures = dict(zip(("h", "freedom", "p"), test or (None,) * 3, strict=True))
            people = int(table[:, place].sum())
            row["tests"].append(
                {"among": among, "people": people, **figures, "p_holm": adjusted[place]}
            )
    return rows
