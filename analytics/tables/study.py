"""All the tables of a study's report, by the names of their files."""

from collections.abc import Callable

from analytics.tables import Result, Sheet, acceptance, contrasts, paper

_TABLES: dict[str, Callable[[Result], Sheet]] = {
    "table_1_tags": paper.seed_tags,
    "published_tags": paper.published_tags,
    "table_2_people": paper.people,
    "participation": paper.participation,
    "table_3_gains": paper.gains,
    "coverage": acceptance.coverage,
    "equal_numbers": contrasts.equal_numbers,
    "equal_numbers_differences": contrasts.differences,
    "baseline_draws": contrasts.baseline_draws,
    "table_4_gains_per_person": paper.gains_per_person,
    "pairwise_finished": contrasts.pairwise_finished,
    "pairwise_answered": contrasts.pairwise_answered,
    "acceptance_by_tag": acceptance.by_tag,
    "acceptance_by_place": acceptance.by_place,
    "acceptance_by_relevance": acceptance.by_relevance,
    "survey_tests": contrasts.survey,
    "survey_answers": acceptance.survey_answers,
}


def study_tables(result: Result) -> dict[str, Sheet]:
    sheets = {name: table(result) for name, table in _TABLES.items()}
    if result["finished_only"]:
        del sheets["pairwise_answered"]
    return sheets
