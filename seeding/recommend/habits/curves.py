"""Whether the odds of an event follow a power law or an exponential.

Both are logistic regressions with two parameters, fitted to the same single chances, so their
likelihoods compare directly and no binning affects them. One member's chances are not
independent, so every interval takes the member as its unit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, stdtrit

LEAST_MEMBERS = 30
LEAST_OUTCOMES = 20  # of each kind
_BINS, _LEAST_IN_BIN, _CURVE_POINTS = 14, 5, 60
_MOST_STEPS = 50

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Logistic:
    coefficients: Floats  # the intercept first
    errors: Floats
    likelihoods: Floats  # the logarithm, for each member

    def chance(self, column: Floats) -> Floats:
        """Of a fit to one column."""
        return expit(self.coefficients[0] + self.coefficients[1] * column)

    def slope(self, column: int = 0) -> dict[str, float]:
        return _interval(
            self.coefficients[column + 1], self.errors[column + 1], len(self.likelihoods)
        )


def logistic(
    columns: list[Floats], outcome: NDArray[np.bool_], member: NDArray[np.integer]
) -> Logistic | None:
    """By Newton's method, with sandwich errors. None if the data does not determine the fit."""
    _, member = np.unique(member, return_inverse=True)
    members, events = member.max(initial=-1) + 1, int(outcome.sum())
    if members < LEAST_MEMBERS or min(events, len(outcome) - events) < LEAST_OUTCOMES:
        return None
    design = np.column_stack([np.ones(len(outcome)), *columns])
    scale = np.maximum(np.abs(design).max(axis=0), np.finfo(float).tiny)
    design, sign = design / scale, np.where(outcome, 1, -1)
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return None
    weights = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        odds = design @ weights
        expected, each = expit(odds), log_expit(sign * odds)
        information = design.T @ (design * (expected * (1 - expected))[:, None])
        if np.linalg.cond(information) > 1e14:
            return None
        step = np.linalg.solve(information, design.T @ (outcome - expected))
        if np.abs(step).max() < 1e-6 * (1 + np.abs(weights).max()):
            scores = [np.bincount(member, column * (outcome - expected)) for column in design.T]
            influence = np.linalg.solve(information, np.array(scores))
            errors = np.sqrt((influence**2).sum(axis=1) * members / (members - 1))
            likelihoods = np.bincount(member, each).astype(np.float64)
            return Logistic(weights / scale, errors / scale, likelihoods)
        # A few very large values can make the full step overshoot.
        while log_expit(sign * (design @ (weights + step))).sum() < each.sum() - 1e-6:
            step /= 2
        weights += step
    return None


def compare_curves(
    values: Floats, outcome: NDArray[np.bool_], member: NDArray[np.integer]
) -> dict[str, Any]:
    """A power law has no value at zero, so chances there are counted apart and neither is fitted
    to them. `lead` is the power law's in log-likelihood, with the interval of Vuong's test."""
    zero = values <= 0
    found = {"zero_chances": int(zero.sum()), "zero_events": int(outcome[zero].sum())}
    values, outcome, member = values[~zero], outcome[~zero], member[~zero]
    power = logistic([np.log(values)], outcome, member)
    exponential = logistic([values], outcome, member)
    # Either curve passes through any two points.
    if power is None or exponential is None or len(np.unique(values)) < 3:
        return found | {"fits": None}
    gaps = power.likelihoods - exponential.likelihoods
    grid = np.geomspace(values.min(), values.max(), _CURVE_POINTS)
    points = _points(values, outcome, member)
    at, low, high = (np.array([point[key] for point in points]) for key in ("at", "low", "high"))
    curves = power.chance(np.log(at)), exponential.chance(at)
    fits = {
        "chances": len(values),
        "members": len(gaps),
        "exponent": power.slope(),
        "rate": exponential.slope(),
        "lead": _interval(gaps.sum(), gaps.std(ddof=1) * np.sqrt(len(gaps)), len(gaps)),
        "points": points,
        # By the curve that misses fewer.
        "points_missed": min(int(((each < low) | (each > high)).sum()) for each in curves),
        "grid": grid.tolist(),
        "power": power.chance(np.log(grid)).tolist(),
        "exponential": exponential.chance(grid).tolist(),
    }
    return found | {"fits": fits}


def _points(
    values: Floats, outcome: NDArray[np.bool_], member: NDArray[np.integer]
) -> list[dict[str, float]]:
    """Bins of equal ratio, joined until each has enough events to be drawn."""
    edges = np.geomspace(values.min(), values.max(), _BINS + 1)[1:-1]
    narrow = np.searchsorted(edges, values)
    events = np.bincount(narrow, outcome, _BINS)
    joined, current, held = np.zeros(_BINS, int), 0, 0
    for place in range(_BINS):
        if held >= _LEAST_IN_BIN and events[place:].sum() >= _LEAST_IN_BIN:
            current, held = current + 1, 0
        joined[place], held = current, held + events[place]
    points = []
    for inside in (joined[narrow] == one for one in range(current + 1)):
        count, share = int(inside.sum()), float(outcome[inside].mean())
        by_member = np.bincount(member[inside], outcome[inside] - share)
        binomial = count * share * (1 - share)
        # Wilson's interval, for as many independent chances as these are worth.
        inflation = max((by_member**2).sum() / binomial, 1) if binomial else 1
        pull = 1.96**2 * inflation / count
        centre, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = (float((centre + side * reach) / (1 + pull)) for side in (-1, 1))
        at = float(np.exp(np.log(values[inside]).mean()))
        points.append({"at": at, "share": share, "low": low, "high": high, "chances": count})
    return points


def _interval(value: float, error: float, members: int) -> dict[str, float]:
    reach = stdtrit(members - 1, 0.975) * error
    return {"value": float(value), "low": float(value - reach), "high": float(value + reach)}
