"""A study's results in plain words. Each sentence says no more than its test supports."""

from collections.abc import Iterable
from typing import Any

from analytics.reporting.tables import Arm, Result, arms_of, caveat_notes, number
from analytics.results.sheets.paper import recovery_warning
from seeding.phrases import counted, listed
from seeding.protocol import FEW
from seeding.strategies import ADAPTIVE, STRATEGY_LABELS

ALPHA = 0.05


def summarise(result: Result) -> list[str]:
    if result["gain"] is None:
        return ["There are no answers to count yet."]
    parts = (_turnout, _overall, _each_arm, _equal_numbers, _per_person, _draws, _survey)
    return [sentences for part in parts if (sentences := " ".join(part(result)))]


def notes(result: Result) -> list[str]:
    return [
        *(["The participants are simulated, and so are these gains."] * result["simulated"]),
        *(["Only those who finished are counted."] * result["finished_only"]),
        *result["shortfalls"],
        *caveat_notes(result),
        *(f"{arm} is left out. {why}" for arm, why in result["left_out"].items()),
    ]


def _bits(value: float, sign: str = "") -> str:
    return number(value, f"{sign}.4f")


def _differs(test: dict[str, Any]) -> bool:
    return test["p_holm"] is not None and test["p_holm"] < ALPHA


def _turnout(result: Result) -> Iterable[str]:
    enrolled, answered, finished = (
        sum(arm[key] for arm in arms_of(result)) for key in ("enrolled", "answered", "finished")
    )
    who = counted(enrolled, "simulated participant" if result["simulated"] else "participant")
    some = "" if result["finished_only"] else f"{answered:,} answered at least one page and "
    yield f"Of {who} enrolled, {some}{finished:,} finished."
    made, pairs = counted(result["applications"], "application"), result["new_pairs"]
    yield f"They made {made} on {counted(pairs, 'new pair')} of tag and item."


def _overall(result: Result) -> Iterable[str]:
    gain, before = result["gain"], result["efficiency_before"]
    if not gain:
        yield f"Efficiency is unchanged at {before:.4f} bits."
        return
    yield (
        f"All the answers together {'raise' if gain > 0 else 'lower'} efficiency by "
        f"{_bits(abs(gain))} bits, from {before:.4f} to {result['efficiency_after']:.4f}."
    )
    if gain > 0:
        yield result["recovery"]["sentence"]


def _verdict(arm: Arm) -> str:
    if arm["gain"] is None:
        return "There are no answers to count in {}."
    if not arm["applications"]:
        return "Nothing was ticked in {}."
    if arm["gain_interval"] is None:
        return "Too few people gave differing answers for an interval in {}."
    low, high = arm["gain_interval"]
    if low <= 0 <= high:
        return "The change cannot be told from zero under {}."
    return f"Efficiency {'rose' if low > 0 else 'fell'} by more than chance under {{}}."


def _each_arm(result: Result) -> Iterable[str]:
    arms, verdicts = arms_of(result), dict[str, list[str]]()
    for arm in sorted(arms, key=lambda arm: (arm["gain"] is None, -(arm["gain"] or 0))):
        gain = f" ({_bits(arm['gain'], '+')} bits)" if arm["applications"] else ""
        verdicts.setdefault(_verdict(arm), []).append(arm["label"] + gain)
    yield from (verdict.format(listed(names)) for verdict, names in verdicts.items())
    if warning := recovery_warning(result):
        yield warning
    if few := [arm["label"] for arm in arms if arm["gain_interval"] and arm["answered"] < FEW]:
        yield f"Fewer than {FEW} people answered in {listed(few)}: intervals and tests are rough."


