"""The evidence in plain sentences, which claim only what an interval supports."""

from analytics.reporting.tables import Result, number
from seeding.phrases import counted, listed

BROAD = 2  # posts per item
FACTORS = {"frequency": "Frequency", "recency": "Recency", "context": "Context"}
_MORE = {
    "frequency": "the more often the member has used it",
    "recency": "the longer ago the member last used it",
    "context": "the more it goes with the {noun}'s tags",
}
_ORDERS = {
    "alphabetical": "The order is not the typed one: tags are sorted alphabetically.",
    "popularity": "The order is not the typed one: the most used tags come first.",
    "fixed": "The order is not the typed one: any two tags stand the same way round whoever "
    "applied them, as when a file is sorted by tag id.",
    "mostly fixed": "The order is probably not the typed one: different members put two tags the "
    "same way round so often that a program seems to have arranged them.",
    "pooled": "The order cannot be taken for the typed one: without members, a post is all the "
    "tags that anyone gave.",
    "random": "The order looks random: members do not clearly agree on it.",
    "typed": "The order may be the typed one: members partly agree on it, and no sorting shows.",
    "unknown": "There are too few repeated pairs of tags to tell whether the order is as typed.",
}


def side(estimate: Result) -> int:
    """1 or -1 where the interval lies wholly above or below zero."""
    return (estimate["low"] > 0) - (estimate["high"] < 0)


def interval(estimate: Result, style: str = "+.2f") -> str:
    value, low, high = (number(estimate[key], style) for key in ("value", "low", "high"))
    return f"{value} (95% interval {low} to {high})"


def better_curve(fits: Result) -> str:
    """Without a trend both curves are the same flat line, and Vuong's test does not hold."""
    lead = side(fits["lead"]) if side(fits["exponent"]) or side(fits["rate"]) else 0
    return {1: "Power law", -1: "Exponential", 0: "Cannot tell"}[lead]


def reuse_obstacle(result: Result) -> str | None:
    if not result["members"]:
        return "This data set does not say who applied each tag, so reuse cannot be followed."
    if not result["reuse"]["chances"]:
        return "No member has two posts yet, so nobody has had a chance to reuse a tag."
    return None


def factor_sentences(result: Result, name: str) -> list[str]:
    reuse, noun = result["reuse"], result["noun"]
    factor, grain = reuse["factors"][name], reuse["grain"]
    fits, zeros = factor["fits"], factor["zero_chances"]
    if name == "recency" and grain is None:
        return ["The data cannot tell: it has no times."]
    if name == "context" and zeros == reuse["chances"]:
        return [f"The data cannot tell: nobody's last {noun} had a related tag from anyone else."]
    if fits is None:
        return ["The data cannot tell: it has too few members, reuses or distinct values."]

    more = _MORE[name].format(noun=noun)
    if trend := side(fits["exponent"]):
        said = [f"A tag is {'more' if trend > 0 else 'less'} likely to be reused {more}."]
        if fits["adjusted"] and side(fits["adjusted"]) != trend:
            change = "reverses" if side(fits["adjusted"]) else "is no longer clear"
            said.append(f"That {change} once the other factors are held fixed.")
    else:
        said = [f"The data does not show that a tag's chance of reuse changes {more}."]
    said.append(
        {
            "Power law": "A power law fits better than an exponential.",
            "Exponential": "An exponential fits better than a power law.",
            "Cannot tell": "The data cannot tell a power law from an exponential.",
        }[better_curve(fits)]
    )
    if fits["points_missed"] > max(len(fits["points"]) / 4, 1):
        said.append("Neither curve follows the dots closely.")
    if name == "recency" and grain != "second":
        said.append(
            f"Times are known only to the {grain}, which can steepen the curve and hides the "
            f"{factor['zero_events'] / reuse['reuses']:.0%} of reuses that fall within one."
        )
    return said


def factor_note(result: Result, name: str) -> str:
    factor = result["reuse"]["factors"][name]
    note = f"Exponent {interval(factor['fits']['exponent'])}."
    if zeros := factor["zero_chances"]:
        note += (
            f" Neither curve is fitted to the {counted(zeros, 'chance')} at zero, of which "
            f"{factor['zero_events'] / zeros:.1%} were taken."
        )
    return note


def posts_per_item(counts: Result) -> float | None:
    return counts["posts"] / counts["tagged_items"] if counts["members"] else None


def breadth_sentence(result: Result) -> str:
    noun, mean = result["noun"], posts_per_item(result)
    if mean is None:
        return f"Without members, the data cannot tell how many people tagged each {noun}."
    alone = result["items_by_posts"][0] / result["tagged_items"]
    each = "item" if noun == "post" else noun
    facts = f"{mean:.2f} posts per tagged {each}, and {alone:.0%} have only one"
    if mean >= BROAD:
        return f"A broad folksonomy: {facts}. Methods can draw on what others gave the {noun}."
    return f"A narrow folksonomy: {facts}. Prefer methods that draw on the member's own tags."


def window_sentences(result: Result) -> list[str]:
    windows, kind = result["windows"], result["order"]["kind"]
    rows = windows["rows"][:-1]
    if not windows["rows"]:
        few = counted(windows["test_posts"], "test post")
        return [f"With {few} of two or more tags, windows cannot be compared.", _ORDERS[kind]]
    if not rows:
        return ["No training post has over two tags, so all windows are the same.", _ORDERS[kind]]

    def sizes(key: str, sign: int) -> str:
        found = [str(row["window"]) for row in rows if side(row[key]) == sign]
        if len(found) == len(rows) > 2:
            return f"any size tried, from {found[0]} to {found[-1]}"
        return listed(found, "or")

    better, worse = sizes("over_whole", 1), sizes("over_whole", -1)
    said = [
        f"The whole post is beaten by a window of {better}."
        if better
        else "No window does clearly better than the whole post."
    ]
    said += [f"The whole post beats a window of {worse}."] * bool(worse)
    said.append(_ORDERS[kind])
    if helped := sizes("over_shuffled", 1):
        said.append(f"This order beats a shuffled one with a window of {helped}.")
    if hindered := sizes("over_shuffled", -1):
        said.append(f"A shuffled order beats this one with a window of {hindered}.")
    if not (helped or hindered):
        said.append("Shuffling the tags makes no clear difference.")
    if kind != "typed":
        said.append("So these figures do not test whether tags typed together are more related.")
    return said
