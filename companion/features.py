"""Monomial features, which turn a polynomial in p inputs into a linear model."""

from __future__ import annotations

import math
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from companion._display import formulas
from companion._inputs import checks
from companion._inputs.checks import Floats

__all__ = ["monomial_names", "monomials"]

_MAX_FEATURES = 100_000
_MAX_ENTRIES = checks.MAX_ROWS * (checks.MAX_DEGREE + 1)


def monomials(X: ArrayLike, degree: int) -> Floats:
    """All products of at most `degree` inputs, for each example.

    Parameters
    ----------
    X : shape (n, p), or (n,) for one input. Scale inputs to about [-1, 1] first: powers of
        large numbers are too alike for a solver to tell apart.
    degree : from 0 to 30.

    Returns
    -------
    An array with n rows and comb(p + degree, degree) columns, as `monomial_names` lists them.

    Examples
    --------
    >>> monomials([[2, 3]], 2)
    array([[1., 2., 3., 4., 6., 9.]])
    """
    X = checks.numbers(X, "X")
    X = X[:, np.newaxis] if X.ndim == 1 else X
    if X.ndim != 2 or not X.size:
        raise ValueError(f"X needs a row for each example and a column for each input: {X.shape}.")
    factors = _factors(X.shape[1], degree)
    if len(X) * len(factors) > _MAX_ENTRIES:
        raise ValueError(
            f"{len(X):,} rows of {len(factors):,} features pass the limit of {_MAX_ENTRIES:,} "
            "numbers. Lower the degree, or use fewer rows or inputs."
        )
    result = np.empty((len(X), len(factors)), order="F")  # filled column by column
    with np.errstate(over="ignore", invalid="ignore"):
        for place, inputs in enumerate(factors):
            result[:, place] = X[:, inputs].prod(axis=1)
    if not np.isfinite(result).all():
        raise ValueError(f"Powers of X overflow at degree {degree}. Scale X to about [-1, 1].")
    return result


def monomial_names(p: int, degree: int) -> list[str]:
    """Name the columns that `monomials` makes of p inputs.

    Examples
    --------
    >>> monomial_names(2, 2)
    ['1', 'x₁', 'x₂', 'x₁²', 'x₁x₂', 'x₂²']
    """
    return [formulas.monomial(factors, p) for factors in _factors(p, degree)]


def _factors(p: int, degree: int) -> list[tuple[int, ...]]:
    """For each monomial, the inputs that it multiplies: x₁²x₃ is (0, 0, 2)."""
    p = checks.count(p, "p", low=1, high=_MAX_FEATURES)
    degree = checks.count(degree, "degree", high=checks.MAX_DEGREE)
    if (count := math.comb(p + degree, degree)) > _MAX_FEATURES:
        raise ValueError(
            f"{p:,} inputs have {count:,} monomials up to degree {degree}, and the limit is "
            f"{_MAX_FEATURES:,}. Lower the degree, or use fewer inputs."
        )
    return [c for k in range(degree + 1) for c in combinations_with_replacement(range(p), k)]
