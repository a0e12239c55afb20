"""A check of relevance as a table and a figure, beside the published genome's own record."""

from typing import Any

from analytics.reporting.figures import AXIS, COLOURS, RULE, Figure, caption, frame
from analytics.reporting.tables import Table, number

# The Tag Genome against 2,041 answers of the survey that it was trained on.
GENOME_AUC, GENOME_MAE = 0.895, 0.769
GENOME_SHARES = (0.07, 0.20, 0.43, 0.57, 0.76, 0.91)


def calibration_table(check: dict[str, Any]) -> Table:
    rows = [
        [_label(band), number(band["answers"]), number(band["fits"], ".0%"), number(share, ".0%")]
        for band, share in zip(check["bands"], GENOME_SHARES, strict=True)
    ]
    return Table(
        "Answers that say the tag fits",
        ["Score", "Answers", "Fits", "Tag Genome"],
        rows,
        "Fits means 4 or 5. The last column is the published Tag Genome against 2,041 answers "
        "by MovieLens members, from the survey that it was trained on.",
    )


def calibration_figure(check: dict[str, Any]) -> Figure:
    labels = [_label(band) for band in check["bands"]]
    series = [
        ("This data set", [band["fits"] for band in check["bands"]], COLOURS["hybrid"]),
        ("Tag Genome", list(GENOME_SHARES), RULE),
    ]
    bars = [
        {"type": "bar", "name": name, "x": labels, "y": shares, "marker": {"color": colour}}
        for name, shares, colour in series
    ]
    layout = {
        "height": 340,
        "legend": {"orientation": "h", "yref": "container", "y": 0},
        "xaxis": AXIS | {"title": {"text": "Relevance score", "standoff": 8}, "type": "category"},
        "yaxis": AXIS | {"title": {"text": "Say it fits"}, "tickformat": ".0%", "range": [0, 1]},
    }
    return {"data": bars, "layout": frame(caption(check)) | layout}


def check_notes(check: dict[str, Any]) -> list[str]:
    notes = []
    if check["held_out"]:
        notes.append(
            "These answers are on about a fifth of the judged pairs, which a trial estimate did "
            "not learn from. The estimate that studies use learns from them too."
        )
    if check["trained_on"]:
        notes.append(f"Left out, as the estimate learnt from their pairs: {check['trained_on']:,}.")
    if not check["answers"]:
        notes.append("No answer is left to compare with. Give judgements of other pairs.")
    elif check["unscored"] == check["answers"]:
        notes.append("None of the judged pairs has a score. Give judgements of scored pairs.")
    elif check["unscored"]:
        notes.append(
            f"Answers on pairs without a score: {check['unscored']:,}. They count with the mean "
            "score in AUC and MAE, and are in no band."
        )
    if check["mae"] is not None and check["auc"] is None:
        notes.append("AUC needs answers of both kinds: 4 or 5, and lower.")
    return notes


def _label(band: dict[str, Any]) -> str:
    return f"{band['above']:g} to {band['up_to']:g}"
