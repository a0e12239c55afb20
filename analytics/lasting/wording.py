"""A lasting effect in sentences. They rest on the bootstrap against matched tags alone."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Any

from analytics.reporting.tables import P_VALUE, Result, caveat_notes, number
from seeding.analysis.before_after import LEAST_EVENTS, LEAST_UNITS, MEASURES, Windows
from seeding.phrases import counted, listed

Finding = dict[str, Any]


def main_findings(result: Result) -> list[Finding]:
    return [finding for finding in result["findings"] if finding["main"]]


def windows_of(result: Result, days: int) -> Windows:
    opened, published = (date.fromisoformat(result[at]) for at in ("opened", "published"))
    return Windows.around(opened, published, days)


def summarise(result: Result) -> list[str]:
    tested = [one for one in main_findings(result) if one["p_holm"] is not None]
    changes = confounding(result)
    if changes and not tested:
        return ["Cannot tell whether the effect lasts: the site's suggestions changed.", *changes]
    if not tested:
        return ["There is too little data to say whether the effect lasts."]
    clear = [one for one in tested if one["p_holm"] < 0.05]
    verdicts = [
        f"{way} in {_measures([one['measure'] for one in found])}"
        for way, sign in (("gained on similar tags", 1), ("fell behind similar tags", -1))
        if (found := [one for one in clear if one["matched"]["effect"] * sign > 0])
    ]
    # Participants cannot be left out of activity that names nobody.
    among = (
        "Among visitors" if result["anonymous_events"] else "Among members who did not take part"
    )
    headline = (
        f"{among}, seeded tags {', but '.join(verdicts)}."
        if clear
        else "No lasting effect shows: seeded tags changed as similar tags did, within chance."
    )
    return [headline, *map(_sentence, tested), *changes]


def confounding(result: Result) -> list[str]:
    lengths = defaultdict(list)
    for days, what in result["confounded"]:
        lengths[what].append(str(days))
    return [
        f"No effect is given for windows of {' or '.join(days)} days, as the site's suggestions "
        f"differed ({what}). That alone can change which tags are used."
        for what, days in lengths.items()
    ]


def _sentence(finding: Finding) -> str:
    contrast = finding["matched"]
    low, high = contrast["interval"]
    seeded, matched = (
        f"{before:,} to {after:,}"
        for before, after in zip(contrast["before"], contrast["after"], strict=True)
    )
    return (
        f"{MEASURES[finding['measure']]}, over {finding['days']} days, went from {seeded} for "
        f"seeded tags and from {matched} for their matches: an effect of {contrast['effect']:+.0%} "
        f"(95% interval {low:+.0%} to {high:+.0%}, Holm p {number(finding['p_holm'], P_VALUE)})."
    )


def shortfalls(result: Result) -> list[str]:
    """What is missing, and how much, for each measure that lacks a test or its longest window."""
    lacking = defaultdict(list)
    for kind in MEASURES:
        for reason in _lacking(result, kind):
            lacking[reason].append(kind)
    sentences = by_reason(lacking)
    if reseeded := result["reseeded"]:
        sentences.append(
            f"Left out: {counted(reseeded, 'tag')} of this study that a trial or another study "
            "also seeded in the period compared."
        )
    return sentences


def by_reason(lacking: dict[str, list[str]]) -> list[str]:
    """A sentence for each reason, led by the measures that it holds for."""
    return [f"{_measures(kinds).capitalize()}: {reason}" for reason, kinds in lacking.items()]


def _lacking(result: Result, kind: str) -> list[str]:
    own = [finding for finding in result["findings"] if finding["measure"] == kind]
    main = next((finding for finding in own if finding["main"]), None)
    reasons = []
    if kind in result["unlogged"]:
        remedy = "with times" if kind == "application" else "of events"
        reasons.append(
            f"there is no dated log, and at least {own[0]['days']} days are needed on each side "
            f"of the study. Switch on the site, or import a log {remedy}."
        )
    elif longer := [one for one in own if not main or one["days"] > main["days"]]:
        reasons += [_days_lacking(result, one) for one in longer if any(one["days_missing"])][:1]
    if main and (tags := main["matched"]["units_missing"]):
        reasons.append(
            f"a test needs {LEAST_UNITS} seeded tags, and as many unseeded as seeded. There are "
            f"{result['tags']['seeded']:,} and {result['tags']['unseeded']:,}"
            + f", so {counted(tags, 'more seeded tag')} would do." * (tags < LEAST_UNITS)
            + "." * (tags == LEAST_UNITS)
        )
    elif main and (events := main["matched"]["events_missing"]):
        reasons.append(
            f"a test needs {LEAST_EVENTS} in the two windows, for seeded tags and for their "
            f"matches. That is {events} more than the quieter group has."
        )
    return reasons


def _days_lacking(result: Result, finding: Finding) -> str:
    windows = windows_of(result, finding["days"])
    before, after = finding["days_missing"]
    parts = [f"{counted(before, 'more day')} before the study opened"] * bool(before)
    parts += [f"{counted(after, 'more day')} from {windows.after} on"] * bool(after)
    sentence = f"for windows of {windows.days} days, the log needs {' and '.join(parts)}."
    ready = windows.after + timedelta(windows.days)
    if not before and str(ready) > result["today"]:
        sentence += f" Come back on {ready}."
    return sentence


def notes(result: Result) -> list[str]:
    found = caveat_notes(result)
    return [*shortfalls(result), *anonymity(result), *found]


def anonymity(result: Result) -> list[str]:
    if not result["anonymous_events"]:
        return []
    share = number(100 * result["anonymous_events"] / result["events"], ".0f")
    return [f"{share}% of the activity names no member, so participants cannot be left out of it."]


def _measures(kinds: list[str]) -> str:
    return listed(MEASURES[kind].lower() for kind in kinds)
