"""What notebook 02 says about its figures and cells."""

import re

import numpy as np
import pytest
from scipy import stats

from companion import estimators, explorers
from tests.content.notebooks.summaries import at, reader


@pytest.fixture(scope="module", params=range(3))
def seed(request):
    return request.param


def opened(name):
    @pytest.fixture(scope="module")
    def fixture(seed):
        return reader(explorers.CATALOG[name], seed)

    return fixture


histogram, board = opened("sampling_distribution"), opened("dartboard")
growing, descent = opened("consistency"), opened("sgd_gradient")


def decimals(summary):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", summary.replace("−", "-"))]


def midpoint(z):
    return (z.min() + z.max()) / 2


@pytest.mark.parametrize("name", estimators.NAMES)
def test_the_table_of_biases_is_what_the_explorer_shows(histogram, name):
    bias, exact_bias, variance, exact_variance = decimals(histogram(estimator=name, mu=3))
    assert exact_bias == dict(zip(estimators.NAMES, [1 - 3, 0, 0, 1 / 5, 3 / 4], strict=True))[name]
    assert bias == pytest.approx(exact_bias, abs=4 * (exact_variance / 5000) ** 0.5 + 1e-3)
    assert variance == pytest.approx(exact_variance, rel=0.08)
    gap = histogram.line("average")[0] - histogram.line("true μ")[0]
    assert gap == pytest.approx(bias, abs=1e-3)


def test_the_first_of_50_has_more_variance_and_no_more_bias(histogram):
    assert decimals(histogram("The mean of 50"))[1::2] == [0, 0.08]
    assert decimals(histogram("The first of 50"))[1::2] == [0, 4]


@pytest.mark.parametrize("name", ["sample mean", "first observation"])
def test_each_step_drops_the_latest_samples_estimate_and_keeps_the_others(histogram, name):
    pile = np.empty((2, 0))
    for samples in range(1, 11):
        said = decimals(histogram(samples=samples, estimator=name))[0]
        z, now = histogram.line("sample")[0], histogram.line("estimates")
        assert len(z) == 5
        assert now[0, -1] == pytest.approx(z.mean() if name == "sample mean" else z[0])
        assert said == pytest.approx(now[0, -1], abs=0.005)
        np.testing.assert_equal(now[:, :-1], pile)
        pile = now


def test_four_times_the_data_halves_the_standard_error_and_neither_rival_beats_the_mean(seed):
    def width(estimator, n):
        return estimators.simulate(estimator, n=n, sigma=2, repeats=1000, seed=seed).std()

    for n, stated in {4: 1, 16: 0.5, 64: 0.25}.items():
        assert width("sample mean", n) == pytest.approx(stated, rel=0.07)
        assert width("sample mean", n) < min(width(midpoint, n), width(np.median, n))


def test_the_worked_cases():
    assert estimators.measure([1, 3, 3, 5], truth=2) == (1, 2)
    assert estimators.measure([-2, 2], truth=0).mse == 4
    assert estimators.measure([0, 2], truth=0) == (1, 1)
    bus = estimators.exact("sample mean", n=5, mu=2, sigma=2)
    assert estimators.shrunk(0.8, truth=2, variance=bus.variance).mse < bus.mse == 0.8
    rates = np.array([[6.0], [-3], [9]])
    singles = estimators.stochastic_gradient(rates, np.arange(3)[:, None])
    assert (singles.ravel().tolist(), singles.mean()) == ([18, -9, 27], rates.sum())


def test_the_midpoint_is_unbiased_and_gains_less_from_new_data(seed):
    summary = reader(explorers.sampling_distribution, seed, own=midpoint)
    few, many = decimals(summary(n=20)), decimals(summary(n=50))
    assert abs(few[4]) < 0.07
    assert few[2] / many[2] > 2.2
    assert 1 < few[5] / many[5] < 1.5


@pytest.mark.parametrize(
    "own", [np.max, lambda z: 7, lambda z: 1e9 * z[0], lambda z: 1 / z[0], lambda z: z[0] > 5]
)
@pytest.mark.filterwarnings("error")
def test_an_odd_estimator_is_drawn(own):
    view = explorers.sampling_distribution(own=own)
    assert "Yours on 2,000 samples" in view.summary
    assert "Yours is" in at(view, "Draw 1")
    view.close()


