"""Fit degrees 0 to 15 to 1,000 simulated data sets, each with random inputs of its own."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from companion import polynomial, risk
from companion._inputs.checks import Floats

SETS, MAX_DEGREE = 1000, 15


def ours(x: Floats, y: Floats) -> Floats:
    """The training error of every fit, from one factorisation of each data set."""
    return polynomial.fit_degrees(x, y, MAX_DEGREE).training_error


def peer(x: Floats, y: Floats) -> Floats:
    """The same from np.polyfit, which reports its sum of squares at no extra cost."""
    errors = np.empty((MAX_DEGREE + 1, SETS))
    for degree, i in np.ndindex(errors.shape):
        errors[degree, i] = np.polyfit(x[i], y[i], degree, full=True)[1][0] / y[i].size
    return errors


def cases() -> Iterator[tuple[str, float, Callable[[], Floats], Callable[[], Floats]]]:
    for n in (30, 100):
        x, y = risk.Task().sample(n, sets=SETS)
        name = f"1,000 simulated data sets, degrees 0 to 15, n = {n}"
        yield name, 20, partial(ours, x, y), partial(peer, x, y)
