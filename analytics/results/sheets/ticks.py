"""Tables of coverage, and of what people ticked."""

from typing import Any

from analytics.reporting.tables import TEXT, Result, Sheet, arms_of, ends, share
from experiment.studies.models import Response

_TICKS = {"Tiles": ",", "Ticked": ",", "Accepted": ".0%"}
_IDEAL = {"Ideal tagged before": ".0%", "Ideal tagged after": ".0%"}


def _ticks(row: dict[str, Any]) -> list[Any]:
    return [row["shown"], row["ticked"], share(row["ticked"], row["shown"])]


def band(row: dict[str, Any]) -> str:
    return f"{row['above']:g} to {row['to']:g}"


def coverage(result: Result) -> Sheet:
    reserves = {"Reserve pages": ",", "Their applications": ",", "Pages skipped": ","}
    return Sheet(
        "Coverage",
        {"Condition": TEXT, "Applications": ",", "New pairs": ",", "Votes per pair": ".1f"}
        | _IDEAL
        | reserves,
        [
            [
                *(arm[key] for key in ("label", "applications", "new_pairs")),
                share(arm["applications"], arm["new_pairs"]),
                *ends(arm["coverage"]),
                *(arm[key] for key in ("replaced_pages", "replaced_applications", "skipped_pages")),
            ]
            for arm in arms_of(result)
        ],
        "Efficiency also rises when votes pile up on one pair, so read it beside the new pairs. "
        "Ideal tagged is the share of a tag's ideal items that carry it, averaged over the tags "
        "shown. A reserve tag stands in for one whose items have all retired; with no reserve, "
        "the page is skipped.",
    )


def by_tag(result: Result) -> Sheet:
    arms = arms_of(result)
    marked = any(arm["unseen"] for arm in arms)
    return Sheet(
        "Acceptance by tag",
        {"Condition": TEXT, "Tag": TEXT, "Pages": ",", "As reserve": ","}
        | _TICKS
        | {"New pairs": ","}
        | _IDEAL
        | ({"Marked not seen": ","} if marked else {}),
        [
            [
                arm["label"],
                *(row[key] for key in ("tag", "pages", "reserve_pages")),
                *_ticks(row),
                *(row[key] for key in ("new_pairs", "before", "after", *["unseen"] * marked)),
            ]
            for arm in arms
            for row in arm["by_tag"]
        ],
        "Accepted is the share of the tiles shown that were ticked. An unticked tile may be an "
        "item that the person does not know.",
    )


def by_place(result: Result) -> Sheet:
    return Sheet(
        "Acceptance by tile place",
        {"Condition": TEXT, "Place": ","} | _TICKS,
        [
            [a["label"], row["place"], *_ticks(row)]
            for a in arms_of(result)
            for row in a["by_place"]
        ],
        "Tiles are not shuffled. Items that people seldom tick stay longest and move to the "
        "front, so a slope is not an effect of place alone.",
    )


def by_relevance(result: Result) -> Sheet:
    return Sheet(
        "Acceptance by relevance",
        {"Condition": TEXT, "Relevance": TEXT} | _TICKS,
        [
            [arm["label"], band(row), *_ticks(row)]
            for arm in arms_of(result)
            for row in arm["by_relevance"]
        ],
        "A band includes its upper end. Only ideal items are offered, so low bands are absent.",
    )


def survey_answers(result: Result) -> Sheet:
    return Sheet(
        "Survey: number of each answer",
        {"Item": ",", "Statement": TEXT, "Condition": TEXT} | dict.fromkeys(Response.SCALE, ","),
        [
            [question["position"], question["text"], arm["label"], *counts]
            for question in result["survey"]
            for arm in arms_of(result)
            if any(counts := question["counts"][arm["strategy"]])
        ],
        empty="Nobody has answered the survey yet.",
    )
