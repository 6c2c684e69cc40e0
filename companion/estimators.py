"""Estimators of a Gaussian's mean μ from a sample z of n observations, and how good they are."""

from __future__ import annotations

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from companion._inputs import checks
from companion._inputs.checks import Floats, Seed

__all__ = ["NAMES", "Quality", "exact", "measure", "miss_probability", "simulate"]

_MAX_DRAWS = 5_000_000  # 40 MB


class _Estimator(NamedTuple):
    rule: Callable[..., Any]  # of (z, n), where z has one sample in each row
    bias: Callable[..., Any]  # of (n, mu)
    variance: Callable[..., Any]  # of (n, sigma)
    least_n: int = 1


_ESTIMATORS = {
    "constant 1": _Estimator(
        rule=lambda z, n: np.ones(len(z)),
        bias=lambda n, mu: 1 - mu,
        variance=lambda n, sigma: 0,
    ),
    "sample mean": _Estimator(
        rule=lambda z, n: z.sum(axis=1) / n,
        bias=lambda n, mu: 0,
        variance=lambda n, sigma: sigma**2 / n,
    ),
    "first observation": _Estimator(
        rule=lambda z, n: z[:, 0].copy(),
        bias=lambda n, mu: 0,
        variance=lambda n, sigma: sigma**2,
    ),
    "mean + 1/n": _Estimator(
        rule=lambda z, n: z.sum(axis=1) / n + 1 / n,
        bias=lambda n, mu: 1 / n,
        variance=lambda n, sigma: sigma**2 / n,
    ),
    "sum / (n - 1)": _Estimator(
        rule=lambda z, n: z.sum(axis=1) / (n - 1),
        bias=lambda n, mu: mu / (n - 1),
        variance=lambda n, sigma: n * sigma**2 / (n - 1) ** 2,
        least_n=2,
    ),
}

NAMES = tuple(_ESTIMATORS)


class Quality(NamedTuple):
    """How far an estimator is off on average, and how much it scatters.

    >>> Quality(bias=-2, variance=1).mse
    5
    """

    bias: float
    variance: float

    @property
    def mse(self) -> float:
        """The mean squared error."""
        return self.bias**2 + self.variance


def simulate(
    estimator: str | Callable[[Floats], Any],
    *,
    n: int,
    mu: float = 0,
    sigma: float = 1,
    repeats: int = 5000,
    seed: Seed = 0,
) -> Floats:
    """Apply an estimator to many independent samples from a Gaussian.

    Parameters
    ----------
    estimator : str or function
        One of `NAMES`, or your own function from an array of n observations to one number.
    n : int
        The size of each sample. With the same seed, a larger n extends the same samples.
    mu, sigma : float
        The Gaussian's mean and standard deviation.
    repeats : int
        The number of samples. n × repeats may be 5 million at most.
    seed : int or Generator

    Returns
    -------
    ndarray of shape (repeats,)
        One estimate for each sample.

    Examples
    --------
    >>> estimates = simulate(np.median, n=25, mu=2, repeats=1000)
    >>> print(estimates.shape, f"{estimates.mean():.1f}")
    (1000,) 2.0
    """
    known = None if callable(estimator) else _look_up(estimator)
    n = checks.count(n, "n", low=known.least_n if known else 1)
    repeats = checks.count(repeats, "repeats", low=1, high=checks.MAX_ROWS)
    mu, sigma = checks.number(mu, "mu"), _above_zero(sigma, "sigma")
    if n * repeats > _MAX_DRAWS:
        raise ValueError(
            f"n × repeats is {n * repeats:,}, and the limit is {_MAX_DRAWS:,}. Lower one of them."
        )
    samples = checks.generator(seed).normal(mu, sigma, (n, repeats)).T
    return known.rule(samples, n) if known else _apply(estimator, samples)


def measure(estimates: ArrayLike, truth: float) -> Quality:
    """The bias and variance that many estimates of one known value show.

    Parameters
    ----------
    estimates : array of shape (repeats,)
    truth : float
        The value that they estimate.

    Returns
    -------
    Quality
        Its `mse` is exactly the mean of (estimates - truth)².

    Examples
    --------
    >>> measure([1, 3, 3, 5], truth=2)
    Quality(bias=1.0, variance=2.0)
    """
    values = checks.vector(estimates, "estimates")
    return Quality(float(values.mean()) - checks.number(truth, "truth"), float(values.var()))


