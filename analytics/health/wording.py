"""A health report in plain words, which claim no more than its series shows."""

from calendar import month_name
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from seeding.phrases import counted

PAPER_TOP_SHARE = 0.4623  # of applications, held by 1% of MovieLens's tags
_NOTICEABLE = 0.02  # bits
_MOSTLY = 0.9
_HEADLINES = {
    "timeless": "Cannot tell: the data has no times",
    "short": "Cannot tell: the history is too short",
    "quiet": "Cannot tell: there is too little tagging in {span}",
    "flat": "Efficiency changed little in {span}",
    "rising": "Efficiency rose in {span}",
    "declining": "Efficiency declined in {span}",
    "jumped": "Efficiency rose in {span}, mostly in one of them",
    "dropped": "Efficiency fell in {span}, mostly in one of them",
}


@dataclass(frozen=True)
class Verdict:
    kind: str
    headline: str
    sentences: list[str]


def verdict_on(result: dict[str, Any]) -> Verdict:
    trend = result["trend"]
    if "change" in trend:
        sentences = [*_movement(result), *_size(trend), *_causes(result)]
    else:
        sentences = [_why_unknown(trend)]
    if result["undated"] and trend["kind"] != "timeless":
        sentences.append(
            f"Applications with no time, or a stray one ({result['undated']:,} of "
            f"{result['applications']:,}), count as made before the first month."
        )
    if not result["members"]:
        sentences.append(
            "The data names no members, so one person's tagging cannot be told from many people's."
        )
    return Verdict(trend["kind"], _headline(trend), sentences)


def tail_sentence(result: dict[str, Any]) -> str:
    tail = result["long_tail"]
    top = "tag" if tail["top_tags"] == 1 else f"{tail['top_tags']:,} tags"
    return (
        f"The most used {top} ({tail['top_tag_share']:.1%} of {result['tags']:,}) "
        f"hold{'s' * (tail['top_tags'] == 1)} {tail['top_application_share']:.2%} of all "
        f"applications, and {tail['once_share']:.0%} of tags were applied only once. In the "
        f"paper's MovieLens, 1% of 30,187 tags held {PAPER_TOP_SHARE:.2%}. That share tends to "
        "grow with a log, so compare logs of similar size."
    )


def _headline(trend: dict[str, Any]) -> str:
    if trend["kind"] in ("timeless", "short"):
        return _HEADLINES[trend["kind"]]
    year, month = map(int, trend["until"].split("-"))
    year, month = divmod(12 * year + month - trend["months"], 12)
    first = f"{month_name[month + 1]} {year}"
    span = f"the {trend['months']} months from {first} to {_month(trend['until'])}"
    return _HEADLINES[trend["kind"]].format(span=span) + _qualifier(trend)


def _qualifier(trend: dict[str, Any]) -> str:
    if trend["kind"] in ("rising", "flat") and trend["below_peak"] >= _NOTICEABLE:
        return ", but is below its peak"
    if trend["kind"] in ("rising", "declining") and _growth_explains(trend):
        return ", but growth alone can explain that"
    return ""


def _growth_explains(trend: dict[str, Any]) -> bool:
    share = trend["shuffled_change"] / trend["change"]
    return bool(share >= _MOSTLY)


def _why_unknown(trend: dict[str, Any]) -> str:
    if trend["kind"] == "timeless":
        return "Decay is a change over time. Import the log with a time column to follow it."
    active = counted(trend["active_months"], "month")
    if trend["kind"] == "short":
        return f"Tags were applied in only {active}, too few to show a trend."
    return (
        f"The last {trend['months']} months, to {_month(trend['until'])}, hold only "
        f"{counted(trend['applications'], 'application')}, made in {active}: too few to show "
        "a trend."
    )


def _movement(result: dict[str, Any]) -> Iterator[str]:
    trend, now = result["trend"], result["efficiency"]
    change, idle = trend["change"], trend["months"] - trend["active_months"]
    yield (
        f"In the {trend['months']} months to {_month(trend['until'])}, efficiency went from "
        f"{max(now - change, 0):.3f} to {now:.3f} bits ({_signed(change)}). It fell in "
        f"{trend['falls']} of those months and rose in {trend['rises']}"
        + (f"; {idle} had no tagging." if idle else ".")
    )
    if trend["kind"] in ("jumped", "dropped"):
        share, largest = trend["largest_member_share"], trend["largest_change"]
        yield (
            f"{_month(trend['largest_month'])} alone moved it by {_signed(largest)} "
            f"bits, and all the other months by {_signed(change - largest)}."
            + f" One member made {share:.0%} of that month's applications."
            * (share > 0.5)
        )
    last = trend["last_change"]
    if abs(last) >= _NOTICEABLE and (trend["kind"] == "flat" or last * change < 0):
        yield (
            f"In the last {counted(trend['last_months'], 'month')}, however, it "
            f"{'rose' if last > 0 else 'fell'} by {abs(last):.3f} bits."
        )
    longer = trend["two_year_change"] or 0
    if abs(longer) >= _NOTICEABLE and (trend["kind"] == "flat" or longer * change < 0):
        yield f"The span matters: over the paper's 24 months, the change is {_signed(longer)} bits."
    if trend["below_peak"] >= _NOTICEABLE:
        yield (
            f"It stands {trend['below_peak']:.3f} bits below its peak, "
            f"in {_month(trend['peak_month'])}."
        )


def _size(trend: dict[str, Any]) -> Iterator[str]:
    change, expected = trend["change"], trend["shuffled_change"]
    if trend["kind"] == "flat":
        reading = ""
    elif _growth_explains(trend):
        what = "rise" if change > 0 else "fall"
        reading = f" Growth alone can account for the {what}, so it is no evidence that people tag "
        reading += "better than they did." if change > 0 else "worse than they did."
    elif expected / change > 0:
        reading = f" Growth alone would give {expected / change:.0%} of the change."
    else:
        reading = " So growth alone does not account for the change."
    yield (
        "Efficiency also moves with a log's size: with the same applications in random order, it "
        f"changes by {_signed(expected)} bits in the last {trend['months']} months.{reading}"
    )


def _causes(result: dict[str, Any]) -> Iterator[str]:
    trend, noun = result["trend"], result["noun"]
    yield (
        f"{noun.capitalize()} entropy changed by {_signed(trend['item_entropy_change'])} bits, and "
        f"the doubt that remains once a tag is known by {_signed(trend['item_given_tag_change'])}; "
        "efficiency is the first less the second. A tag now "
        f"narrows the choice from the equivalent of {2 ** result['item_entropy']:,.0f} equally "
        f"likely {noun}s to {2 ** result['item_given_tag']:,.1f}."
    )
    if earlier := trend["earlier_applications"]:
        rate, before = (
            trend["new_tags"] / trend["applications"],
            trend["earlier_new_tags"] / earlier,
        )
        yield (
            f"The last {trend['months']} months brought {counted(trend['new_tags'], 'new tag')} in "
            f"{trend['applications']:,} applications ({rate:.1%}), and the {trend['months']} "
            f"before, {trend['earlier_new_tags']:,} in {earlier:,} ({before:.1%})."
            + " That share normally falls as a vocabulary grows."
            * (rate < before)
        )


def _signed(change: float) -> str:
    return f"{change:+z.3f}".replace("-", "\N{MINUS SIGN}")


def _month(month: str) -> str:
    year, number = month.split("-")
    return f"{month_name[int(number)]} {year}"
