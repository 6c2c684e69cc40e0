"""Call a student's function so that nothing it does reaches the checker."""

import copy
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

PATIENCE = 10  # seconds for one small input
_MOST_VALUES = 100_000


class Stopped(BaseException):
    """The function ran too long. Not an Exception, so that `except Exception` lets it through."""


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None  # as nested lists of floats, where the result was made of numbers
    error: BaseException | None = None
    line: str = ""  # the function's own line that raised
    changed: int | None = None  # the position of an argument that the call changed


def run(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    """Call the function on a copy of the arguments."""
    given = copy.deepcopy(arguments)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"), _deadline():
            warnings.simplefilter("ignore")  # the message names a NaN better than a warning does
            outcome = Outcome(plain(function(*given)))
    except BaseException as error:  # exit() and the stop button too
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        lines = [at.line for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
        return Outcome(error=error, line=(lines and lines[-1]) or "")
    for position, (before, after) in enumerate(zip(arguments, given, strict=True)):
        if isinstance(before, np.ndarray | list) and not same(plain(before), plain(after), 0):
            outcome.changed = position
    return outcome


@contextmanager
def _deadline() -> Iterator[None]:
    end = time.monotonic() + PATIENCE

    def watch(*_: Any) -> Any:
        if time.monotonic() > end:
            raise Stopped
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)


def plain(value: Any) -> Any:
    """Forget the container: arrays, tuples, Series and generators all become lists."""
    if isinstance(value, Real | np.bool_):
        return float(value)
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        return value
    is_array = hasattr(value, "__array__")
    items = np.asarray(value) if is_array else list(islice(value, _MOST_VALUES + 1))
    if (np.size(items) if is_array else len(items)) > _MOST_VALUES:
        raise OverflowError(f"the result has over {_MOST_VALUES:,} values")
    if isinstance(items, np.ndarray):
        return items.astype(float).tolist() if items.dtype.kind in "biuf" else plain(items.tolist())
    return [plain(item) for item in items]


def same(expected: Any, given: Any, tolerance: float) -> bool:
    """Do two plain values have one shape and nearly the same numbers?"""
    if isinstance(expected, list):
        return (
            isinstance(given, list)
            and len(given) == len(expected)
            and all(same(a, b, tolerance) for a, b in zip(expected, given, strict=True))
        )
    if isinstance(expected, float) and isinstance(given, float):
        return bool(np.isclose(given, expected, tolerance, tolerance / 100, equal_nan=True))
    return type(given) is type(expected) and bool(given == expected)
