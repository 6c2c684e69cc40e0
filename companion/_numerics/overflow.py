"""A square can be too large for a float. Say so, rather than return infinity."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def refusing_overflow(what: str) -> Iterator[None]:
    """Turn an overflow while `what` is computed into a ValueError."""
    try:
        with np.errstate(over="raise"):
            yield
    except (OverflowError, FloatingPointError):
        raise ValueError(
            f"{what} is too large to compute: a float ends near 1e308. Measure in larger units, "
            "so that the numbers are smaller."
        ) from None
