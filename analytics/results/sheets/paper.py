"""The paper's Tables 1 to 4 for a study, with the published figures beside its own."""

from dataclasses import replace
from itertools import zip_longest

from analytics.reporting.tables import TEXT, Arm, Result, Sheet, arms_of, ends, share
from seeding.analysis import published

TOTAL, EACH = "+.5f", "+.6f"  # bits


def _theirs(arm: Arm, *names: str) -> list[float | None]:
    """Our own strategies have no published figures."""
    return [getattr(published.ARMS.get(arm["strategy"]), name, None) for name in names]


def _tag_columns(title: str, tags: dict[str, list[str]], note: str) -> Sheet:
    ranked = [[rank, *row] for rank, row in enumerate(zip_longest(*tags.values()), 1)]
    return Sheet(title, {"Rank": ","} | dict.fromkeys(tags, TEXT), ranked, note)


def seed_tags(result: Result) -> Sheet:
    tags = {
        arm["label"] + " (most shown)" * (not arm["tags_shared"]): arm["tags"]
        for arm in arms_of(result)
    }
    note = (
        "In each strategy's order; Baseline's means nothing. Where tags differ from person "
        "to person, those on most answered pages are listed."
    )
    return _tag_columns("Table 1. Seed tags", tags, note)


def published_tags(result: Result) -> Sheet:
    arms = [arm for arm in arms_of(result) if arm["strategy"] in published.TAGS]
    sheet = _tag_columns(
        "The paper's seed tags",
        {arm["label"]: published.TAGS[arm["strategy"]] for arm in arms},
        "Chosen by Kumar et al. from MovieLens in 2013.",
    )
    # The paper's own tags rest on nothing of this study's.
    return replace(sheet, empty="The paper had none of these strategies.", basis="")


def people(result: Result) -> Sheet:
    return Sheet(
        "Table 2. People and applications",
        {
            "Condition": TEXT,
            "Answered": ",",
            "Finished": ",",
            "Applications per finisher": ".2f",
            "Paper: finished": ",",
            "Paper: applications each": ".2f",
        },
        [
            [
                *(arm[key] for key in ("label", "answered", "finished", "applications_each")),
                *_theirs(arm, "finished", "applications_each"),
            ]
            for arm in arms_of(result)
        ],
        f"Answered means at least one page. The paper invited {published.INVITED:,} people; "
        f"{published.ANSWERED} responded and {published.FINISHED} finished, and it reports "
        f"{published.APPLICATIONS:,} applications.",
    )


def recovery_warning(result: Result) -> str:
    """Months recovered suggests a steady decline, and misleads where there was none lately."""
    last_year = result["history"]["bits"][-13:]
    months = [one["recovery"]["months"] for one in (result, *arms_of(result)) if one["recovery"]]
    if any(months) and last_year[-1] > last_year[0]:
        return (
            "Efficiency was already rising in the data's last year, so months recovered measure "
            "the time since an earlier peak, not a decline undone."
        )
    return ""


def gains(result: Result) -> Sheet:
    return Sheet(
        "Table 3. Efficiency and gain, in bits",
        {
            "Condition": TEXT,
            "Efficiency": ".4f",
            "Gain": TOTAL,
            "95% from": TOTAL,
            "95% to": TOTAL,
            "Months recovered": ".1f",
            "Paper: efficiency": ".3f",
            "Paper: gain": "+.3f",
        },
        [
            [
                *(arm[key] for key in ("label", "efficiency", "gain")),
                *ends(arm["gain_interval"]),
                arm["recovery"] and arm["recovery"]["months"],
                *_theirs(arm, "efficiency", "gain"),
            ]
            for arm in arms_of(result)
        ],
        f"Efficiency before: {result['efficiency_before']:.4f} here, "
        f"{published.EFFICIENCY_BEFORE} in the paper. Gains depend on the size of the data, so "
        "compare the paper's order rather than its amounts. Each condition is added to the "
        "snapshot on its own. An interval is for the gain expected of this many people on these "
        "tags, and needs two people whose answers differ. Months are undefined without a gain, "
        f"or without an earlier month as efficient. {recovery_warning(result)}".strip(),
    )


def gains_per_person(result: Result) -> Sheet:
    return Sheet(
        "Table 4. Gain per finisher, in bits",
        {"Condition": TEXT, "Finished": ","}
        | dict.fromkeys(("Mean", "Median", "Paper: mean", "Paper: median"), EACH),
        [
            [
                *(arm[key] for key in ("label", "finished", "mean_gain", "median_gain")),
                *_theirs(arm, "mean_gain", "median_gain"),
            ]
            for arm in arms_of(result)
        ],
        "Each person's applications are added to the snapshot alone. Agreement between people "
        "counts only in Table 3, so the two tables can differ even in sign.",
    )


def participation(result: Result) -> Sheet:
    counts = {
        "Enrolled": "enrolled",
        "Declined": "declined",
        "Started": "started",
        "Finished": "finished",
        "Not finished": "unfinished",
        "Excluded": "excluded",
        "Withdrew": "withdrawn",
    }
    return Sheet(
        "Participation",
        {"Condition": TEXT} | dict.fromkeys(counts, ",") | {"Finished of started": ".0%"},
        [
            [
                arm["label"],
                *(arm[key] for key in counts.values()),
                share(arm["finished"], arm["started"]),
            ]
            for arm in arms_of(result)
        ],
        "Finished means that every page shown was answered. People who were excluded or "
        "withdrew count in no other figure but enrolment.",
    )
