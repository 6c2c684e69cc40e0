"""Bounds on the probability that a random variable lands far from its mean."""

import numpy as np
from numpy.typing import ArrayLike

from companion._checks import Floats, non_negative, positive

__all__ = ["chebyshev", "markov"]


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
