from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from seeding.analysis.health import long_tail, shuffled_efficiency
from tests.logs import log_of, mutual_information, stationary


def test_the_long_tail_equals_a_count_of_the_rows():
    rng = np.random.default_rng(0)
    tags = pd.Series(rng.zipf(1.3, 5000)).astype(str)
    counts = tags.value_counts()
    top = round(len(counts) / 100)

    tail = long_tail(log_of([[(tag, "x") for tag in tags]]))

    assert tail["top_tags"] == top > 1
    assert tail["top_application_share"] == pytest.approx(tags.isin(counts.index[:top]).mean())
    assert tail["once_share"] == pytest.approx((~tags.duplicated(keep=False)).sum() / len(counts))
    assert tail["application_shares"] == pytest.approx(
        [counts.iloc[: round(share * len(counts))].sum() / 5000 for share in tail["tag_shares"]]
    )


def test_the_shuffled_curve_is_the_mean_over_subsets_of_each_size():
    pairs = [("a", "x")] * 5 + [(f"t{n}", f"m{n}") for n in range(5)]

    def mean_bits(size):
        subsets = combinations(pairs, size)
        return np.mean([mutual_information([one]) for one in subsets])

    first, last = shuffled_efficiency(log_of([pairs[:8], pairs[8:]]))

    assert first == pytest.approx(mean_bits(8), abs=0.15)  # three standard errors
    assert last == pytest.approx(mean_bits(10))


def test_a_log_whose_habits_never_change_follows_its_shuffled_curve():
    months = stationary(12)
    observed = [mutual_information(months[: n + 1]) for n in range(12)]

    assert observed[0] - observed[-1] > 1
    assert shuffled_efficiency(log_of(months)) == pytest.approx(observed, abs=0.1)
