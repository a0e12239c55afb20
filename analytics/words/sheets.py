"""The reports as tables, beside the paper's figures for Flickr."""

from analytics.recommenders.wording import FEWEST_TO_RANK
from analytics.reporting.tables import TEXT, Result, Sheet, ends, share
from seeding.structured.categories import Group, group_of

# Figure 8: the first is a share of all tags, the rest of those classified. Other is the remainder.
PAPER_SHARES = dict(zip(Group, (0.48, 0.28, 0.16, 0.13, 0.09, 0.07, 0.27), strict=True))
PAPER_ACCEPTED = dict(zip(Group, (0.39, 0.71, 0.61, 0.33, 0.51, 0.46, 0.53), strict=True))
# Table 1. The second is the remainder, as the table misprints it.
PAPER_CLASSES = {"1 tag": 0.31, "2-3 tags": 0.33, "4-6 tags": 0.23, "7 or more": 0.13}
METHODS = ("Vote", "Sum", "Vote+", "Sum+")
_NEEDS_WORDNET = "This needs WordNet."


def sheets_of(result: Result) -> dict[str, Sheet]:
    return {
        "groups": _groups(result),
        "categories": _categories(result),
        "classes": _classes(result),
        "differences": _differences(result),
        "acceptance": _acceptance(result),
    }


def group_shares(result: Result, of: str) -> list[float | None]:
    """As the paper gives them: Unclassified among all, and the rest among the classified."""
    unclassified, *rest = (row[of] for row in result["groups"])
    return [share(unclassified, unclassified + sum(rest)), *(share(n, sum(rest)) for n in rest)]


def class_shares(result: Result) -> list[float | None]:
    items = [row["items"] for row in result["classes"]]
    return [share(count, sum(items)) for count in items]


def leader(row: Result, difference: Result) -> str:
    if row["held_out"] < FEWEST_TO_RANK:
        return "Too few posts"
    low, high = difference["interval"]
    return difference["first"] if low > 0 else difference["second"] if high < 0 else "Unclear"


def _groups(result: Result) -> Sheet:
    columns = {"Group": TEXT, "Tags": ",", "By tag": ".1%", "Applications": ","}
    columns |= {"By application": ".1%", "The paper": ".0%", "Most applied": TEXT}
    rows = []
    if result["groups"]:
        shares = (group_shares(result, of) for of in ("tags", "applications"))
        rows = [
            [row["name"], row["tags"], tags, row["applications"], applied, paper, _examples(row)]
            for row, tags, applied, paper in zip(
                result["groups"], *shares, PAPER_SHARES.values(), strict=True
            )
        ]
    note = (
        "As in the paper, Unclassified is a share of everything, and the other six are shares of "
        "what is classified. A tag takes the category of its commonest sense in WordNet."
    )
    return Sheet("Tags by group", columns, rows, note, _NEEDS_WORDNET)


def _examples(row: Result) -> str:
    return ", ".join(tag if len(tag) <= 30 else f"{tag[:29]}…" for tag in row["examples"])


def _categories(result: Result) -> Sheet:
    columns = {"Category": TEXT, "Group": TEXT, "Tags": ",", "Applications": ","}
    rows = [
        [row["name"], group_of(row["name"]).value, row["tags"], row["applications"], _examples(row)]
        for row in result["categories"]
    ]
    note = "The categories are WordNet's lexicographer files."
    empty = "WordNet knows none of the tags." if result["groups"] else _NEEDS_WORDNET
    return Sheet("Tags by WordNet category", columns | {"Most applied": TEXT}, rows, note, empty)


def _classes(result: Result) -> Sheet:
    columns = {"Class": TEXT, "Items": ",", "Share": ".1%", "The paper": ".0%", "Held out": ","}
    rows = [
        [name, row["items"], part, paper, row["held_out"], *map(row["ndcg"].get, METHODS)]
        for row, part, (name, paper) in zip(
            result["classes"], class_shares(result), PAPER_CLASSES.items(), strict=True
        )
    ]
    held = "Each member's last post" if result["by_member"] else "A random fifth of the items"
    note = (
        f"Items are classed by their distinct tags. {held} is held out and classed by its own "
        "size; its first half is typed, and the methods' nDCG@10 is on the rest. A post of one "
        "tag has nothing left to predict, so that class is counted but not scored."
    )
    return Sheet("Items by tag count", columns | dict.fromkeys(METHODS, ".3f"), rows, note)


def _differences(result: Result) -> Sheet:
    columns = {"Class": TEXT, "Comparison": TEXT, "Ahead": TEXT}
    columns |= dict.fromkeys(("Difference", "Low", "High"), "+.3f")
    rows = [
        [
            name,
            f"{one['first']} minus {one['second']}",
            leader(row, one),
            one["value"],
            *ends(one["interval"]),
        ]
        for name, row in zip(PAPER_CLASSES, result["classes"], strict=True)
        for one in row["differences"]
    ]
    note = (
        "In nDCG@10. Low and high bound paired 95% bootstrap intervals, not corrected for their "
        f"number. On under {FEWEST_TO_RANK} posts, no method is called ahead."
    )
    empty = "No held-out post has two tags, so there is nothing to compare."
    return Sheet("Paired differences", columns, rows, note, empty)


def _acceptance(result: Result) -> Sheet:
    columns = {"Group": TEXT, "Members": ",", "Shown": ",", "Accepted": ","}
    columns |= dict.fromkeys(("Share", "Low", "High"), ".1%") | {"The paper": ".0%"}
    keys = ("name", "members", "shown", "accepted", "share")
    rows = [
        [*(row[key] for key in keys), *ends(row["interval"]), PAPER_ACCEPTED[row["name"]]]
        for row in result["acceptance"]
    ]
    note = (
        "A tag counts once for each member and item, over all methods and fields. Low and high "
        "bound 95% intervals that take the member as the unit. The share depends on how many "
        "tags are offered at once, so compare the order of the groups with the paper's, not levels."
    )
    empty = "No suggestion has been shown to a member yet." if result["groups"] else _NEEDS_WORDNET
    return Sheet("Suggestions accepted, by group", columns, rows, note, empty)