def _equal_numbers(result: Result) -> Iterable[str]:
    rows = result["equal_numbers"]["gains"]
    tests = [row for row in result["equal_numbers"]["differences"] if row["p"] is not None]
    if len(result["conditions"]) < 2:
        yield "The study has one condition, so there is nothing to compare it with."
        return
    if not tests:
        yield "The conditions' gains cannot be compared until two have an interval."
        return
    among = rows[0]["among"]
    best = max((row for row in rows if row["among"] == among), key=lambda row: row["gain"])
    name = best["strategy"]
    apart = result["stratified"] and among == "everyone"
    yield (
        f"At {best['people']:,} people each{' with tagging history' * (among == 'history')}"
        f"{', Personalized apart' * apart}, no condition of that size gained more than "
        f"{STRATEGY_LABELS[name]} ({_bits(best['gain'], '+')} bits)."
    )
    verdicts: dict[str, list[str]] = {}
    for test in tests:
        if name in (pair := (test["first"], test["second"])):
            ahead = (test["difference"] > 0) == (name == pair[0])
            verdict = f"is {'ahead of' if ahead else 'behind'} {{}} by more than chance"
            other = STRATEGY_LABELS[pair[name == pair[0]]]
            other += " (among people with history)" * (test["among"] != among)
            key = verdict if _differs(test) else "cannot be told apart from {}"
            verdicts.setdefault(key, []).append(other)
    yield from (f"It {verdict.format(listed(names))}." for verdict, names in verdicts.items())


def _findings(tests: list[dict[str, Any]]) -> set[tuple[str, str]]:
    """The pairs that differ, the higher first."""
    return {
        (test["first"], test["second"]) if test["effect"] > 0 else (test["second"], test["first"])
        for test in tests
        if _differs(test)
    }


def _per_person(result: Result) -> Iterable[str]:
    tests = [test for test in result["pairwise_finished"] if test["p"] is not None]
    if not tests:
        if len(result["conditions"]) > 1:
            yield "Gains per person cannot be tested until two conditions have two finishers each."
        return
    found = _findings(tests)
    where = f"in {len(found) or 'none'} of {len(tests)} pairs of conditions tested"
    if len(tests) == 1:
        where = "between the two conditions tested"
    verb = "differ" if found or len(tests) > 1 else "do not clearly differ"
    yield f"Person by person, finishers' gains {verb} {where} (Holm-corrected p below {ALPHA})."
    for name, label in STRATEGY_LABELS.items():
        if sum(higher == name for higher, _ in found) == len(result["conditions"]) - 1:
            yield f"{label} is above every other."
    if not found:
        yield "That does not show that they are equal."
    if any(name in ADAPTIVE for pair in found for name in pair):
        yield "With an adaptive arm this test finds too many differences, so go by the totals."
    if opposed := [
        arm["label"] for arm in arms_of(result) if (arm["gain"] or 0) > 0 > (arm["mean_gain"] or 0)
    ]:
        yield (
            f"Under {listed(opposed)} a finisher alone lowers efficiency on average: the total "
            "rises because people agree on the same pairs."
        )
    if any(arm["answered"] > arm["finished"] for arm in arms_of(result)):
        changed = {frozenset(pair) for pair in found ^ _findings(result["pairwise_answered"])}
        verdicts = f"the verdict on {counted(len(changed), 'pair')}" if changed else "no verdict"
        yield f"Counting all who answered changes {verdicts}."


def _draws(result: Result) -> Iterable[str]:
    if (draws := result["baseline_draws"]) and draws["people"] >= FEW:
        new, same = (_bits(draws[key]["deviation"]) for key in ("new_tags", "same_tags"))
        yield (
            "These findings hold for the tags that were seeded. Baseline's are a random draw: in "
            f"simulation its gain has a standard deviation of {new} bits between draws, against "
            f"{same} between runs on this study's tags."
        )


def _survey(result: Result) -> Iterable[str]:
    tested = [one for one in result["survey"] if any(t["p"] is not None for t in one["tests"])]
    if unlike := [str(one["position"]) for one in tested if any(map(_differs, one["tests"]))]:
        yield (
            f"The conditions' people answered survey item{'s' * (len(unlike) > 1)} "
            f"{listed(unlike)} differently, so differences in gain may be partly due to who "
            "finished."
        )
    elif tested:
        yield (
            "The survey shows no difference between the conditions' people on "
            f"{counted(len(tested), 'item')} tested, after Holm's correction."
        )
