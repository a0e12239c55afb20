"""What the usage tab shows: use by day and kind, the most used tags, and the snapshots."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from analytics.reporting.figures import ACCENT, AXIS, Figure, count_ticks, frame
from analytics.reporting.tables import Table
from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import freezing, history
from experiment.studies.models import Study

if TYPE_CHECKING:
    import pandas as pd

LABELS = {
    "view": "Views",
    "click": "Clicks",
    "search": "Searches",
    "up": "Thumbs up",
    "down": "Thumbs down",
    "prompted": "Caused by seeding",
}
_COLOURS = (ACCENT, "#0072B2", "#E69F00", "#56B4E9", "#D55E00", "#999999")
TOP_TAGS, LISTED_DAYS, CHARTED_DAYS = 20, 90, 730


def use_of(dataset: Dataset) -> dict[str, Any]:
    """Empty if nothing has been counted."""
    every_day = _by(dataset, "day")
    if every_day.empty:
        return {}
    recent = every_day.index > every_day.index.max() - timedelta(CHARTED_DAYS)
    days = every_day[recent].asfreq("D", fill_value=0)
    days.index = days.index.strftime("%Y-%m-%d")
    tags = _by(dataset, "key")
    tags = tags.assign(demand=tags["click"] + tags["search"])
    top = tags.sort_values(["demand", "view"], ascending=False, kind="stable")[days.columns]
    simulated = any(caveat["of"] == "applications" for caveat in dataset.summary["provenance"])
    note = "In a simulated community" * simulated
    seen = [kind for kind in ("view", "prompted") if kind in days]
    return {
        "totals": {kind: int(total) for kind, total in every_day.sum().items()},
        "uncharted_before": "" if recent.all() else days.index[0],
        "figures": {
            "views": _figure(days[seen], note),
            "demand": _figure(days.drop(columns=seen), note),
        },
        "days": _table(f"The latest {LISTED_DAYS} days", "Day", days[::-1][:LISTED_DAYS]),
        "top": _table("Most sought tags", "Tag", top[:TOP_TAGS], "By clicks plus searches."),
    }


def snapshots_of(dataset: Dataset, studies: Any) -> list[dict[str, Any]]:
    """The latest first. Of the studies that pin each, only `studies` are named."""
    corpora = list(dataset.snapshots.filter(kind=Snapshot.Kind.CORPUS).order_by("-id"))
    return [
        {
            "row": corpus,
            "summary": (summary := corpus.summary or dataset.summary),
            "usage": freezing.kind_of_usage(summary),
            "studies": list(studies.filter(corpus=corpus)),
            "pinned": Study.objects.filter(corpus=corpus).exists(),
        }
        for corpus in corpora
    ]


def _by(dataset: Dataset, field: str) -> "pd.DataFrame":
    counts = history.activity_frame(dataset, by=(field, "kind", "prompted"))
    counts["kind"] = counts["kind"].mask(counts["prompted"], "prompted")
    kinds = [kind for kind in LABELS if kind != "prompted" or counts["prompted"].any()]
    wide = counts.groupby([field, "kind"])["count"].sum().unstack(fill_value=0)
    return wide.reindex(columns=kinds, fill_value=0)


def _table(title: str, first: str, counts: "pd.DataFrame", note: str = "") -> Table:
    rows = [[name, *(f"{n:,}" for n in row)] for name, *row in counts.itertuples()]
    return Table(title, [first, *(LABELS[kind] for kind in counts.columns)], rows, note)


def _figure(days: "pd.DataFrame", note: str) -> Figure:
    colours = dict(zip(LABELS, _COLOURS, strict=True))
    bars = [
        {
            "type": "bar",
            "x": days.index.tolist(),
            "y": days[kind].tolist(),
            "name": LABELS[kind],
            "marker": {"color": colours[kind]},
        }
        for kind in days.columns
    ]
    layout = {
        "height": 340,
        "barmode": "stack",
        "bargap": 0.2 if len(days) < 60 else 0,
        "showlegend": True,
        "legend": {"orientation": "h", "yref": "container", "y": 0, "traceorder": "normal"},
        "xaxis": AXIS | {"nticks": 6, "type": "category" if len(days) < 7 else "date"},
        "yaxis": AXIS | count_ticks(days.sum(axis=1).max()),
    }
    return {"data": bars, "layout": frame(note) | layout}
