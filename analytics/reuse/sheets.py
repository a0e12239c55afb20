"""The evidence as tables."""

from collections.abc import Iterator

from analytics.reporting.tables import TEXT, Result, Sheet
from analytics.reuse.wording import BROAD, FACTORS, better_curve, posts_per_item

# Members, items and posts in Kowald and Lex's slides (2017).
PUBLISHED = {
    "Flickr": (9_590, 856_755, 856_755),
    "CiteULike": (18_474, 811_175, 900_794),
    "BibSonomy": (10_179, 683_478, 772_108),
    "Delicious": (15_980, 963_741, 1_447_267),
    "Last.fm": (1_892, 12_522, 71_062),
    "MovieLens": (4_009, 7_601, 55_484),
}
OWN, OTHER, SLIDES = "This data set", "Your other data", "Kowald and Lex"


def sheets_of(result: Result) -> dict[str, Sheet]:
    return {
        "fits": _fits(result),
        "reuse": _points(result),
        "breadth": _breadth(result),
        "windows": _windows(result),
        "order": _order(result),
    }


def _ends(estimate: Result | None) -> list[float | None]:
    return [estimate[key] if estimate else None for key in ("value", "low", "high")]


def _fitted(result: Result) -> Iterator[tuple[str, Result]]:
    for name, title in FACTORS.items():
        if fits := result["reuse"]["factors"][name]["fits"]:
            yield title, fits


def _with_ends(header: str, short: str, style: str) -> dict[str, str]:
    return dict.fromkeys([header, f"{short}, low", f"{short}, high"], style)


def _fits(result: Result) -> Sheet:
    columns = {"Factor": TEXT, "Better fit": TEXT} | _with_ends("Power law's lead", "Lead", "+,.1f")
    columns |= _with_ends("Exponent", "Exponent", "+.2f")
    columns |= _with_ends("Adjusted exponent", "Adjusted", "+.2f")
    rows = [
        [title, better_curve(fits)]
        + [end for key in ("lead", "exponent", "adjusted") for end in _ends(fits[key])]
        for title, fits in _fitted(result)
    ]
    note = (
        "Both curves model the odds of reuse with two parameters, on the same chances. The lead "
        "is in log-likelihood (half the difference in AIC). The adjusted exponent holds the "
        "other factors and the size of the member's vocabulary fixed. Low and high bound 95% "
        "intervals that take the member as the unit."
    )
    return Sheet("Power law against exponential", columns, rows, note, "Nothing could be fitted.")


def _points(result: Result) -> Sheet:
    columns = {"Factor": TEXT, "Value": ".4g", "Chances": ","}
    rows = [
        [title, *(point[key] for key in ("at", "chances", "share", "low", "high"))]
        for title, fits in _fitted(result)
        for point in fits["points"]
    ]
    columns |= _with_ends("Reused", "Reused", ".2%")
    note = "Each value is its bin's geometric mean. Recency is in days."
    return Sheet("The points of the reuse charts", columns, rows, note, "Nothing could be fitted.")


def _breadth(result: Result) -> Sheet:
    slides: list[Result] = [
        {"dataset": name} | dict(zip(("members", "tagged_items", "posts"), counts, strict=True))
        for name, counts in PUBLISHED.items()
    ]
    rows = []
    for source, group in (OWN, [result]), (OTHER, result["others"]), (SLIDES, slides):
        for counts in group:
            mean = posts_per_item(counts)
            kind = "Unknown" if mean is None else "Broad" if mean >= BROAD else "Narrow"
            caveats = counts.get("provenance", ())
            marks = "".join(f" ({one['kind']})" for one in caveats if one["of"] == "applications")
            posts = counts["posts"] if mean else None
            rows.append(
                [counts["dataset"] + marks, source, kind, mean, posts, counts["tagged_items"]]
            )
    columns = {"Data set": TEXT, "Source": TEXT, "Kind": TEXT, "Posts per item": ".3f"}
    note = f"A post is what one member put on one item. Broad means {BROAD} or more per item."
    return Sheet("Posts per item", columns | {"Posts": ",", "Tagged items": ","}, rows, note)


def _windows(result: Result) -> Sheet:
    windows = result["windows"]
    columns = {"Window": TEXT, "nDCG@10": ".4f"} | _with_ends("Over whole post", "Whole", "+.4f")
    columns |= _with_ends("Over shuffled", "Shuffled", "+.4f")
    rows = [
        [str(row["window"] or "Whole post"), row["ndcg"]]
        + [end for key in ("over_whole", "over_shuffled") for end in _ends(row.get(key))]
        for row in windows["rows"]
    ]
    drawn = f", drawn at random from {windows['held_out']:,}"
    note = (
        f"The first half of each of {windows['test_posts']:,} test posts"
        f"{drawn * (windows['test_posts'] < windows['held_out'])} is given and the rest "
        "predicted. Low and high bound paired 95% bootstrap intervals, not corrected for the "
        "number of windows."
    )
    return Sheet("Window sizes", columns, rows, note, "There are too few test posts.")


def _order(result: Result) -> Sheet:
    signs = {
        "alphabetical": "Neighbouring tags are in alphabetical order",
        "popular": "The more used of two neighbours comes first",
        "agreement": "Two people's posts have a pair the same way round",
    }
    rows = [[label, result["order"][key]] for key, label in signs.items()]
    note = "Each is near 50% where order is random, and near 100% where a program sorted that way."
    return Sheet("Signs of sorting", {"Sign": TEXT, "Share": ".1%"}, rows, note)
