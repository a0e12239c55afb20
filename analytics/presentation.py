"""A stored analysis as a page, as one file that needs nothing else, and as files of tables."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from analytics import summary
from analytics.charts import answers, gains
from analytics.models import Analysis
from analytics.standalone import standalone_page
from analytics.tables import P_VALUE, TEXT, Result, Sheet, arms_of, number
from analytics.tables.contrasts import AMONG
from analytics.tables.files import FORMATS
from analytics.tables.study import study_tables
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
    "by_tag": answers.by_tag,
    "by_place": answers.by_place,
    "by_relevance": answers.by_relevance,
}


def page_context(analysis: Analysis, result: Result, link: Callable[[str], str]) -> dict[str, Any]:
    """`link` gives the address of a table's file from its name."""
    context = {"analysis": analysis, "result": result, "summary": summary.summarise(result)}
    if result["gain"] is None:
        return context
    sheets = study_tables(result)
    sheets["acceptance_by_tag"] = _most_shown(sheets["acceptance_by_tag"])
    figures = {name: draw(result) for name, draw in _FIGURES.items()}
    questions = []
    for question in result["survey"]:
        name = f"survey_{question['position']}"
        if chart := answers.survey_item(result, question):
            figures[name] = chart
            tests = [_test_line(result, test) for test in question["tests"]]
            questions.append(question | {"figure": name, "tests": tests})
    return context | {
        "sections": SECTIONS,
        "gain": number(result["gain"], "+.4f"),
        "any_loss": any((arm["gain"] or 0) < 0 for arm in arms_of(result)),
        "tables": {name: shown(name, sheet, link) for name, sheet in sheets.items()},
        "figures": {name: chart for name, chart in figures.items() if chart},
        "questions": questions,
        "likert": answers.LIKERT,
        "published_months": published.MONTHS_RECOVERED,
    }


def shown(name: str, sheet: Sheet, link: Callable[[str], str]) -> dict[str, Any]:
    words = [style == TEXT for style in sheet.columns.values()]
    return {
        "sheet": sheet,
        "head": list(zip(sheet.headers, words, strict=True)),
        "body": [list(zip(row, words, strict=True)) for row in sheet.rows],
        "files": {ending: (f"{name}.{ending}", link(f"{name}.{ending}")) for ending in FORMATS},
    }


def _most_shown(sheet: Sheet) -> Sheet:
    arms = groupby(sheet.values, key=lambda row: row[0])
    kept = [row for _, own in arms for row in islice(own, answers.MOST_TAGS)]
    more = f" Listed here are each condition's {answers.MOST_TAGS} most shown; the files have all."
    return replace(sheet, values=kept, note=sheet.note + more * (len(kept) < len(sheet.values)))


def _test_line(result: Result, test: dict[str, Any]) -> str:
    among = f"{AMONG[test['among']]}: " * result["stratified"]
    if test["p"] is None:
        return f"{among}No test: too few conditions answered, or all answers are the same."
    p, holm = (number(test[key], P_VALUE) for key in ("p", "p_holm"))
    return f"{among}H({test['freedom']}) {test['h']:.2f}, p {p}, Holm p {holm}"


def table_files(result: Result) -> Iterator[tuple[str, str]]:
    """The name and text of each table in each format."""
    for name, sheet in study_tables(result).items():
        for ending, write in FORMATS.items():
            # The paper's own tags rest on nothing of this study's.
            basis = "" if name == "published_tags" else summary.basis(result)
            yield f"{name}.{ending}", write(sheet, basis)


def tables_archive(result: Result) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in table_files(result):
            archive.writestr(name, text)
    return buffer.getvalue()


def embedding(files: dict[str, str]) -> Callable[[str], str]:
    """Gives, for a file's name, a link that holds the file itself."""
    return lambda name: f"data:application/octet-stream,{quote(files[name])}"


def standalone_html(analysis: Analysis, result: Result) -> str:
    embedded = embedding(dict(table_files(result)))
    title, context = f"Results of {result['study']}", page_context(analysis, result, embedded)
    return standalone_page(title, "analytics/findings.html", context | {"embedded": True})
