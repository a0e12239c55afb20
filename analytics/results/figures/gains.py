"""Figures of a study's gains."""

from analytics.reporting.arm_figures import bars, by_arm
from analytics.reporting.figures import COLOURS, RULE, Figure, Trace, figure, rows
from analytics.reporting.tables import Result, arms_of
from experiment.studies.models.people import pseudonym
from seeding.analysis import published

_GOLDEN = 0.618  # steps of this size scatter dots evenly, and alike every time


def _scatter(row: int, dots: int) -> list[float]:
    return [round(row + (n * _GOLDEN % 1 - 0.5) * 0.45, 3) for n in range(dots)]


def gain(result: Result) -> Figure:
    return bars(result, arms_of(result), "gain_interval", "Gain, bits", "no answers")


def equal_numbers(result: Result) -> Figure | None:
    """In the last stratum, which is the one that all the arms share."""
    if not (gains := result["equal_numbers"]["gains"]):
        return None
    last = gains[-1]
    found = {row["strategy"]: row for row in gains if row["among"] == last["among"]}
    arms = [
        arm | found.get(arm["strategy"], {"gain": None, "interval": None})
        for arm in arms_of(result)
    ]
    whom = "with history" if last["among"] == "history" else "people"
    return bars(result, arms, "interval", f"Gain of {last['people']:,} {whom}, bits", "too few")


def recovery(result: Result) -> Figure | None:
    """The snapshot's efficiency by month, and a line back to where each new level last stood."""
    months, bits = result["history"]["months"], result["history"]["bits"]
    if len(months) < 2:
        return None
    at = [int(month[:4]) + int(month[5:]) / 12 for month in months]  # each month's end, in years
    levels = [
        (arm["label"], COLOURS[arm["strategy"]], arm["efficiency"], arm["recovery"]["months"])
        for arm in arms_of(result)
        if arm["gain"] is not None
    ]
    if len(levels) > 1:
        levels.append(("Together", RULE, result["efficiency_after"], result["recovery"]["months"]))
    # The curve's early climb would flatten the part that matters.
    start = -round(max(24, *(1.5 * (back or 0) for *_, back in levels)))
    traces: list[Trace] = [
        {
            "x": at[start:],
            "y": bits[start:],
            "text": months[start:],
            "name": "Before seeding",
            "mode": "lines",
            "line": {"color": RULE, "width": 2.5},
            "hovertemplate": "%{text}: %{y:.4f} bits<extra></extra>",
        }
    ]
    for label, colour, level, back in levels:
        together = colour == RULE
        traces.append(
            {
                "x": [at[-1], at[-1] - back / 12] if back else [at[-1]],
                "y": [level] * (2 if back else 1),
                "name": label + (f", {back:.1f} months" if back else ""),
                "mode": "lines+markers",
                "line": {"color": colour, "dash": "dot"},
                "marker": {"size": [11, 6], "symbol": "diamond-open" if together else "circle"},
                "hovertemplate": f"{label}: %{{y:.4f}} bits<extra></extra>",
            }
        )
    shown = range(len(months))[start:]
    ticks = shown[:: -max(len(shown) // 4, 1)]
    x = {"tickvals": [at[n] for n in ticks], "ticktext": [months[n] for n in ticks]}
    y = {"title": "Efficiency, bits", "zeroline": False}
    return figure(result, traces, x, y, showlegend=True, height=420)


def participants(result: Result) -> Figure | None:
    """The paper's Figure 7, with its medians marked."""
    arms = arms_of(result)
    traces: list[Trace] = []
    for row, arm in enumerate(arms):
        if not (box := arm["box"]):
            continue
        colour, dots = COLOURS[arm["strategy"]], box["dots"]
        ends = ("q1", "q3", "lowerfence", "upperfence", "median")
        values = (*box["quartiles"], *box["whiskers"], arm["median_gain"])
        traces += [
            {end: [value] for end, value in zip(ends, values, strict=True)}
            | {"type": "box", "orientation": "h", "y": [row], "width": 0.6, "hoverinfo": "skip"}
            | {"line": {"color": colour, "width": 1.5}},
            {
                "x": dots["gain"],
                "y": _scatter(row, len(dots["gain"])),
                "text": list(map(pseudonym, dots["participant"])),
                "mode": "markers",
                "marker": {"color": colour, "size": 5},
                "hovertemplate": "%{text}: %{x:+.6f} bits<extra></extra>",
            },
        ]
    if not traces:
        return None
    theirs = {
        row: published.ARMS[arm["strategy"]].median_gain
        for row, arm in enumerate(arms)
        if arm["box"] and arm["strategy"] in published.ARMS
    }
    medians = {
        "x": list(theirs.values()),
        "y": list(theirs),
        "name": "The paper's median",
        "mode": "markers",
        "marker": {"color": "#fff", "size": 10, "symbol": "diamond", "line": {"width": 1.5}},
        "hovertemplate": "The paper's median: %{x:+.6f} bits<extra></extra>",
    }
    traces = [*(trace | {"showlegend": False} for trace in traces), medians]
    x = {"title": "Gain of one finisher, bits"}
    drawn = by_arm(result, arms, traces, x, "box", "nobody finished")
    drawn["layout"] |= {"showlegend": True, "height": 420}
    return drawn


def baseline_draws(result: Result) -> Figure | None:
    if not (draws := result["baseline_draws"]):
        return None
    kinds = {"These tags": draws["same_tags"]["gains"], "New draws": draws["new_tags"]["gains"]}
    traces = [
        {
            "x": gains,
            "y": _scatter(row, len(gains)),
            "mode": "markers",
            "marker": {"color": COLOURS["baseline"], "size": 7},
            "hovertemplate": "%{x:+.5f} bits<extra></extra>",
        }
        for row, gains in enumerate(kinds.values())
    ]
    x = {"title": "Simulated gain, bits"}
    return figure(result | {"simulated": True}, traces, x, rows(list(kinds)))
