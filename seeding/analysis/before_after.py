"""Whether one group's use of tags changed more than another's (Kumar et al., section 7).

The groups are sets of tags. `events_of` joins the logs, `count_in` totals them for
each tag in two windows, and `contrast` compares two groups.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtrc, stdtr, stdtrit

from seeding.folksonomy import tag_key

MEASURES = {"click": "Clicks", "search": "Searches", "application": "Applications", "view": "Views"}
SETTLING = timedelta(days=3)  # between publication and the later window, as in the paper
LEAST_UNITS, LEAST_EVENTS = 5, 20  # in each group, for a test
MATCHES = 3  # for each seeded tag
DRAWS = 1000
_COLUMNS = ["day", "key", "kind", "member", "prompted", "count"]
# A row for each tag: its count in the earlier window, and in the later.
Counts = NDArray[np.float64]


class Windows(NamedTuple):
    """The first days of two equally long periods."""

    before: date
    after: date
    days: int

    @classmethod
    def around(cls, opened: date, published: date, days: int) -> "Windows":
        return cls(opened - timedelta(days), published + SETTLING, days)


@dataclass(frozen=True)
class Contrast:
    """Each pair is the treated group's figure and the control's. None is undefined."""

    units: tuple[int, int]
    before: tuple[int, int]
    after: tuple[int, int]
    change: tuple[float | None, float | None]  # 0.15 is a rise of 15%
    chi_squared_p: float | None = None
    # How far the treated group's growth exceeds the control's: 0.2 is 1.2 times as much.
    effect: float | None = None
    interval: tuple[float, float] | None = None  # 95%
    p: float | None = None  # the bootstrap's
    # How many more the smaller or quieter group needs before there can be a test.
    units_missing: int = 0
    events_missing: int = 0


def events_of(activity: pd.DataFrame, applications: pd.DataFrame) -> pd.DataFrame:
    """Activity (day, key, kind, member, prompted, count) with applications (member, tag, time,
    source) as one more kind. Those that a study published, and undated ones, are no activity."""
    made = applications[applications["time"].notna() & (applications["source"] != "study")]
    spelling, spellings = pd.factorize(made["tag"])
    code, keys = pd.factorize(pd.Index([tag_key(tag) for tag in spellings], dtype=str))
    applied = pd.DataFrame(
        {
            "day": made["time"],
            "key": pd.Categorical.from_codes(code[spelling], keys),
            "kind": pd.Categorical(["application"]).repeat(len(made)),
            "member": made["member"],
            "prompted": made["source"].isin(["prompted", "suggested"]),
            "count": 1,
        }
    )
    parts = (activity, applied)
    events = {
        "day": np.concatenate([days_of(part["day"]) for part in parts]),
        "prompted": np.concatenate([part["prompted"].to_numpy(bool) for part in parts]),
        "count": np.concatenate([part["count"].to_numpy(np.int64) for part in parts]),
    }
    # As categories, since a log repeats few texts many millions of times.
    texts = {
        name: pd.api.types.union_categoricals([_categories(part[name]) for part in parts])
        for name in ("key", "kind", "member")
    }
    return pd.DataFrame({**events, **texts})[_COLUMNS]


def days_of(times: pd.Series) -> NDArray[np.datetime64]:
    """In UTC."""
    return pd.to_datetime(times, utc=True, cache=False).dt.tz_localize(None).to_numpy("M8[D]")


def _categories(texts: pd.Series) -> pd.Categorical:
    found = pd.Categorical(texts)
    return pd.Categorical.from_codes(found.codes, found.categories.astype(str))


def totals(
    events: pd.DataFrame, units: Sequence[str], start: date | None, end: date
) -> NDArray[np.float64]:
    """Each tag's count from `start` to the day before `end`."""
    within = events["day"] < pd.Timestamp(end)
    if start:
        within &= events["day"] >= pd.Timestamp(start)
    sums = events["count"][within].groupby(events["key"][within], observed=True).sum()
    return sums.set_axis(sums.index.astype(str)).reindex(list(units), fill_value=0).to_numpy(float)


def count_in(events: pd.DataFrame, units: Sequence[str], windows: Windows) -> Counts:
    length = timedelta(windows.days)
    return np.column_stack([totals(events, units, day, day + length) for day in windows[:2]])


