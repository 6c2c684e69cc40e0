"""Input is checked once, at the boundary, so that the mathematics can read like its formula."""

from collections.abc import Collection
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Seed = int | np.random.Generator

MAX_ROWS = 1_000_000
MAX_DEGREE = 30


def row(position: int) -> str:
    """Name a row for people, who count from 1, and for Python, which counts from 0."""
    return f"row {position + 1} (position {position})"


def few_enough(rows: int, name: str) -> None:
    """Refuse more rows than the course's limit."""
    if rows > MAX_ROWS:
        raise ValueError(
            f"{name} has {rows:,} rows, and the limit is {MAX_ROWS:,}. Use a random sample of them."
        )


def array(values: Any, name: str) -> NDArray[Any]:
    """Read values of any type by position, whatever pandas index they carry."""
    if _has_rows(values):
        few_enough(len(values), name)
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        first = np.argwhere(np.atleast_1d(values.mask))[0][0]
        raise ValueError(f"{name} is masked in {row(first)}. Fill it in or leave that row out.")
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give a full table.") from None


def numbers(values: ArrayLike, name: str, *, finite: bool = True) -> Floats:
    """Read real numbers of any shape as float64. A missing value is always refused."""
    given = array(values, name)
    if given.dtype.kind in "cmM":
        raise ValueError(f"{name} holds {given.dtype} values. Convert them to real numbers.")
    try:
        result = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        for index, value in np.ndenumerate(given.astype(object)):
            try:
                float(value)
            except (TypeError, ValueError, OverflowError):
                place = f" in {row(index[0])}" if index else ""
                raise ValueError(f"{name} must hold numbers, but has {value!r}{place}.") from None
        raise ValueError(f"{name} must hold one number in each place.") from None
    bad = ~np.isfinite(result) if finite else np.isnan(result)
    if bad.any():
        what = "missing (NaN)" if np.isnan(result[bad][0]) else "infinite"
        if result.ndim == 0:
            raise ValueError(f"{name} is {what}. Give a finite number.")
        raise ValueError(
            f"{name} is {what} in {row(np.argwhere(bad)[0][0])}. Correct it or leave that row out."
        )
    return result


def column(values: NDArray[Any], name: str) -> NDArray[Any]:
    """Flatten a column vector, which would otherwise broadcast against a flat one."""
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"{name} needs one value a row, but has shape {values.shape}.")
    if values.size == 0:
        raise ValueError(f"{name} is empty. Give at least one row.")
    return values


def vector(values: ArrayLike, name: str, *, finite: bool = True) -> Floats:
    """Read one number a row."""
    return column(numbers(values, name, finite=finite), name)


def paired(**columns: Any) -> None:
    """Make sure that the arguments, as the caller gave them, describe the same rows."""
    lengths = {name: len(values) for name, values in columns.items() if _has_rows(values)}
    if len(set(lengths.values())) > 1:
        found = " and ".join(f"{name} has {rows:,} rows" for name, rows in lengths.items())
        raise ValueError(f"{found}. They must have one row for each example.")
    indexes = [(name, values.index) for name, values in columns.items() if hasattr(values, "iloc")]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise ValueError(
                f"The pandas indexes of {indexes[0][0]} and {name} disagree, so it is unclear "
                "which rows belong together. Align them with .loc, or pass .to_numpy() to pair "
                "them by position."
            )


def count_rows(X: Any, y: Any = None, groups: Any = None) -> int:
    """Count the examples of a data set that is to be split."""
    if hasattr(X, "tocsr"):  # a sparse matrix, which has no len
        X = range(X.shape[0])
    if isinstance(X, str | dict | set | frozenset) or not _has_rows(X):
        raise ValueError(f"X must have one row for each example, but got a {type(X).__name__}.")
    few_enough(len(X), "X")
    paired(X=X, y=y, groups=groups)
    if len(X) < 2:
        raise ValueError(f"A split needs at least 2 rows, but got {len(X)}.")
    return len(X)


def _has_rows(values: Any) -> bool:
    return hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0


def number(value: Any, name: str, *, finite: bool = True) -> float:
    """Read a single number."""
    result = numbers(value, name, finite=finite)
    if result.ndim:
        raise ValueError(f"{name} must be a single number, but has shape {result.shape}.")
    return float(result)


def positive(values: ArrayLike, name: str) -> Floats:
    """Read numbers above 0."""
    result = numbers(values, name)
    if (result <= 0).any():
        raise ValueError(f"{name} must be above 0, but got {result.min():g}.")
    return result


def non_negative(values: ArrayLike, name: str) -> Floats:
    """Read numbers of at least 0."""
    result = numbers(values, name)
    if (result < 0).any():
        raise ValueError(f"{name} must be at least 0, but got {result.min():g}.")
    return result


def share(value: Any, name: str, *, ends: bool = False) -> float:
    """Read a number between 0 and 1; with `ends`, 0 and 1 count too."""
    result = number(value, name)
    if not (0 <= result <= 1 if ends else 0 < result < 1):
        between = "from 0 to 1" if ends else "strictly between 0 and 1"
        raise ValueError(f"{name} must lie {between} (write 5% as 0.05), but got {result:g}.")
    return result


def count(value: Any, name: str, *, low: int = 0, high: int | None = None) -> int:
    """Read a whole number from `low` to `high`."""
    whole = isinstance(value, Integral) or (
        isinstance(value, float | np.floating) and float(value).is_integer()
    )
    if not whole or isinstance(value, bool):
        raise ValueError(f"{name} must be a whole number, but got {value!r}.")
    result = int(value)
    if result < low or (high is not None and result > high):
        limits = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {limits}, but got {result:,}.")
    return result


def one_of(value: Any, name: str, options: Collection[Any]) -> Any:
    """Read one of a few options."""
    for option in options:
        if np.ndim(value) == 0 and value == option:
            return option
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, but got {value!r}.")


def switch(value: Any, name: str) -> bool:
    """Read True or False."""
    return bool(one_of(value, name, (True, False)))


def generator(seed: Seed) -> np.random.Generator:
    """Turn a seed into a source of randomness; a Generator is used as it is."""
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(count(seed, "seed"))
