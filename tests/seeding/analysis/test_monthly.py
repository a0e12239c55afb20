from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from seeding.analysis.monthly import monthly_series, months_recovered
from seeding.folksonomy import build_folksonomy
from seeding.information import entropies


def folksonomy_of(rows):
    log = pd.DataFrame(rows, columns=["tag", "item", "time"])
    return build_folksonomy(log.assign(time=np.array(log["time"].tolist(), "datetime64[s]")))[0]


def bits(values):
    return entropy(list(Counter(values).values()), base=2)


DAYS = ["NaT", "2009-11-30T23:59:59", "2009-12-01", "2010-01-15", "2010-04-02"]
ROWS = st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz"), st.sampled_from(DAYS))


@given(st.lists(ROWS, min_size=1, max_size=40))
def test_each_month_equals_a_count_from_scratch(rows):
    folksonomy = folksonomy_of(rows)
    series = monthly_series(folksonomy)

    assert series.empty == all(time == "NaT" for *_, time in rows)
    for month, point in series.iterrows():
        before = [(t, m) for t, m, time in rows if time == "NaT" or time[:7] < str(month)]
        pairs = before + [(t, m) for t, m, time in rows if time[:7] == str(month)]
        tags, items = zip(*pairs, strict=True)
        assert point.to_dict() == pytest.approx(
            {
                "tag_entropy": bits(tags),
                "item_entropy": bits(items),
                "item_given_tag": bits(pairs) - bits(tags),
                "tag_given_item": bits(pairs) - bits(items),
                "efficiency": bits(tags) + bits(items) - bits(pairs),
                "new_tags": len(set(tags) - {t for t, _ in before}),
                "new_items": len(set(items) - {m for _, m in before}),
                "applications": len(pairs) - len(before),
            },
            abs=1e-9,
        )
    if not series.empty:
        assert series["efficiency"].iloc[-1] == pytest.approx(entropies(folksonomy).efficiency)


@pytest.mark.parametrize(
    "strays", [["1991-01-01"], ["2014-01-01"], ["9999-01-01"], ["2200-01-01", "2201-01-01"]]
)
def test_stray_dates_count_as_unknown(strays):
    days = ["2010-01-05", "2010-01-06", "2010-03-01", *strays]
    folksonomy = folksonomy_of([(f"t{n}", f"m{n}", day) for n, day in enumerate(days)])

    series = monthly_series(folksonomy)

    assert series["applications"].rename(str).to_dict() == {
        "2010-01": 2,
        "2010-02": 0,
        "2010-03": 1,
    }
    assert series["efficiency"].iloc[-1] == pytest.approx(np.log2(len(days)))


def test_a_site_that_reopened_keeps_both_lives():
    days = ["2010-01-05"] * 5 + ["2015-01-05"] * 5
    assert len(monthly_series(folksonomy_of([("a", "x", day) for day in days]))) == 61


def curve(*efficiency):
    months = pd.period_range("2010-01", periods=len(efficiency), freq="M")
    return pd.DataFrame({"efficiency": efficiency}, index=months)


@pytest.mark.parametrize(
    ("level", "months", "month"), [(5.1, 0.1, "2010-04"), (6.5, 1.5, "2010-03"), (8, 4, "2010-01")]
)
def test_months_recovered_reach_back_to_the_last_crossing(level, months, month):
    recovery = months_recovered(curve(8, 6, 7, 6, 5), level)
    assert (recovery.months, recovery.month) == (pytest.approx(months), month)


@pytest.mark.parametrize(
    ("efficiency", "level", "reason", "words"),
    [
        ((), 6, "no times", "no times"),
        ((7, 6), 6, "no gain", "did not rise"),
        ((7, 6), np.nan, "no gain", "did not rise"),
        ((5, 6), 6.1, "no decline", "had not declined"),
        ((7, 6), 7.1, "above the peak", "every earlier month"),
    ],
)
def test_undefined_months_say_why(efficiency, level, reason, words):
    recovery = months_recovered(curve(*efficiency), level)
    assert (recovery.months, recovery.reason) == (None, reason)
    assert words in recovery.sentence
