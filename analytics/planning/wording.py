"""A simulation's or a plan's result in words and as a table, for the admin and the terminal."""

from typing import Any

from analytics.reporting.tables import Result, Table, arms_of, caveat_notes
from seeding.strategies import STRATEGY_LABELS


def pair_label(pair: dict[str, Any]) -> str:
    return f"{STRATEGY_LABELS[pair['first']]} and {STRATEGY_LABELS[pair['second']]}"


def summary(result: Result) -> str:
    design = result["design"]
    if "pairs" not in result:
        best = max(arms_of(result), key=lambda arm: arm["gain"])
        studies = (
            "one simulated study"
            if design["runs"] == 1
            else f"{design['runs']:,} simulated studies"
        )
        verdict = "gains most" if best["gain"] > 0 else "loses least, as no condition gains"
        return (
            f"In {studies} of {design['people']:,} finishers an arm, "
            f"{best['label']} {verdict}: {best['gain']:+.4f} bits."
        )
    needed = [pair["invitations"] for pair in result["pairs"] if pair["invitations"]]
    terms = f"with {design['power']:.0%} power, if {design['finishing']:.0%} finish"
    most, rest = result["invitations"][-1], len(result["pairs"]) - len(needed)
    if not needed:
        return f"In simulation, even {most:,} invitations tell no two arms apart {terms}."
    if not rest:
        return f"In simulation, {max(needed):,} invitations tell every two arms apart {terms}."
    return (
        f"In simulation, {max(needed):,} invitations tell {len(needed)} of the "
        f"{len(result['pairs'])} pairs of arms apart {terms}. "
        f"For the other {rest}, even {most:,} are too few."
    )


def table(result: Result) -> Table:
    if "pairs" in result:
        size, most = result["sizes"][-1], result["invitations"][-1]
        return Table(
            "People needed, simulated",
            [
                "Arms",
                f"Ahead at {size:,}",
                "Finishers an arm",
                "Invitations",
                "Invitations, by gain per person",
            ],
            [
                [
                    pair_label(pair),
                    STRATEGY_LABELS[pair["ahead"]],
                    f"{pair['finishers']:,}" if pair["finishers"] else f"over {size:,}",
                    *(
                        f"{pair[key]:,}" if pair[key] else f"over {most:,}"
                        for key in ("invitations", "invitations_per_person")
                    ),
                ]
                for pair in result["pairs"]
            ],
            "By the report's corrected test of total gains at 5%; the last column "
            "is by its test of gains per person, which can favour the other arm. Everyone is "
            "taken to have tagging history, and real people differ more, so invite more.",
        )
    single = result["design"]["runs"] == 1
    return Table(
        "Simulated gains, in bits",
        [
            "Condition",
            "Gain",
            "95% interval" if single else "95% of runs",
            "Applications",
            "New pairs",
        ],
        [
            [
                arm["label"],
                f"{arm['gain']:+.4f}",
                " to ".join(f"{end:+.4f}" for end in arm["gain_interval"] or ()) or "n/a",
                f"{arm['applications']:,.0f}",
                f"{arm['new_pairs']:,.0f}",
            ]
            for arm in arms_of(result)
        ],
        "The interval is over participants."
        if single
        else "Means over the runs, each with new random draws.",
    )


def notes(result: Result) -> list[str]:
    return [
        "The participants are simulated, and so are these figures.",
        *result["shortfalls"],
        *caveat_notes(result),
        *(f"{arm} is left out. {why}" for arm, why in result["left_out"].items()),
    ]
