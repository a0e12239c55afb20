import numpy as np
import pandas as pd
import pytest

from seeding.folksonomy import build_folksonomy
from seeding.network import laws
from seeding.network.graph import network_of
from seeding.network.survey import vocabulary_growth
from seeding.network.toy_model import Model, fit_model, grow


@pytest.mark.parametrize("planted", [1.6, 2.04, 2.5])
def test_a_planted_tail_is_found_and_its_interval_covers_it(planted):
    rng = np.random.default_rng(0)
    fits = [laws.fit_tail(rng.zipf(planted, 40_000)) for _ in range(20)]
    assert np.mean([fit.exponent for fit in fits]) == pytest.approx(planted, abs=0.04)
    assert sum(fit.low <= planted <= fit.high and not fit.bends for fit in fits) >= 18


def test_a_tail_is_found_past_a_body_and_despite_an_outlier():
    rng = np.random.default_rng(0)
    tail = rng.zipf(2, 400_000)
    values = np.concatenate([tail[tail >= 30], rng.integers(1, 30, 30_000), [10**9]])
    assert laws.fit_tail(values).exponent == pytest.approx(2, abs=0.06)


def test_a_tail_that_is_no_power_law_is_said_to_bend():
    assert laws.fit_tail(np.random.default_rng(0).geometric(0.01, 5_000)).bends


@pytest.mark.parametrize("values", [[], [0] * 99, [7] * 99, range(1, 40), [*range(1, 9)] * 99])
def test_too_little_data_gives_no_fit(values):
    values = np.array(values, int)
    assert laws.fit_tail(values) is None
    assert laws.fit_curve(laws.means_by(values, 1 / (1 + values), binned=True)) is None


@pytest.mark.parametrize("planted", [0.3, 0.64, 1])
def test_a_planted_decay_is_found_past_a_plateau(planted):
    rng = np.random.default_rng(0)
    degree = (10 ** rng.uniform(0.3, 4, 5_000)).astype(int)
    closed = np.minimum(1, (degree / 50) ** -planted) * rng.uniform(0.5, 1, len(degree))
    fit = laws.fit_curve(laws.means_by(degree, closed, binned=True))
    assert planted - 0.05 < fit.low < planted < fit.high < planted + 0.05
    assert not fit.bends


def test_planted_growth_is_found_whatever_the_order_of_the_file():
    steps = np.arange(1, 20_001)
    log = pd.DataFrame({"item": steps, "tag": (steps**0.7).astype(int)})
    log["time"] = pd.to_datetime(10**9 + steps, unit="s")
    points = vocabulary_growth(build_folksonomy(log.sample(frac=1, random_state=0))[0])
    assert laws.fit_curve(points, growing=True).exponent == pytest.approx(0.7, abs=0.005)


def test_the_model_solves_the_papers_equations():
    # 1,000 = 10,000 ^ 0.75, and 1,000 = A (4,096 ^ 0.75 - 1) / 0.75.
    model = fit_model(items=4_096, tags=1_000, applications=10_000)
    assert (model.posts, model.a, model.b) == pytest.approx((4_096, 750 / 511, 0.25))
    assert grow(model, np.random.default_rng(0)).shape[0] == pytest.approx(1_000, rel=0.08)


def test_the_model_takes_more_posts_to_reach_more_tags_than_items():
    model = fit_model(items=500, tags=1_000, applications=10_000)
    assert model.posts == 5_000
    assert model.chances().sum() == pytest.approx(1_000, rel=0.01)


def test_drawing_ancestors_makes_the_root_a_hub():
    grown = grow(Model(4_000, 1, 0.2, 1), np.random.default_rng(0))
    assert set(grown.sum(axis=0)) == {2}
    strength = network_of(grown).strength
    assert strength[0] > 20 * np.median(strength)
