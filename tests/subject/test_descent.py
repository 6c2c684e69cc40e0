import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize

from companion.descent import gradient_descent

RNG = np.random.default_rng(0)
X = np.column_stack([np.ones(15), RNG.uniform(-1, 1, (15, 2))])
Y = X @ [0.3, 1, -0.5] + 0.4 * RNG.normal(size=15)
LIMIT = 1 / np.linalg.eigvalsh(X.T @ X / 15).max()


def loss(w, p):
    return np.mean(np.abs(Y - X @ w) ** p)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3])
def test_a_step_follows_the_numerical_gradient(p):
    start = np.array([0.1, 0.2, 0.3])
    run = gradient_descent(X, Y, step_size=0.01, steps=1, p=p, start=start)
    assert run.w == pytest.approx(start - 0.01 * approx_fprime(start, loss, 1e-8, p))
    assert run.losses == pytest.approx([loss(w, p) for w in run.path])
    assert run.status == "descending"


@pytest.mark.parametrize("p", [1.5, 2, 3, 4])
def test_it_ends_at_scipys_minimum(p):
    run = gradient_descent(X, Y, step_size=0.1, steps=1500, p=p)
    assert run.status == "converged"
    assert run.w == pytest.approx(minimize(loss, np.zeros(3), args=(p,), tol=1e-9).x, abs=1e-4)


def test_divergence_begins_at_the_curvatures_limit():
    assert gradient_descent(X, Y, step_size=0.99 * LIMIT, steps=1000).status == "converged"
    assert gradient_descent(X, Y, step_size=1.01 * LIMIT, steps=100).diverged


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("p", "step_size"), [(2, 5), (4, 5), (2, 1e300), (50, 1)])
def test_an_explosion_stops_early_and_gives_no_weights(p, step_size):
    run = gradient_descent(X, Y, step_size=step_size, steps=1000, p=p)
    assert len(run.path) == len(run.losses) < 20
    assert repr(run).startswith("diverged after")
    with pytest.raises(ValueError, match="Lower step_size"):
        _ = run.w


def test_the_absolute_loss_bounces_and_never_diverges():
    assert gradient_descent(X, Y, step_size=50, p=1).status == "bouncing"


def test_hours_of_steps_are_refused_with_a_number_that_is_allowed():
    rows = np.ones(1_000_000)
    with pytest.raises(ValueError, match="Take at most 10,000 steps"):
        gradient_descent(rows, rows, step_size=0.1, steps=1_000_000)
    assert gradient_descent(rows, rows, step_size=1e4, steps=10_000).diverged  # after one step


def test_a_flat_valley_is_not_the_minimum():
    years = np.arange(2010, 2021)
    run = gradient_descent(np.c_[np.ones(11), years], years - 2000, step_size=1e-7, steps=500)
    assert run.status == "descending"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step_size": 0}, "above 0"),
        ({"p": 0.5}, "at least 1"),
        ({"steps": 10**9}, "steps must be from 0"),
        ({"start": [1]}, "1 weights, but X has 3"),
        ({"p": 1e6}, "overflows"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        gradient_descent(X, Y, **{"step_size": 0.1} | options)
