"""Tables of the tests between conditions."""

from itertools import compress
from typing import Any

from analytics.reporting.tables import P_VALUE, TEXT, Result, Sheet, ends
from analytics.results.sheets.paper import TOTAL
from seeding.strategies import STRATEGY_LABELS

AMONG = {"everyone": "Everyone", "history": "With history"}
_TOO_FEW = "A comparison needs two conditions with at least two people in each."
_PAIR = {"First": TEXT, "Second": TEXT, "Among": TEXT}


def _sheet(
    result: Result, title: str, columns: dict[str, str], rows: list[Any], note: str, empty: str
) -> Sheet:
    """The column Among is left out where it would say Everyone throughout."""
    if result["stratified"]:
        note += (
            " Only people with tagging history could enter Personalized, so comparisons that "
            "include it count only such people."
        )
    kept = [result["stratified"] or header != "Among" for header in columns]
    rows = [list(compress(row, kept)) for row in rows]
    return Sheet(title, dict(compress(columns.items(), kept)), rows, note, empty)


def _pair(row: dict[str, Any]) -> list[str]:
    return [STRATEGY_LABELS[row["first"]], STRATEGY_LABELS[row["second"]], AMONG[row["among"]]]


def _pairwise(result: Result, tests: list[dict[str, Any]], whom: str) -> Sheet:
    columns = {"n first": ",", "n second": ",", "Effect": "+.2f"}
    columns |= dict.fromkeys(("p", "Holm p", "Plain test: Holm p"), P_VALUE)
    rows = [
        [*_pair(row), *row["sizes"], *(row[key] for key in ("effect", "p", "p_holm", "plain_holm"))]
        for row in tests
    ]
    return _sheet(
        result,
        f"Gain per person, pair by pair: {whom}",
        _PAIR | columns,
        rows if any(row["p"] is not None for row in tests) else [],
        "Two-sided Wilcoxon rank-sum tests within blocks of ten arrivals, since later people meet "
        "other items. The effect is the rank-biserial correlation, +1 if everyone in the first "
        "condition gained more. The plain test is the paper's: it ignores arrival, and finds too "
        "many differences between conditions of unequal size. A test needs two people a side.",
        _TOO_FEW,
    )


def pairwise_finished(result: Result) -> Sheet:
    return _pairwise(result, result["pairwise_finished"], "finishers")


def pairwise_answered(result: Result) -> Sheet:
    return _pairwise(result, result["pairwise_answered"], "all who answered")


def equal_numbers(result: Result) -> Sheet:
    return _sheet(
        result,
        "Gain at equal numbers, in bits",
        {"Condition": TEXT, "Among": TEXT, "People": ","}
        | dict.fromkeys(("Gain", "95% from", "95% to"), TOTAL),
        [
            [
                STRATEGY_LABELS[row["strategy"]],
                AMONG[row["among"]],
                row["people"],
                row["gain"],
                *ends(row["interval"]),
            ]
            for row in result["equal_numbers"]["gains"]
        ],
        "The first to arrive in each condition, as many as the smallest had. A condition of "
        "fewer than two people is left out.",
        _TOO_FEW,
    )


def differences(result: Result) -> Sheet:
    return _sheet(
        result,
        "Differences in gain at equal numbers, in bits",
        _PAIR
        | dict.fromkeys(("First less second", "95% from", "95% to"), TOTAL)
        | dict.fromkeys(("p", "Holm p"), P_VALUE),
        [
            [
                *_pair(row),
                row["difference"],
                *ends(row["interval"]),
                row["p"],
                row["p_holm"],
            ]
            for row in result["equal_numbers"]["differences"]
            if row["difference"] is not None
        ],
        "Welch's two-sided test. The intervals are not corrected for the number of pairs.",
        _TOO_FEW,
    )


def baseline_draws(result: Result) -> Sheet:
    draws = result["baseline_draws"]
    kinds = {"This study's tags": "same_tags", "A new draw each run": "new_tags"} if draws else {}

    def row(label: str, gains: list[float], mean: float, deviation: float) -> list[Any]:
        return [label, len(gains), draws["people"], mean, deviation, min(gains), max(gains)]

    return Sheet(
        "Baseline's gain between draws, in bits (simulated)",
        {"Simulated on": TEXT, "Runs": ",", "People": ",", "Mean": TOTAL}
        | {"Standard deviation": ".5f", "Lowest": TOTAL, "Highest": TOTAL},
        [row(label, **draws[key]) for label, key in kinds.items()],
        "Baseline's tags are a random draw, and every interval and test here speaks only of the "
        "tags drawn. These runs use simulated people, who answer every page: read their spread, "
        "not their level.",
        "Nobody has answered in a Baseline condition.",
    )


def survey(result: Result) -> Sheet:
    return _sheet(
        result,
        "Survey: do the conditions differ?",
        {"Item": ",", "Statement": TEXT, "Among": TEXT, "Answers": ",", "H": ".2f", "df": ","}
        | dict.fromkeys(("p", "Holm p"), P_VALUE),
        [
            [
                question["position"],
                question["text"],
                AMONG[test["among"]],
                *(test[key] for key in ("people", "h", "freedom", "p", "p_holm")),
            ]
            for question in result["survey"]
            for test in question["tests"]
            if test["people"]
        ],
        "Kruskal-Wallis tests, corrected for ties; Holm's correction is over the items. There is "
        "no test where only one condition answered or all answers are the same, and p is rough "
        "with under five answers in a condition.",
        "A comparison needs survey answers from two conditions.",
    )