def exact(estimator: str, *, n: int, mu: float = 0, sigma: float = 1) -> Quality:
    """The bias and variance of one of `NAMES`, from their formulas.

    Parameters
    ----------
    estimator, n, mu, sigma
        As in `simulate`, but a function of your own has no formula.

    Returns
    -------
    Quality

    Examples
    --------
    >>> exact("mean + 1/n", n=10, mu=2, sigma=3)
    Quality(bias=0.1, variance=0.9)
    """
    known = _look_up(estimator)
    n = checks.count(n, "n", low=known.least_n)
    bias = known.bias(n, checks.number(mu, "mu"))
    return Quality(float(bias), float(known.variance(n, _above_zero(sigma, "sigma"))))


def miss_probability(
    estimator: str, epsilon: float, *, n: ArrayLike, mu: float = 0, sigma: float = 1
) -> Floats:
    """P[|estimate - μ| > ε] for one of `NAMES`, exactly.

    Parameters
    ----------
    estimator, mu, sigma
        As in `exact`.
    epsilon : float
        The largest error that is not a miss.
    n : int or array of int
        One sample size, or several.

    Returns
    -------
    ndarray of the shape of n

    Examples
    --------
    >>> miss_probability("sample mean", 0.2, n=[1, 25, 100]).round(3)
    array([0.841, 0.317, 0.046])
    """
    known, epsilon = _look_up(estimator), _above_zero(epsilon, "epsilon")
    sizes = checks.numbers(n, "n")
    for size in sizes[(sizes < known.least_n) | (sizes % 1 > 0)]:
        checks.count(float(size), "n", low=known.least_n)
    bias = known.bias(sizes, checks.number(mu, "mu")) + np.zeros_like(sizes)
    spread = np.sqrt(known.variance(sizes, _above_zero(sigma, "sigma")))
    if not np.any(spread):
        return 1.0 * (np.abs(bias) > epsilon * (1 + 1e-12))  # 1.1 - 1 is 0.1, despite rounding
    # The other four are weighted sums of Gaussians, so they are Gaussian themselves.
    return _above((epsilon - bias) / spread) + _above((epsilon + bias) / spread)


def _above(u: Floats) -> Floats:
    """P[U > u] for a standard Gaussian U."""
    return np.vectorize(math.erfc, otypes=[float])(u / math.sqrt(2)) / 2


def _look_up(estimator: Any) -> _Estimator:
    if callable(estimator):
        raise ValueError("Your own function has no formula here. Use simulate, and then measure.")
    if not isinstance(estimator, str):
        raise ValueError(
            f"estimator must be a name or a function, but got a {type(estimator).__name__}. "
            "Pass a function without calling it: np.median, not np.median(z)."
        )
    return _ESTIMATORS[checks.one_of(estimator.replace("−", "-"), "estimator", NAMES)]


def _above_zero(value: float, name: str) -> float:
    return float(checks.positive(checks.number(value, name), name))


def _apply(function: Any, samples: Floats) -> Floats:
    """Call a reader's function on a copy of each sample, and explain whatever goes wrong."""
    copies, estimates = samples.copy(), np.empty(len(samples))
    where = f"on a sample of n = {samples.shape[1]}"
    with np.errstate(all="ignore"):  # a NaN gets one message below, not thousands of warnings
        for index, z in enumerate(copies):
            try:
                result = function(z)
            except Exception as error:
                raise ValueError(
                    f"Your estimator raised {type(error).__name__} {where}: {error}. It must take "
                    "one array of n observations and return one number."
                ) from error
            estimates[index] = result if isinstance(result, float) else _one_number(result)
    if not np.array_equal(copies, samples):
        raise ValueError(
            "Your estimator changes the sample that it is given, as z.sort() and z -= 1 do. "
            "Make a new array instead: np.sort(z), or z = z - 1."
        )
    if (bad := ~np.isfinite(estimates)).any():
        what = "NaN" if np.isnan(estimates[bad][0]) else "infinity"
        raise ValueError(
            f"Your estimator returned {what} {where}. Look for a division by 0, the mean of "
            "an empty slice, or the root or logarithm of a negative number."
        )
    return estimates


def _one_number(result: Any) -> float:
    if isinstance(result, np.ndarray | np.generic) and result.ndim == 0:
        result = result.item()
    if isinstance(result, Real):
        return float(result)
    if result is None or result is Ellipsis:
        raise ValueError("Your estimator returned nothing. End it with `return` and the estimate.")
    found = f"a {type(result).__name__}"
    if isinstance(result, np.ndarray):
        found = f"an array of shape {result.shape}"
    raise ValueError(
        f"Your estimator returned {found}. It must reduce the sample to one real number, "
        "as z.mean() and z[0] do."
    )
