"""The network's figures as tables."""

from collections.abc import Iterator
from typing import Any

from analytics.network.wording import LAWS, shortcuts
from analytics.reporting.tables import TEXT, Result, Sheet
from seeding.gardening.proposals import STANDS_OUT

SIMULATED = "Model (simulated)"
CLEANED = "Without the suspects"


def sheets_of(result: Result) -> dict[str, Sheet]:
    return {
        "exponents": _exponents(result),
        "suspects": _suspects(result),
        "points": _points(result),
        "clustering_by_degree": _by_degree(result),
    }


def _laws(result: Result) -> Iterator[tuple[str, str, Result]]:
    networks = {"Data": result, CLEANED: result["without_suspects"], SIMULATED: result["model"]}
    for source, network in networks.items():
        yield from ((name, source, network[name]) for name in LAWS if name in (network or ()))


def _exponents(result: Result) -> Sheet:
    columns = {"Measure": TEXT, "Of": TEXT, "Exponent": ".2f", "Low": ".2f", "High": ".2f"}
    columns |= {"From": ",.0f", "To": ",.0f", "Paper": ".2f", "Remark": TEXT}
    rows = []
    for name, source, law in _laws(result):
        fit = law["fit"] or {}
        figures = [fit.get(key) for key in ("exponent", "low", "high", "start", "end")]
        remark = "Bends" * fit["bends"] if fit else "Too little data"
        if name == "growth" and not result["dated"]:
            remark = "No times"
        rows.append([LAWS[name].title, source, *figures, LAWS[name].published, remark])
    note = (
        "Each is fitted to the upper half of its logarithmic axis. Low and High are a 95% interval,"
        " widened to cover fits to other parts of the range. The paper is Capocci and"
        " Caldarelli's, on CiteULike."
    )
    return Sheet("Exponents", columns, rows, " ".join([note, *shortcuts(result)]))


def _suspects(result: Result) -> Sheet:
    columns = {"Rank": ",", "Id": TEXT, "Title": TEXT, "Score": ",.1f", "Reason": TEXT}
    rows = [
        [rank, one["item"], one["title"], one["score"], one["reason"]]
        for rank, one in enumerate(result["suspect_details"], 1)
    ]
    if all(row[2] in ("", row[1]) for row in rows):
        del columns["Title"]
        rows = [row[:2] + row[3:] for row in rows]
    note = f"A score of {STANDS_OUT} or more stands out. A data set without spam has a list too."
    return Sheet("Suspects, worst first", columns, rows, note, "Nothing is tagged.")


def _rows(points: Result, *labels: str) -> list[list[Any]]:
    return [[*labels, *row] for row in zip(points["x"], points["y"], points["count"], strict=True)]


def _points(result: Result) -> Sheet:
    columns = {"Measure": TEXT, "Of": TEXT, "x": ",.1f", "y": ".4g", "Count": ","}
    rows = [row for name, of, law in _laws(result) for row in _rows(law, LAWS[name].title, of)]
    note = "Five bins to a decade. Count is the tags in a bin; for growth, the applications."
    return Sheet("The charts' points", columns, rows, note)


def _by_degree(result: Result) -> Sheet:
    columns = {"Of": TEXT, "Degree": ",.0f", "Clustering": ".4f", "Tags": ","}
    cleaned = result["without_suspects"]["by_degree"]
    rows = _rows(result["by_degree"], "Data") + _rows(cleaned, CLEANED)
    return Sheet("Clustering at each degree", columns, rows, " ".join(shortcuts(result)))
