"""All the tables of a study's report, by the names of their files."""

from collections.abc import Callable

from analytics.reporting.tables import Result, Sheet
from analytics.results.sheets import comparisons, paper, ticks

_TABLES: dict[str, Callable[[Result], Sheet]] = {
    "table_1_tags": paper.seed_tags,
    "published_tags": paper.published_tags,
    "table_2_people": paper.people,
    "participation": paper.participation,
    "table_3_gains": paper.gains,
    "coverage": ticks.coverage,
    "equal_numbers": comparisons.equal_numbers,
    "equal_numbers_differences": comparisons.differences,
    "baseline_draws": comparisons.baseline_draws,
    "table_4_gains_per_person": paper.gains_per_person,
    "pairwise_finished": comparisons.pairwise_finished,
    "pairwise_answered": comparisons.pairwise_answered,
    "acceptance_by_tag": ticks.by_tag,
    "acceptance_by_place": ticks.by_place,
    "acceptance_by_relevance": ticks.by_relevance,
    "survey_tests": comparisons.survey,
    "survey_answers": ticks.survey_answers,
}


def sheets_of(result: Result) -> dict[str, Sheet]:
    sheets = {name: table(result) for name, table in _TABLES.items()}
    if result["finished_only"]:
        del sheets["pairwise_answered"]
    return sheets
