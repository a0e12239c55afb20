"""A trial's stored results as tables. One with too little data has a sentence in its place."""

from analytics.reporting.tables import P_VALUE, TEXT, Result, Sheet, ends, share
from seeding.phrases import counted

ARMS = ("Seeded", "Control")
_BITS = "+.5f"
_KINDS = {"view": "Views", "click": "Clicks", "search": "Searches", "application": "Applications"}
_TESTED = {
    "applications": "Applications",
    "covered": "Ideal items newly tagged",
    "gain": "Gain, bits",
}


def sheets_of(result: Result) -> dict[str, Sheet]:
    sheets = {
        "gains": _gains(result),
        "coverage": _coverage(result),
        "tests": _tests(result),
        "exposure": _exposure(result),
        "lasting": _lasting(result, "everyone", "Lasting effect"),
    }
    if any(row["among"] == "others" for row in result["lasting"]):
        title = "Lasting effect, without the members who answered"
        sheets["lasting_others"] = _lasting(result, "others", title)
    return sheets | {"tags": _tags(result)}


def _applied(result: Result) -> list[tuple[str, Result]]:
    arms = list(zip(ARMS, result["arms"], strict=False))
    return arms if any(arm["applications"] for _, arm in arms) else []


def _gains(result: Result) -> Sheet:
    counts = {"Tags": "tags", "Members": "members", "Applications": "applications"}
    return Sheet(
        "Gain in efficiency",
        {"Arm": TEXT}
        | dict.fromkeys([*counts, "Of those, prompted"], ",")
        | dict.fromkeys(["Gain, bits", "95% from", "95% to"], _BITS),
        [
            [
                name,
                *(arm[count] for count in [*counts.values(), "prompted", "gain"]),
                *ends(arm["gain_interval"]),
            ]
            for name, arm in _applied(result)
        ],
        "Every application of an arm's tags while the trial ran, added to its snapshot. The "
        "interval is over members, and needs at least two. Gains can be negative.",
        "Nobody has applied any of these tags since the trial began.",
    )


def _coverage(result: Result) -> Sheet:
    return Sheet(
        "Coverage",
        {"Arm": TEXT, "New pairs": ",", "Ideal items": ",", "Before": ".1%", "After": ".1%"},
        [
            [
                name,
                arm["new_pairs"],
                arm["ideal"],
                share(arm["ideal_current"], arm["ideal"]),
                share(arm["ideal_current"] + arm["covered"], arm["ideal"]),
            ]
            for name, arm in _applied(result)
        ],
        "The share of the tags' ideal items that carry them.",
        "Coverage is unchanged, as there are no new applications.",
    )


def _tests(result: Result) -> Sheet:
    if len(result["arms"]) == 1:
        why = "This ran without a control, so nothing shows what would have happened anyway."
    elif missing := result["pairs_missing"]:
        pairs = result["arms"][1]["tags"]
        why = f"A test needs {pairs + missing} pairs of tags, and the trial has used {pairs}."
    else:
        why = "There is nothing to test until someone applies one of these tags."
    return Sheet(
        "Seeded against control",
        {"For each tag": TEXT, "Mean difference": _BITS, "Pairs where seeded leads": ","}
        | {"p": P_VALUE, "Holm p": P_VALUE},
        [
            [_TESTED[test["of"]], test["difference"], test["ahead"], test["p"], test["holm"]]
            for test in result["tests"]
        ],
        "A two-sided randomisation test within pairs. Decide beforehand when to stop: stopping "
        "once p looks small makes it mean less.",
        why,
    )


def _exposure(result: Result) -> Sheet:
    headers = ["Caused by seeding", "Seeded, unprompted", "Control"][: len(result["arms"]) + 1]
    exposure = result["exposure"]
    return Sheet(
        "Use while the trial ran",
        {"Use": TEXT} | dict.fromkeys(headers, ","),
        [[label, *exposure[kind]] for kind, label in _KINDS.items()]
        if any(map(any, exposure.values()))
        else [],
        "By whole days, in UTC. What seeding itself caused is no part of the lasting effect.",
        "No use of these tags has been counted yet.",
    )


