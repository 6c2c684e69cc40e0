"""A change of unit that rounds nothing, so that a formula can stand as it is written."""

import numpy as np

from companion._inputs.checks import Floats


def in_units_near_a(moment: Floats, a: Floats, *, power: int) -> tuple[Floats, Floats]:
    """Rescale by a power of 2 until 1 <= a < 2. Then moment / a**power cannot be 0/0 or x/inf."""
    exponent = np.frexp(a)[1] - 1
    with np.errstate(over="ignore"):
        return np.ldexp(moment, -power * exponent), np.ldexp(a, -exponent)
