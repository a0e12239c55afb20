"""An evaluation in words."""

from typing import Any

from analytics.reporting.tables import Result, number
from seeding.phrases import counted

Comparison = dict[str, Any]

# On fewer test posts, bootstrap intervals are too narrow to draw a conclusion from.
FEWEST_TO_RANK = 30

# The title of each comparison, and what its methods were asked.
COMPARISONS = {
    "whole": ("Whole posts", "Each method suggests tags before any is typed."),
    "originals": (
        "Whole posts, without retweets",
        "A retweet's text leads straight to its tags, so the methods that read text are compared "
        "with the others on the remaining posts.",
    ),
    "completion": (
        "Completing a post",
        "The first half of a post's tags, in the file's order, is given, and the rest is to be "
        "predicted. These figures cannot be compared with those for whole posts.",
    ),
}


def split_sentences(facts: Result) -> list[str]:
    """What was held out, and whatever about it bears on the figures."""
    noun, held = facts["noun"], facts["held_out"]
    if facts["by_member"]:
        rule = "The last post of each member who has two or more is held out"
    else:
        rule = f"The data names no members, so a random fifth of the {noun}s is held out"
    said = [f"{rule}: {held:,} to test on, and {facts['training_posts']:,} to train on."]
    if facts["split"] == "validation":
        said.insert(0, "This is the validation split: the real test posts were set aside first.")
    if facts["by_member"] and not facts["timed"]:
        said.append("The data has no times, so the order of the file decides which post is last.")
    if tied := facts["tied_posts"]:
        said.append(
            f"For {counted(tied, 'test post')} ({tied / held:.0%}) the time ties with another post "
            "of the member, so the order of the file decides the split. Compare figures only "
            "between runs on the same file."
        )
    if unseen := facts["on_unseen_items"]:
        said.append(
            f"For {counted(unseen, 'test post')} ({unseen / held:.0%}) the {noun} has no training "
            f"post, so methods that draw on the {noun}'s tags have none to draw on."
        )
    return said


def verdict(comparison: Comparison) -> str:
    best, *others = comparison["rows"]
    posts = counted(comparison["test_posts"], "test post")
    if not best["ndcg"]:
        return f"No suggestion was right on {posts}."
    if not others:
        return f"{best['title']} has an nDCG@10 of {best['ndcg']:.3f} on {posts}."
    lead = f"{best['title']} has the highest nDCG@10, {best['ndcg']:.3f}, on {posts}."
    if comparison["test_posts"] < FEWEST_TO_RANK:
        return f"{lead} Under {FEWEST_TO_RANK} are too few to rank methods or trust the intervals."
    close = [
        row["title"]
        for row in others
        if not (interval := row["difference_intervals"]["ndcg"]) or interval[1] >= 0
    ]
    if close:
        return f"{lead} These posts do not tell it apart from: {'; '.join(close)}."
    return f"{lead} The 95% interval of its lead over each other method excludes zero."


def if_accepted(comparison: Comparison) -> str:
    first = comparison["rows"][0]
    own, suggested = (
        number(one["gain"], "+.4f") for one in (comparison["observed"], first["if_accepted"])
    )
    return (
        f"Members' own tags changed efficiency by {own} bits. "
        f"Accepting the suggestions of {first['title']} instead would change it by {suggested}."
    )
