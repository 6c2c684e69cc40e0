"""What notebook 04 says about its figures and cells."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from companion import bounds, explorers
from companion._numerics import binomial
from companion.explorers import _04_test_set_size as figures
from tests.content.notebooks.summaries import numbers

SEEDS = range(4)


def curve(view, label):
    lines = [line for axes in view._canvas.figure.axes for line in axes.lines]
    (found,) = [line for line in lines if line.get_label() == label]
    return np.asarray(found.get_ydata())


@pytest.mark.parametrize("seed", SEEDS)
def test_the_band_holds_at_each_m_and_not_for_a_whole_path(seed):
    view = explorers.running_mean(seed=seed)
    view.preset("The lecture's numbers")
    assert "m = 1,000 the band is ±0.050" in view.summary
    assert curve(view, "outside at m").max() <= 0.02
    view.preset("Each m, not every m")
    for distribution in ("0/1 loss", "squared loss"):
        view.controls["distribution"].value = distribution
        assert curve(view, "outside at m").max() < 0.3
        assert curve(view, "outside at any size up to m")[-1] > 0.6  # δ is 0.4
    view.close()


@pytest.mark.parametrize("seed", SEEDS)
def test_cauchy_averages_scatter_as_widely_as_one_draw(seed):
    view = explorers.running_mean(distribution="no mean (Cauchy)", seed=seed)
    for m in (1, 2000):
        view.controls["m"].value = m
        assert numbers(view)[2] == pytest.approx(stats.cauchy.ppf(0.75), abs=0.25)
    view.close()


@pytest.mark.parametrize("name", ["0/1 loss", "squared loss"])
def test_each_loss_has_the_mean_and_variance_that_the_band_assumes(name):
    source = figures._SOURCES[name]
    losses = source.draw(np.random.default_rng(0), (1, 100_000))
    assert losses.mean() == pytest.approx(source.centre, rel=0.02)
    assert losses.var() == pytest.approx(source.C, rel=0.06)


def test_the_planner_gives_the_lectures_table_and_the_exact_sizes():
    view = explorers.test_size_planner()
    sizes = []
    for preset in explorers.test_size_planner.presets:
        view.preset(preset)
        sizes.append(numbers(view)[2:])
    view.close()
    assert sizes[:2] == [[1000, 600, 281, 271], [10_000, 1060, 681, 664]]
    assert sizes[2][0] == 100_000
    assert round(sizes[2][2], -3) == 27_000
    assert np.divide(sizes[2], sizes[0]) == pytest.approx(100, rel=0.05)


def test_the_normal_approximation_asks_for_too_few_at_every_setting():
    for epsilon in figures._EPSILONS:
        _, _, exact, normal = np.array(figures._sizes(epsilon))
        assert (normal < exact).all()
        assert (normal > 0.7 * exact).all()


def test_the_exact_guarantee_holds_at_101_and_fails_at_105():
    holds = [binomial.worst_miss(m, Fraction(1, 10)) <= 0.05 for m in (101, 105)]
    assert holds == [True, False]
    assert bounds.required_test_size(0.1, 0.05, "exact") == 106


def test_the_two_intervals_that_the_text_quotes():
    assert np.round(bounds.error_interval(8, 100), 2).tolist() == [0.04, 0.15]
    assert 0.165 < bounds.error_interval(0, 20)[1] < 0.17


@pytest.mark.parametrize("method", figures._METHODS)
@pytest.mark.parametrize("m", [10, 50, 1000])
def test_the_coverage_curve_is_the_binomial_sum(m, method):
    R = figures._TRUE_ERRORS[:, np.newaxis]
    for delta in (0.01, 0.2):
        low, high = figures._intervals(m, delta, method)
        expected = (stats.binom.pmf(np.arange(m + 1), m, R) * (low <= R) * (high >= R)).sum(axis=1)
        assert figures._coverage(R[:, 0], low, high) == pytest.approx(expected)
        assert (expected.min() >= 1 - delta) == (method != "normal")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_normal_interval_fails_a_good_classifier_and_chebyshev_is_wide(seed):
    view = explorers.interval_coverage(seed=seed)
    exact_width = numbers(view)[3]
    view.preset("Safe and wide")
    assert numbers(view)[3] > 2 * exact_width
    view.preset("A good classifier, normal")
    assert "63.5% do, which falls short" in view.summary
    assert stats.binom.pmf(0, 50, 0.02) > 1 / 3
    assert np.mean(curve(view, "miss") == 0) > 0.9
    view.preset("The same, exact")
    assert "keeps the promised 95%" in view.summary
    view.close()
