"""Call an estimator that a reader wrote, and explain whatever goes wrong with it."""

from numbers import Real
from typing import Any

import numpy as np

from companion._inputs.checks import Floats


def estimates_by(function: Any, samples: Floats) -> Floats:
    """One estimate from each row of `samples`. The function is given a copy of the row."""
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