def _lasting(result: Result, among: str, title: str) -> Sheet:
    rows = [row for row in result["lasting"] if row["among"] == among]
    wait = counted(result["days_missing"], "more day")
    why = gaps = _log_gaps(result)
    # Waiting is no help if every log began too late.
    if result["days_missing"] and not all(gap["before"] for gap in result["log_gaps"].values()):
        if result["stopped"]:
            first = f"The first window after the trial is complete in {wait}."
        else:
            first = (
                f"This is measured after the trial. Once it stops, the first result takes {wait}."
            )
        why = [first, *gaps]
    counts = ["Seeded before", "Seeded after", "Control before", "Control after"]
    return Sheet(
        title,
        {"Use": TEXT, "Days": ","}
        | dict.fromkeys(counts, ",")
        | dict.fromkeys(["Effect", "95% from", "95% to"], "+.0%")
        | {"p": P_VALUE, "Chi-squared p": P_VALUE, "Too little data": TEXT},
        [
            [
                _KINDS[row["kind"]],
                row["days"],
                *(row[window][side] for side in (0, 1) for window in ("before", "after")),
                row["effect"],
                *ends(row["interval"]),
                row["p"],
                row["chi_squared_p"],
                _lack(row),
            ]
            for row in rows
        ],
        "Unprompted use in equal windows, one ending as the trial began and one starting three "
        "days after it stopped. The effect is how far the seeded tags' growth exceeds the "
        "control's. Trust p, a bootstrap over tags, before the paper's chi-squared test."
        + " The control here is matched on earlier use, not randomised."
        * (len(result["arms"]) == 1)
        + "".join(f" {gap}" for gap in gaps if rows),
        " ".join(why),
    )


def _log_gaps(result: Result) -> list[str]:
    lacking: dict[str, list[str]] = {}
    for kind, gap in result["log_gaps"].items():
        sides = {"before the trial": gap["before"]}
        if result["stopped"]:
            sides["after the trial"] = gap["after"]
        if needs := [f"{counted(n, 'more day')} {side}" for side, n in sides.items() if n]:
            reason = f"for windows of {gap['days']} days, the log needs {' and '.join(needs)}."
            lacking.setdefault(reason, []).append(kind)
    # Late, or every command would load pandas and SciPy as it starts.
    from analytics.lasting.wording import by_reason

    return by_reason(lacking)


def _lack(row: Result) -> str:
    if change := row.get("suggestions_change"):
        return f"Needs windows with the same suggestions: {change}."
    lacking = {"tag": row["units_missing"], "event": row["events_missing"]}
    needs = [counted(n, f"more {noun}") for noun, n in lacking.items() if n]
    sentences = [f"Needs {' and '.join(needs)}."] if needs else []
    if n := row.get("reseeded"):
        sentences.append(f"Without {counted(n, 'tag')} that a study or another trial also seeded.")
    return " ".join(sentences)


def _tags(result: Result) -> Sheet:
    counts = {
        "Ideal": "ideal",
        "Answers": "answered",
        "Said it fits": "agreed",
        "Applications": "applications",
        "Prompted": "prompted",
        "Newly tagged": "covered",
    }
    return Sheet(
        "The tags",
        {"Tag": TEXT, "Arm": TEXT, "Place": ","} | dict.fromkeys(counts, ",") | {"Gain": _BITS},
        [
            [
                row["tag"],
                ARMS[not row["seeded"]],
                row["place"] + 1,
                *(row[name] for name in [*counts.values(), "gain"]),
            ]
            for row in result["tags"]
        ],
        "A seeded tag and its control share a place. A tag of the week joins when its week begins.",
    )
