"""How far a random variable can land from its mean, and so a test error from the true error."""

from __future__ import annotations

import math
import warnings
from fractions import Fraction
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from companion._inputs.checks import Floats, count, non_negative, one_of, positive, share

__all__ = ["chebyshev", "error_interval", "markov", "required_test_size"]

_METHODS = ("chebyshev", "hoeffding", "normal", "exact")
_LARGEST_M = 10**12
_SMALLEST_DELTA = 1e-12


def markov(mean: ArrayLike, a: ArrayLike) -> Floats:
    """Bound P[Z >= a] for any Z that has this mean and is never negative.

    >>> print(markov(1000, 2000))
    0.5
    """
    mean, a = non_negative(mean, "the mean of a Z that is never negative"), positive(a, "a")
    return np.minimum(mean, a) / a  # mean / a, or 1 where that would say nothing


def chebyshev(variance: ArrayLike, a: ArrayLike) -> Floats:
    """Bound P[|Z - E Z| >= a] for any Z with this variance.

    This is Markov's inequality for (Z - E Z)² at a²: variance / a² = (σ / a)².

    >>> print(f"{chebyshev(1 / 5, 0.9):.3f}")
    0.247
    """
    sigma = np.sqrt(non_negative(variance, "variance"))
    return markov(sigma, a) ** 2


def required_test_size(epsilon: float, delta: float, method: str = "chebyshev") -> int:
    """Count the test examples that make P[|test error - true error| >= ε] at most δ.

    The loss is the 0/1 loss, the examples are iid, and the classifier was chosen without them.
    The answer allows for any true error; the hardest is about 1/2.

    Parameters
    ----------
    epsilon : float
        The tolerance ε, between 0 and 1. An answer above 10¹² examples is refused.
    delta : float
        The accepted probability δ of missing by ε or more, from 10⁻¹² up to 1.
    method : {"chebyshev", "hoeffding", "normal", "exact"}
        "normal" is an approximation that guarantees nothing. "exact" uses the binomial
        distribution: it is the smallest m from which on the guarantee holds at every size.

    Returns
    -------
    int
        The test size m.

    Examples
    --------
    >>> required_test_size(0.05, 0.1)
    1000
    >>> [required_test_size(0.05, 0.1, method) for method in ("hoeffding", "normal", "exact")]
    [600, 271, 281]
    """
    method = one_of(method, "method", _METHODS)
    tolerance, chance = _as_meant(epsilon, "epsilon"), _delta(delta)
    m = math.ceil(_sigmas_squared(chance, method) / (4 * tolerance**2))  # σ² is at most 1/(4m)
    if method == "exact":
        m = max(m, math.floor(1 / (2 * tolerance)))  # with fewer, no test error need be within ε
    if method == "exact" and m <= _LARGEST_M:
        from companion._numerics import binomial

        m = binomial.sufficient_size(tolerance, chance)
    if m > _LARGEST_M:
        raise ValueError(
            f"epsilon = {float(tolerance):g} and delta = {float(chance):g} need more than "
            f"{_LARGEST_M:,} test examples, which is the limit. Allow a larger epsilon."
        )
    return m


def error_interval(
    errors: int, m: int, delta: float = 0.05, method: str = "exact"
) -> tuple[float, float]:
    """Give an interval that contains the true error for at least 1 - δ of all test sets.

    Parameters
    ----------
    errors : int
        How many test examples the classifier got wrong: a count, not a rate.
    m : int
        How many test examples there are. They are iid, and the classifier was chosen without them.
    delta : float
        The accepted probability δ that the interval misses, from 10⁻¹² up to 1.
    method : {"exact", "chebyshev", "hoeffding", "normal"}
        "exact" is the Clopper-Pearson interval. "normal" is the usual approximation, with the
        variance estimated from the test error. It can miss far more often than δ, and warns when
        there are fewer than 10 errors or fewer than 10 right answers.

    Returns
    -------
    low, high : float
        The ends of the interval, within 0 and 1.

    Examples
    --------
    >>> low, high = error_interval(0, 20)
    >>> print(f"{low:.3f} to {high:.3f}")
    0.000 to 0.168
    """
    method = one_of(method, "method", _METHODS)
    m = count(m, "m, the number of test examples,", low=1, high=_LARGEST_M)
    errors = count(errors, "errors, the number of wrong answers among the m,", high=m)
    low, high = _intervals(np.array(errors), m, _delta(delta), method)
    if method == "normal" and min(errors, m - errors) < 10:
        warnings.warn(
            f"With {errors:,} of {m:,} answers wrong, the normal approximation cannot be trusted. "
            'Use method="exact".',
            stacklevel=2,
        )
    return float(low), float(high)


def _intervals(
    errors: ArrayLike, m: int, delta: float | Fraction, method: str
) -> tuple[Floats, Floats]:
    """The interval for each of many counts of errors."""
    if method == "exact":
        from companion._numerics import binomial

        return binomial.clopper_pearson(errors, m, float(delta))
    rate = np.divide(errors, m)
    variance = rate * (1 - rate) if method == "normal" else 1 / 4
    radius = np.sqrt(float(_sigmas_squared(Fraction(delta), method)) * variance / m)
    return np.maximum(rate - radius, 0), np.minimum(rate + radius, 1)


def _sigmas_squared(delta: Fraction, method: str) -> Fraction:
    """The k² for which the method puts probability δ beyond k standard deviations."""
    if method == "chebyshev":
        return 1 / delta
    if method == "hoeffding":
        return Fraction(2 * math.log(2 / delta))
    return Fraction(NormalDist().inv_cdf(float(delta) / 2) ** 2)


def _delta(value: float) -> Fraction:
    delta = _as_meant(value, "delta")
    if float(delta) < _SMALLEST_DELTA:
        raise ValueError(f"delta must be at least {_SMALLEST_DELTA:g}, but got {float(delta):g}.")
    return delta


def _as_meant(value: float, name: str) -> Fraction:
    """Read 1 - 0.9 as 1/10, so that a rounding error cannot turn 1,000 examples into 1,001."""
    number = share(value, name)
    typed = Fraction(str(value if isinstance(value, np.floating) else number))
    simple = typed.limit_denominator(10**7)
    return simple if 0 < simple < 1 and abs(simple - typed) < 1e-15 else typed
