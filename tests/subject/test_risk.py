from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.legendre import legvander
from scipy.integrate import quad

from companion import polynomial, risk


@pytest.mark.parametrize("curve", ["sine", "line", "parabola", "kink", "step"])
@pytest.mark.parametrize("degree", [0, 3, 30])
def test_the_true_risk_is_the_integral(curve, degree):
    task = risk.Task(curve, noise=0.2)
    model = polynomial.fit(*task.sample(200), degree)
    area, _ = quad(lambda x: (model.predict(x) - task.f(x)) ** 2, -1, 1, points=[0])
    assert task.true_risk(model) == pytest.approx(0.04 + area / 2, rel=1e-9)


def test_the_true_risk_is_the_error_on_a_large_sample():
    task = risk.Task()
    x, y = task.sample(200_000)
    assert task.true_risk(lambda x: x) == pytest.approx(np.mean((y - x) ** 2), rel=0.01)
    assert task.true_risk(lambda x: 0) == pytest.approx(0.59)
    assert task.true_risk(lambda x: task.f(x)[:, None]) == pytest.approx(0.09)


def test_a_batch_has_a_risk_for_each_degree_and_set():
    task = risk.Task()
    x, y = task.sample(20, sets=3)
    risks = task.true_risk(polynomial.fit_degrees(x, y, 5))
    assert risks.shape == (6, 3)
    assert risks[4, 2] == pytest.approx(task.true_risk(polynomial.fit(x[2], y[2], 4)))


@pytest.mark.parametrize("task", [risk.Task(), risk.FourPoints()])
@pytest.mark.parametrize("sets", [None, 3])
def test_a_larger_sample_keeps_the_smaller(task, sets):
    small, large = np.array(task.sample(9, sets=sets)), np.array(task.sample(20, sets=sets))
    assert (large[..., :9] == small).all()
    rng = np.random.default_rng(0)
    assert not np.array_equal(task.sample(20, seed=rng), task.sample(20, seed=rng))


@pytest.mark.parametrize("n", range(1, 7))
def test_four_points_by_enumeration(n):
    task = risk.FourPoints()
    x, y = np.array(list(product(product([-1, 1], repeat=2), repeat=n))).transpose(2, 0, 1)
    w = task.fit(x, y)
    means = np.mean((y - w[:, None] * x) ** 2), task.true_risk(w).mean()
    assert means == pytest.approx((1 - 1 / n, 1 + 1 / n))
    assert means == pytest.approx(task.expected_errors(n))


def test_the_four_points_are_equally_likely():
    _, counts = np.unique(risk.FourPoints().sample(20_000), axis=1, return_counts=True)
    assert counts / 20_000 == pytest.approx([0.25] * 4, abs=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: risk.Task("cosine"), "one of 'sine'"),
        (lambda: risk.Task(noise=-1), "at least 0"),
        (lambda: risk.Task().sample(0), "n must be from 1"),
        (lambda: risk.Task().sample(1000, sets=10**6), "sets must be from 1 to 1,000,"),
        (lambda: risk.Task().true_risk(3), "function of x"),
        (lambda: risk.Task().true_risk(lambda x: x[:3]), "one prediction for each"),
        (lambda: risk.FourPoints().fit([1, 2], [1, 1]), "only -1 and 1"),
        (lambda: risk.FourPoints().expected_errors(0.5), "whole number of at least 1"),
        (lambda: risk.Task().optimism(5, 5), "degree must be from 0 to 4"),
        (lambda: risk.Task().bias_and_variance([0, np.nan], 1), "x is missing"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def hat(x, degree, at):
    """The matrix that turns the targets at x into the predictions at other inputs."""
    return legvander(at, degree) @ np.linalg.pinv(legvander(x, degree))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 6), st.integers(0, 99), st.sampled_from(["sine", "kink", "step"]))
def test_bias_and_variance_are_what_the_hat_matrix_gives(degree, seed, curve):
    task = risk.Task(curve, noise=0.4)
    x, _ = task.sample(25, seed=seed)
    grid = (np.arange(4000) + 0.5) / 2000 - 1
    H = hat(x, degree, grid)
    expected = np.mean((H @ task.f(x) - task.f(grid)) ** 2), 0.16 * np.sum(H**2) / grid.size
    assert np.array(task.bias_and_variance(x, 6))[:, degree] == pytest.approx(expected, rel=1e-3)


def test_bias_variance_and_noise_add_up_to_the_simulated_risk():
    task, x = risk.Task(), np.linspace(-1, 1, 20)
    y = task.f(x) + 0.3 * np.random.default_rng(0).standard_normal((4000, 20))
    simulated = task.true_risk(polynomial.fit_degrees(x, y, 15)).mean(axis=1)
    parts = sum(task.bias_and_variance(x, 15)) + 0.09
    assert parts == pytest.approx(simulated, rel=0.05)


@pytest.mark.parametrize(("n", "degree"), [(13, 12), (20, 0), (20, 3), (60, 9)])
def test_the_optimism_is_what_the_hat_matrix_gives(n, degree):
    task, x = risk.Task(), np.linspace(-1, 1, n)
    H = hat(x, degree, x)
    bias_squared = np.mean((task.f(x) - H @ task.f(x)) ** 2)
    training = bias_squared + 0.09 * np.sum((np.eye(n) - H) ** 2) / n
    true = bias_squared + 0.09 + 0.09 * np.sum(H**2) / n
    assert np.array(risk.expected_errors(task, x, 12))[:, degree] == pytest.approx([training, true])
    assert task.optimism(n, degree) == pytest.approx(true - training)


def spiked_line(w, x):
    return w * x + w / (1 - w) ** 2 * (np.abs(x) < (1 - w) ** 4)


@pytest.mark.parametrize("w", [0, 0.25, 0.6, 0.9])
def test_a_spike_adds_w_squared_to_the_risk(w):
    edges = [-((1 - w) ** 4), (1 - w) ** 4]
    area, _ = quad(lambda x: (x - spiked_line(w, x)) ** 2, -1, 1, points=edges)
    assert risk.Lines(spiked=True).true_risk(w) == pytest.approx(0.25 + area / 2)
    assert risk.Lines(spiked=False).true_risk(w) == pytest.approx(0.25 + area / 2 - w**2)


@pytest.mark.parametrize("spiked", [False, True])
def test_the_training_error_of_lines_is_the_plain_mean_of_the_losses(spiked):
    lines, w = risk.Lines(spiked=spiked), np.arange(0, 1 if spiked else 2, 0.01)
    x, y = lines.task.sample(200)
    predictions = spiked_line(w[:, None], x) if spiked else np.outer(w, x)
    assert lines.training_error(w, x, y) == pytest.approx(np.mean((y - predictions) ** 2, axis=1))
    assert w[lines.true_risk(w).argmin()] == pytest.approx(lines.best)


@pytest.mark.parametrize("n", [10, 19])  # 19 leaves a single column to validate on
def test_batched_validation_errors_are_those_of_a_plain_loop(n):
    xs, ys = risk.Task().sample(20, sets=3)
    _, errors = risk.validation_errors(xs, ys, n, 4)
    for degree, i in np.ndindex(5, 3):
        predictions = np.polyval(np.polyfit(xs[i, :n], ys[i, :n], degree), xs[i, n:])
        assert errors[degree, i] == pytest.approx(np.mean((ys[i, n:] - predictions) ** 2))


def test_the_best_of_three_dice_by_enumeration():
    best = [max(throw) for throw in product(range(6), repeat=3)]
    assert risk.best_of(np.full(6, 1 / 6), 3) == pytest.approx(np.bincount(best) / 216)