def test_a_function_that_fails_at_small_n_is_explained_and_recovers():
    view = explorers.sampling_distribution(own=lambda z: z[4])
    view.controls["n"].value = 3
    assert "raised IndexError on a sample of n = 3" in view.summary
    assert "Yours" in at(view, n=6)
    view.close()


def test_a_function_in_the_wrong_place_is_explained():
    with pytest.raises(ValueError, match="own="):
        explorers.sampling_distribution(estimator=np.median)
    view = explorers.sampling_distribution(own=2.5)
    view.close()
    assert "must be a function" in view.summary


def test_halving_wins_near_0_and_loses_far_away(board):
    near = board("Halve, μ near")
    assert near.startswith("Bias² 0.250 + variance 0.250 = MSE 0.500. That is better")
    assert decimals(near)[3] == 1
    assert "worse" in board("Halve, μ far")


@pytest.mark.parametrize("preset", explorers.dartboard.presets)
def test_the_darts_have_the_stated_error(board, preset):
    mse = decimals(board(preset))[2]
    assert np.mean(np.sum(board.line("estimate") ** 2, axis=0)) == pytest.approx(mse, rel=0.3)


def test_more_data_does_not_cure_the_bias_but_moves_the_best_factor_towards_1(board):
    biases, best = set(), []
    for n in (1, 3, 10):
        biases.add(decimals(board("Mostly bias", n=n))[0])
        c, mse = board.line("MSE", 1)
        best.append(c[mse.argmin()])
    assert len(biases) == 1
    assert best[0] < best[1] < best[2] < 1


def chances(view, preset=None, **controls):
    found = re.findall(r"([\d.]+)% for “(.*?)”", view(preset, **controls))
    return {name: float(chance) for chance, name in found}


@pytest.mark.parametrize("preset", ["Plenty of data", "A strict ε"])
def test_three_of_the_five_stop_missing(growing, preset):
    growing(preset)
    stopped = {name for name in estimators.NAMES if growing.line(name, 1)[1, -1] < 5e-4}
    assert stopped == {"sample mean", "mean + 1/n", "sum / (n - 1)"}
    for name in stopped:
        assert abs(np.interp(10_000, *growing.line(name))) < 0.05


def test_the_constant_passes_every_tolerance_only_at_mu_1(growing):
    assert chances(growing, "μ = 1.2")["constant 1"] == 0
    assert chances(growing, "μ = 1.2", epsilon=0.15)["constant 1"] == 100
    assert chances(growing, "μ = 1", epsilon=0.05)["constant 1"] == 0


def test_ten_times_the_precision_takes_a_hundred_times_the_data(growing):
    expected = round(200 * stats.norm.sf(0.5 * 10**0.5), 1)
    assert round(expected) == 11
    assert chances(growing, epsilon=0.5, n=10)["sample mean"] == expected
    assert chances(growing, epsilon=0.05, n=1000)["sample mean"] == expected


@pytest.mark.parametrize(("batch", "intercept", "slope"), [(1, -1.5, 2), (7, 2, -1), (19, 0.3, 1)])
def test_the_batches_average_to_the_true_gradient(descent, batch, intercept, slope):
    numbers = decimals(descent(batch=batch, intercept=intercept, slope=slope))
    features = np.column_stack([np.ones(20), np.linspace(-1.2, 1.6, 20)])
    gradient = 2 * features.T @ features @ [intercept, slope - 1]  # the minimum is at (0, 1)
    assert numbers[:4] == pytest.approx([*gradient, *gradient], abs=0.051)
    assert descent.line("length of the bias", 1)[1] == pytest.approx(0, abs=1e-9)
    assert np.all(np.diff(descent.line("√variance", 1)[1]) < 0)


def test_the_stated_error_is_that_of_the_arrows(descent):
    error = decimals(descent())[4]
    tips = descent.line("one batch")[:, 1::7]
    assert np.sqrt(tips.var(axis=1).sum()) / 0.015 == pytest.approx(error, abs=0.051)
    assert decimals(descent("All the data"))[4] == 0


def test_single_steps_can_point_uphill_and_do_not_vanish_at_the_minimum(descent):
    assert re.search(r"uphill: [1-9]", descent(intercept=-0.5, slope=1.2))
    *gradients, error = decimals(descent("At the minimum"))
    assert gradients == [0, 0, 0, 0]
    assert error > 30
