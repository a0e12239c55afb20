"""The lasting effect's tables."""

from dataclasses import replace
from typing import Any

from analytics.lasting.wording import Finding, confounding, main_findings, windows_of
from analytics.reporting.tables import P_VALUE, TEXT, Result, Sheet, ends
from seeding.analysis.before_after import MEASURES
from seeding.analysis.lasting import PAPER

GROUPS = {"seeded": "Seeded", "matched": "Matched", "unseeded": "All unseeded"}
_SCORES = {"opportunity_gap": "Opportunity Gap", "potential": "Potential"}
_CHANGE, _NO_WINDOW = "+,.1%", "No window is complete yet."
_TEST = {"Effect": _CHANGE, "95% from": _CHANGE, "95% to": _CHANGE, "Bootstrap p": P_VALUE}


def sheets_of(result: Result) -> dict[str, Sheet]:
    compared = {"table_5_change": _change, "matched": _matched, "windows": _windows}
    return {
        name: replace(sheet, note=" ".join([sheet.note, *confounding(result)]))
        for name, table in compared.items()
        for sheet in [table(result)]
    } | {
        "scores": _scores(result),
        "prompted": _prompted(result),
        "daily": _daily(result),
    }


def _named(finding: Finding) -> list[Any]:
    return [MEASURES[finding["measure"]], finding["days"]]


def _test(contrast: dict[str, Any]) -> list[float | None]:
    return [contrast["effect"], *ends(contrast["interval"]), contrast["p"]]


def _change(result: Result) -> Sheet:
    return Sheet(
        "Table 5. Change in the community's activity",
        {"Measure": TEXT, "Days": ",", "Seeded": _CHANGE, "All unseeded": _CHANGE}
        | {"Chi-squared p": P_VALUE, "Bootstrap p": P_VALUE}
        | {"Paper: seeded": "+.2%", "Paper: unseeded": "+.2%"},
        [
            [*_named(one), *own["change"], own["chi_squared_p"], own["p"], *PAPER[one["measure"]]]
            for one in main_findings(result)
            for own in [one["unseeded"]]
        ],
        "The paper's comparison; it found a difference in views alone. Rarely seen tags drift "
        "upward anyway, and the chi-squared test takes every event for independent, so a small p "
        "here does not show an effect.",
        _NO_WINDOW,
    )


def _matched(result: Result) -> Sheet:
    return Sheet(
        "Against tags matched on earlier usage",
        {"Measure": TEXT, "Days": ",", "Seeded": _CHANGE, "Matched": _CHANGE, **_TEST}
        | {"Holm p": P_VALUE},
        [
            [*_named(one), *one["matched"]["change"], *_test(one["matched"]), one["p_holm"]]
            for one in main_findings(result)
        ],
        "An effect of +20% means that seeded tags have 1.2 times the use that they would have had "
        "by growing as their matches did. Holm's p allows for testing several measures.",
        _NO_WINDOW,
    )


def _windows(result: Result) -> Sheet:
    counts = ("Seeded before", "Seeded after", "Others before", "Others after")
    return Sheet(
        "Every length of window, with counts",
        {"Measure": TEXT, "Days": ",", "Against": TEXT, "Earlier from": TEXT, "Later from": TEXT}
        | dict.fromkeys(counts, ",")
        | {**_TEST, "Chi-squared p": P_VALUE},
        [
            [
                *_named(one),
                GROUPS[group],
                *map(str, windows_of(result, one["days"])[:2]),
                *(own[when][side] for side in (0, 1) for when in ("before", "after")),
                *_test(own),
                own["chi_squared_p"],
            ]
            for one in result["findings"]
            for group in ("matched", "unseeded")
            if (own := one[group])
        ],
        "The windows overlap, and these p values are not corrected. Days are in UTC.",
        _NO_WINDOW,
    )


def _scores(result: Result) -> Sheet:
    figures = ("tags", "before", "after", "fell", "rose")
    return Sheet(
        "Opportunity Gap and Potential, before and after",
        {"Score": TEXT, "Group": TEXT, "Tags": ",", "Median before": ".4g", "Median after": ".4g"}
        | {"Fell": ",", "Rose": ","},
        [
            [_SCORES[row["score"]], GROUPS[row["group"]], *(row[name] for name in figures)]
            for row in result["scores"]
        ],
        "Among tags whose score is defined both times. Published applications count here. "
        f"Opportunity Gap uses each {result['score_days']}-day window's own usage, so it needs "
        "a complete pair. The paper expected both to fall, and reports a change in Potential.",
    )


def _prompted(result: Result) -> Sheet:
    return Sheet(
        "Prompted activity, counted apart",
        {"Measure": TEXT, "Group": TEXT, "Before": ",", "After": ","},
        [
            [MEASURES[row["measure"]], GROUPS[row["group"]], row["before"], row["after"]]
            for row in result["prompted"]
        ],
        "What the site's own seeding brought about, in the longest windows so far as they have "
        "run. It is in no other table.",
        "The site prompted none of the activity.",
    )


def _daily(result: Result) -> Sheet:
    lines = {
        f"{MEASURES[kind]}: {label.lower()}": result["series"][kind][group]
        for kind in MEASURES
        if kind in result["series"]
        for group, label in GROUPS.items()
    }
    days = zip(result["days"], *lines.values(), strict=True)
    return Sheet(
        "Day by day",
        {"Day": TEXT} | dict.fromkeys(lines, ",.3f"),
        [row for row in days if any(value is not None for value in row[1:])],
        "Events for the average tag.",
        "Nothing was logged in these days.",
    )
