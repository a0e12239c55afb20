"""An evaluation's tables."""

from dataclasses import replace

from analytics.recommenders.wording import COMPARISONS, Comparison
from analytics.reporting.tables import TEXT, Result, Sheet, basis_of, ends
from seeding.phrases import counted

MEASURES = {"ndcg": "nDCG@10", "f1": "F1@5", "mrr": "MRR@10", "map": "MAP@10"}
SHEETS = ("accuracy", "intervals", "curves", "efficiency")  # of each comparison
OBSERVED = "Members' own tags"


def sheets_of(result: Result, comparison: Comparison) -> dict[str, Sheet]:
    posts = counted(comparison["test_posts"], f"{result['split']} post")
    on = f"{COMPARISONS[comparison['name']][0].lower()}, {posts}"
    return {
        "accuracy": _accuracy(comparison, on),
        "intervals": _intervals(comparison, on, result["resamples"]),
        "curves": _curves(comparison, on),
        "efficiency": _efficiency(comparison, on, result["noun"]),
    }


def all_sheets(result: Result) -> dict[str, Sheet]:
    return {
        f"{comparison['name']}_{name}": replace(sheet, basis=basis_of(resting_on(result, name)))
        for comparison in result["comparisons"]
        for name, sheet in sheets_of(result, comparison).items()
    }


def resting_on(result: Result, part: str) -> Result:
    """What a table's file or a figure must say of itself."""
    caveats = [{"kind": "simulated", "of": "acceptance"}] * (part == "efficiency")
    caveats += [{"kind": "validation", "of": "split"}] * (result["split"] == "validation")
    return {"provenance": caveats + result["provenance"]}


def _accuracy(comparison: Comparison, on: str) -> Sheet:
    best = comparison["rows"][0]
    columns = {"Method": TEXT} | dict.fromkeys(MEASURES.values(), ".4f")
    columns |= dict.fromkeys(["nDCG less the best", "95% from", "95% to"], "+.4f")
    values = [
        [
            row["title"],
            *(row[measure] for measure in MEASURES),
            *(
                [None] * 3
                if row is best
                else [
                    row["differences"]["ndcg"],
                    *ends(row["difference_intervals"]["ndcg"]),
                ]
            ),
            row["seconds"],
        ]
        for row in comparison["rows"]
    ]
    note = (
        "Each measure runs from 0 to 1, and higher is better. The interval is that of the paired "
        f"difference from {best['title']}. CPU seconds cover fitting and predicting."
    )
    return Sheet(f"Accuracy: {on}", columns | {"CPU seconds": ".2f"}, values, note)


def _intervals(comparison: Comparison, on: str, resamples: int) -> Sheet:
    columns = {"Measure": TEXT, "Method": TEXT}
    columns |= dict.fromkeys(["Value", "95% from", "95% to"], ".4f")
    columns |= dict.fromkeys(["Difference", "Difference from", "Difference to"], "+.4f")
    values = [
        [
            label,
            row["title"],
            row[measure],
            *ends(row["intervals"][measure]),
            row["differences"][measure],
            *ends(row["difference_intervals"][measure]),
        ]
        for measure, label in MEASURES.items()
        for row in comparison["rows"]
    ]
    note = (
        f"Percentile intervals from {resamples:,} resamples of the posts, the same for every "
        f"method. Differences are from {comparison['rows'][0]['title']}, which has the highest "
        "nDCG. They are not corrected for the number of methods."
    )
    return Sheet(f"Intervals: {on}", columns, values, note)


def _curves(comparison: Comparison, on: str) -> Sheet:
    columns = {"Method": TEXT, "Suggestions": ",", "Precision": ".4f", "Recall": ".4f"}
    values = [
        [row["title"], length, *point]
        for row in comparison["rows"]
        for length, point in enumerate(zip(row["precision"], row["recall"], strict=True), 1)
    ]
    note = "Precision divides by the number of suggestions asked for, even where a list is shorter."
    return Sheet(f"Precision and recall: {on}", columns, values, note)


def _efficiency(comparison: Comparison, on: str, noun: str) -> Sheet:
    columns = {"Tags from": TEXT, "Gain, bits": "+.4f", "Less members' gain": "+.4f"}
    columns |= {"Suggested": ".0%", "Distinct tags": ",", "New pairs": ","}
    observed = comparison["observed"]
    effects = [(row["title"], row["if_accepted"]) for row in comparison["rows"]]
    effects.sort(key=lambda named: -named[1]["gain"])
    values = [
        [title, own["gain"], own["gain"] - observed["gain"]]
        + [own[key] for key in ("suggested", "tags", "new_pairs")]
        for title, own in [(OBSERVED, observed), *effects]
    ]
    note = (
        "Only the first row is observed. In the others, each member takes the top suggestions, as "
        "many as the tags that they really gave, and makes up a short list with their own. Every "
        f"row adds {counted(observed['applications'], 'application')} to the same {noun}s, "
        f"starting from an efficiency of {comparison['efficiency']:.4f} bits."
    )
    return Sheet(f"Simulated efficiency if accepted: {on}", columns, values, note)
