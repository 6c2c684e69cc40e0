"""Handling someone else's model and data without changing either."""

import copy
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion import _inputs
from companion._inputs import checks
from companion._inputs.checks import Ints


def check(model: Any) -> None:
    """Refuse what cannot be trained."""
    if isinstance(model, type):
        raise ValueError(f"model is a class. Add brackets to make a model: {model.__name__}().")
    for method in ("fit", "predict"):
        if not callable(getattr(model, method, None)):
            raise ValueError(
                f"model needs the methods fit(X, y) and predict(X), but this "
                f"{type(model).__name__} has no {method}. The model comes first, then X and y."
            )


def table(X: Any) -> Any:
    """Anything whose rows can be picked. Missing values are left to the model to fill or refuse."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if isinstance(X, list | tuple) and isinstance(X[0], str | dict):
        return np.array(X, dtype=object)
    return X if hasattr(X, "columns") and hasattr(X, "iloc") else checks.array(X, "X")


def rows(X: Any, positions: Ints) -> Any:
    """A copy of some rows of a `table`, by position."""
    return X.iloc[positions] if hasattr(X, "iloc") else X[positions]


def targets(y: Any) -> NDArray[Any]:
    """One number or label a row. Numbers get a numeric type, which scikit-learn insists on."""
    values = _inputs.labels.read(y, "y")
    if values.dtype.kind == "T":
        return values.astype(object)
    if values.dtype == object and not any(
        isinstance(v, str) for v in _inputs.labels.classes(values)
    ):
        return np.array(values.tolist())
    return values


def fitted_copy(model: Any, X: Any, y: NDArray[Any]) -> Any:
    """Train a copy. Its `fit` may return the predictor, or nothing."""
    # scikit-learn's own copy also forgets an earlier fit, which may have seen the held-out rows.
    fresh = getattr(type(model), "__sklearn_clone__", copy.deepcopy)(model)
    returned = fresh.fit(X, y)
    return returned if hasattr(returned, "predict") else fresh


@contextmanager
def naming_bad_rows(X: Any, positions: Ints | None = None) -> Iterator[None]:
    """If a model refuses a missing or infinite value, name its row in X, not in the fold.

    Where X is itself a part of the caller's table, `positions` says which.
    """
    try:
        yield
    except ValueError as error:
        if hasattr(X, "tocsr") or not re.search("NaN|missing|infinit", str(error)):
            raise
        cells = np.asarray(X, dtype=object).reshape(len(X), -1)
        for position, row in zip(
            range(len(X)) if positions is None else positions, cells, strict=True
        ):
            for value in row:
                missing = not isinstance(value, str) and _inputs.labels._is_missing(value)
                if missing or value in (np.inf, -np.inf):
                    raise ValueError(
                        f"X is {'missing' if missing else 'infinite'} in {checks.row(position)}, "
                        "and the model cannot handle that. Correct it or leave that row out."
                    ) from error
        raise
