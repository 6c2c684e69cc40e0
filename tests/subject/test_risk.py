from itertools import product

import numpy as np
import pytest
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
    assert np.mean((y - w[:, None] * x) ** 2) == pytest.approx(1 - 1 / n)
    assert task.true_risk(w).mean() == pytest.approx(1 + 1 / n)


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
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
