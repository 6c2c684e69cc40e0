"""Least squares with no rounding, to test the fits against."""

from fractions import Fraction

import numpy as np


def exact_fit(x, y, degree, x_new):
    """Solve the normal equations in fractions, where nothing is rounded."""
    x, y, x_new = (np.array([Fraction(v) for v in values]) for values in (x, y, x_new))
    powers = np.array([x**k for k in range(degree + 1)])
    system = np.column_stack([powers @ powers.T, powers @ y])
    for k in range(degree + 1):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return sum(w * x_new**k for k, w in enumerate(system[:, -1])).astype(float)
