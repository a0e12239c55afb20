from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from seeding.analysis.before_after import Windows, contrast, count_in, events_of, match
from seeding.analysis.lasting import days_missing, lasting_effect, logged_days
from tests.traffic import LAST, OPENED, PUBLISHED, simulate_traffic

WEEK = Windows.around(OPENED, PUBLISHED, 7)
NO_APPLICATIONS = pd.DataFrame(columns=["member", "tag", "time", "source"])


def clicks(*rows, applications=NO_APPLICATIONS):
    """Each row is (day, key, member, count)."""
    activity = pd.DataFrame(rows, columns=["day", "key", "member", "count"])
    return events_of(activity.assign(kind="click", prompted=False), applications)


def test_windows_end_before_opening_and_start_three_days_after_publication():
    days = ["04-23", "04-24", "04-30", "05-01", "07-17", "07-18", "07-24", "07-25"]
    events = clicks(*((f"2013-{day}", "noir", "", 2**n) for n, day in enumerate(days)))

    assert count_in(events, ["noir", "unseen"], WEEK).tolist() == [[2 + 4, 32 + 64], [0, 0]]


def test_published_and_undated_applications_are_no_activity():
    day = pd.Timestamp("2013-07-20 23:59")
    rows = [("a", " Noir", day, source) for source in ("site", "study", "prompted")]
    rows.append(("a", "noir", pd.NaT, "import"))

    events = clicks(applications=pd.DataFrame(rows, columns=NO_APPLICATIONS.columns))

    assert events[["key", "prompted"]].to_numpy().tolist() == [["noir", False], ["noir", True]]


def test_two_groups_of_tags_go_from_events_to_a_contrast():
    first, second = list("abcdef"), list("uvwxyz")
    before = [(WEEK.before, tag, "ann", 50) for tag in first + second]
    after = [(WEEK.after, tag, "ann", 150 if tag in first else 75) for tag in first + second]

    events, rng = clicks(*before, *after), np.random.default_rng(0)

    found = {
        kind: contrast(
            *(count_in(events[events["kind"] == kind], group, WEEK) for group in (first, second)),
            rng,
        )
        for kind in ("click", "view")
    }

    assert found["click"].change == (2, 0.5)
    assert found["click"].effect == pytest.approx(1, abs=0.01)
    assert found["click"].chi_squared_p == pytest.approx(
        chi2_contingency([[300, 900], [300, 450]]).pvalue
    )
    assert (found["view"].p, found["view"].change, found["view"].events_missing) == (
        None,
        (None, None),
        20,
    )


def test_one_tag_in_fashion_convinces_chi_squared_but_not_the_bootstrap():
    steady = np.full((20, 2), 50.0)
    seeded = steady.copy()
    seeded[0, 1] = 800

    found = contrast(seeded, steady, np.random.default_rng(0))

    assert found.chi_squared_p < 0.001
    assert found.p > 0.1


def test_matches_are_the_nearest_and_none_is_used_twice():
    others = np.array([[n] for n in (0, 1, 1, 2, 2, 3, 90, 100, 110, 5000)], float)

    found = match(np.array([[1.5], [1.5], [100]]), others, np.random.default_rng(0))

    assert sorted(found[:2].ravel()) == [0, 1, 2, 3, 4, 5]
    assert sorted(found[2]) == [6, 7, 8]


def test_a_log_covers_quiet_days_but_not_a_long_silence_or_today():
    days = [date(2010, 1, 1), OPENED - timedelta(3), OPENED + timedelta(9), WEEK.after]
    today = WEEK.after + timedelta(5)
    events = clicks(*((day, "noir", "", 1) for day in [*days, today]))

    logged = logged_days(events, today)

    assert days_missing(logged["view"], WEEK) == [4, 2]
    assert days_missing(logged["application"], WEEK) == [7, 7]


def findings_in_communities(seeds, effect):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        events, seeded, others = simulate_traffic(rng, effect, seeded=30, tags=400)
        windows, logged = [Windows.around(OPENED, PUBLISHED, 68)], logged_days(events, LAST)
        yield lasting_effect(events, seeded, others, windows, logged, rng)


def test_a_planted_effect_is_found_at_its_size():
    views = [found[-1] for found in findings_in_communities(range(5), effect=1)]

    assert all(one["p_holm"] < 0.05 for one in views)
    assert np.mean([one["matched"]["effect"] for one in views]) == pytest.approx(1, abs=0.25)


def test_the_drift_of_rare_tags_fools_the_papers_test_and_not_the_matched_one():
    communities = list(findings_in_communities(range(16), effect=0))

    assert sum(found[-1]["unseeded"]["chi_squared_p"] < 0.05 for found in communities) >= 14
    assert sum(any((one["p_holm"] or 1) < 0.05 for one in found) for found in communities) <= 2
