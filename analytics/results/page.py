"""The words, figures and tables of a study's report."""

from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import P_VALUE, Result, Sheet, arms_of, number
from analytics.results import wording
from analytics.results.figures import gains, ticks
from analytics.results.sheets import sheets_of
from analytics.results.sheets.comparisons import AMONG
from seeding.analysis import published

SECTIONS = {
    "summary": "Summary",
    "tags": "Seed tags",
    "people": "People",
    "efficiency": "Efficiency",
    "comparison": "Comparing conditions",
    "persons": "Gain per person",
    "acceptance": "Acceptance",
    "survey": "Survey",
    "record": "Record",
}
_FIGURES = {
    "gain": gains.gain,
    "recovery": gains.recovery,
    "equal_numbers": gains.equal_numbers,
    "baseline_draws": gains.baseline_draws,
    "participants": gains.participants,
    "by_tag": ticks.by_tag,
    "by_place": ticks.by_place,
    "by_relevance": ticks.by_relevance,
}


def _describe(result: Result) -> dict[str, Any]:
    context = {"summary": wording.summarise(result)}
    if result["gain"] is None:
        return context
    figures = {name: draw(result) for name, draw in _FIGURES.items()}
    questions = []
    for question in result["survey"]:
        name = f"survey_{question['position']}"
        if chart := ticks.survey_item(result, question):
            figures[name] = chart
            tests = [_test_line(result, test) for test in question["tests"]]
            questions.append(question | {"figure": name, "tests": tests})
    return context | {
        "sections": SECTIONS,
        "gain": number(result["gain"], "+.4f"),
        "any_loss": any((arm["gain"] or 0) < 0 for arm in arms_of(result)),
        "figures": {name: chart for name, chart in figures.items() if chart},
        "questions": questions,
        "likert": ticks.LIKERT,
        "published_months": published.MONTHS_RECOVERED,
    }


def _shown_sheets(result: Result) -> dict[str, Sheet]:
    if result["gain"] is None:
        return {}
    sheets = sheets_of(result)
    return sheets | {"acceptance_by_tag": _most_shown(sheets["acceptance_by_tag"])}


def _most_shown(sheet: Sheet) -> Sheet:
    arms = groupby(sheet.values, key=lambda row: row[0])
    kept = [row for _, own in arms for row in islice(own, ticks.MOST_TAGS)]
    more = f" Listed here are each condition's {ticks.MOST_TAGS} most shown; the files have all."
    return replace(sheet, values=kept, note=sheet.note + more * (len(kept) < len(sheet.values)))


def _test_line(result: Result, test: dict[str, Any]) -> str:
    among = f"{AMONG[test['among']]}: " * result["stratified"]
    if test["p"] is None:
        return f"{among}No test: too few conditions answered, or all answers are the same."
    p, holm = (number(test[key], P_VALUE) for key in ("p", "p_holm"))
    return f"{among}H({test['freedom']}) {test['h']:.2f}, p {p}, Holm p {holm}"


PRESENTATION = Presentation(
    "Results of {study}", "analytics/results/findings.html", _describe, sheets_of, _shown_sheets
)