def match(seeded: Counts, others: Counts, rng: np.random.Generator) -> NDArray[np.intp]:
    """For each row of earlier counts in `seeded`, the places of its nearest rows in `others`.

    None is used twice, which the bootstrap relies on. With fewer others than seeded tags there
    are no matches.
    """
    each = min(MATCHES, len(others) // max(len(seeded), 1))
    shuffled = rng.permutation(len(others))  # many rarely seen tags tie
    own, free = np.log1p(seeded), np.ascontiguousarray(np.log1p(others[shuffled]).T)
    found = np.empty((len(seeded), each), np.intp)
    for turn in range(each):
        for row in rng.permutation(len(seeded)):
            nearest = np.square(free - own[row, :, None]).sum(axis=0).argmin()
            found[row, turn], free[:, nearest] = shuffled[nearest], np.inf
    return found


def contrast(treated: Counts, control: Counts, rng: np.random.Generator) -> Contrast:
    """`control` may instead hold several rows, its matches, for each treated row."""
    matched = control.ndim == 3
    units = len(treated), control.size // 2
    control = control.sum(axis=1) if matched else control
    table = np.array([treated.sum(axis=0), control.sum(axis=0)])
    (a, b), (c, d) = table.astype(int).tolist()
    seen = units, (a, c), (b, d), (b / a - 1 if a else None, d / c - 1 if c else None)
    units_missing = max(0, LEAST_UNITS - min(units))
    events_missing = max(0, LEAST_EVENTS - min(a + b, c + d))
    if units_missing or events_missing:
        return Contrast(*seen, units_missing=units_missing, events_missing=events_missing)

    # About half an event in each cell keeps a zero finite, shared by size so as to favour neither.
    spare = np.array(units) / sum(units)

    def growth(sums: Counts, group: int) -> NDArray[np.float64]:
        return np.log((sums[..., 1] + spare[group]) / (sums[..., 0] + spare[group]))

    if matched:
        drawn = np.hsplit(_resampled(np.hstack([treated, control]), rng), 2)
        spreads = [(growth(drawn[0], 0) - growth(drawn[1], 1), treated + control)]
    else:
        groups = enumerate((treated, control))
        spreads = [(growth(_resampled(rows, rng), group), rows) for group, rows in groups]
    # A few busy tags can hold most of the events. The bootstrap then has only those few to go on,
    # so its variance is corrected, and Student's t taken, for that effective number.
    freedoms = np.array([max(_effective_number(rows) - 1, 1) for _, rows in spreads])
    variances = np.array([draws.var() for draws, _ in spreads]) * (1 + 1 / freedoms)
    # Never surer than if every event were independent.
    counting = (1 / (table + spare[:, None]))[:, table.any(axis=0)].sum()
    error = np.sqrt(max(variances.sum(), counting))
    shares = (variances + 1e-12) / (variances + 1e-12).sum()
    freedom = 1 / (shares**2 / freedoms).sum()
    excess = growth(table[0], 0) - growth(table[1], 1)
    reach = stdtrit(freedom, 0.975) * error
    return Contrast(
        *seen,
        chi_squared_p=chi_squared(table),
        effect=float(np.expm1(excess)),
        interval=(float(np.expm1(excess - reach)), float(np.expm1(excess + reach))),
        p=float(2 * stdtr(freedom, -abs(excess) / error)),
    )


def chi_squared(table: Counts) -> float | None:
    """The paper's test of groups by windows, with Yates's correction. It takes every event for
    independent, though tags rise and fall as wholes, so it finds effects where there are none."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    if not expected.all():
        return None
    return float(chdtrc(1, (np.maximum(abs(table - expected) - 0.5, 0) ** 2 / expected).sum()))


def _resampled(rows: Counts, rng: np.random.Generator) -> Counts:
    """Column totals of bootstrap draws. Equal rows, as in the long tail, are drawn together."""
    distinct, repeats = np.unique(rows, axis=0, return_counts=True)
    return rng.multinomial(len(rows), repeats / len(rows), DRAWS) @ distinct


def _effective_number(rows: Counts) -> float:
    weights = rows.sum(axis=1)
    return float(weights.sum() ** 2 / (weights**2).sum())
