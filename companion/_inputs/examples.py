"""The caller's X, y and groups, read once, and handed to models a few rows at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion._display.messages import warn
from companion._inputs import checks, labels, models
from companion._inputs.checks import Ints

_in_a_fold = ContextVar("in_a_fold", default=False)


class Examples:
    """Rows that are picked by position. A model gets copies, so it cannot change them."""

    def __init__(self, X: Any, y: Any, groups: Any = None) -> None:
        self.X, self.y = _table(X), targets(y)
        self.groups = None if groups is None else labels.read(groups, "groups")
        self._positions = np.arange(len(self.y))  # in the caller's table, for messages

    @classmethod
    def read(cls, X: Any, y: Any, groups: Any = None, learners: Iterable[Any] = ()) -> "Examples":
        """Check the arguments against each other, and against the models that are to learn."""
        checks.count_rows(X, y, groups)
        examples = cls(X, y, groups)
        for model in learners:
            models.check(model)
            shape = examples.X.shape
            if len(shape) == 2 and shape[1] >= shape[0] and models.takes_pairs(model):
                raise ValueError(
                    "A precomputed kernel or distance has a column for each example, so a split "
                    "would have to cut its columns too, and this one cuts rows only. Pass the "
                    "features, and let the model compute the kernel: kernel='linear' or a function."
                )
        examples.warn_of_gaps(learners)
        return examples

    def rows(self, positions: Ints) -> Any:
        """A copy of some rows of X."""
        return rows(self.X, positions)

    def part(self, positions: Ints) -> "Examples":
        """A copy of some of the examples."""
        groups = None if self.groups is None else self.groups[positions]
        part = Examples(self.rows(positions), self.y[positions], groups)
        part._positions = positions
        return part

    def fitted_copy(self, model: Any, train: Ints) -> Any:
        """Train a copy of the model on these rows."""
        groups = None if self.groups is None else self.groups[train]
        with self.naming_gaps():
            return models.fitted_copy(model, self.rows(train), self.y[train], groups)

    def warn_of_gaps(self, learners: Iterable[Any]) -> None:
        """One NaN makes a mean NaN, and every comparison with it false, without any error."""
        found = (candidate for model in learners for candidate in models.candidates(model))
        unaware = [type(model).__name__ for model in found if not models.minds_gaps(model)]
        if unaware and not _in_a_fold.get() and self._first_gap:
            warn(
                f"{self._first_gap}. Unless {unaware[0]} allows for that, its results are wrong. "
                "Leave such rows out, or fill the gaps inside the folds: "
                "make_pipeline(SimpleImputer(), model), from scikit-learn."
            )

    @contextmanager
    def naming_gaps(self) -> Iterator[None]:
        """If a model refuses a missing or infinite value, name its row in X, not in the fold."""
        token = _in_a_fold.set(True)
        try:
            yield
        except ValueError as error:
            if re.search("NaN|missing|infinit", str(error)) and self._first_gap:
                raise ValueError(
                    f"{self._first_gap}, and the model cannot handle that. "
                    "Correct it or leave that row out."
                ) from error
            raise
        finally:
            _in_a_fold.reset(token)

    @cached_property
    def _first_gap(self) -> str:
        """Say where X is first missing or infinite, if anywhere."""
        if hasattr(self.X, "tocsr"):
            cells = self.X.data.reshape(-1, 1)
            rows = np.repeat(np.arange(self.X.shape[0]), np.diff(self.X.indptr))
        else:
            cells, rows = np.asarray(self.X).reshape(len(self.X), -1), np.arange(len(self.X))
        if cells.dtype.kind not in "fO":
            return ""
        bad = ~np.isfinite(cells) if cells.dtype.kind == "f" else _is_gap(cells).astype(bool)
        if not bad.any():
            return ""
        i, j = np.unravel_index(bad.argmax(), bad.shape)
        what = "missing" if labels.is_missing(cells[i, j]) else "infinite"
        return f"X is {what} in {checks.row(self._positions[rows[i]])}"


def _gap(value: Any) -> bool:
    if isinstance(value, str | np.ndarray):
        return False
    return labels.is_missing(value) or value in (np.inf, -np.inf)


_is_gap = np.frompyfunc(_gap, 1, 1)


def _table(X: Any) -> Any:
    """Anything whose rows can be picked. A DataFrame stays one, and so does a Series of texts."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if isinstance(X, list | tuple) and isinstance(X[0], str | dict):
        return np.array(X, dtype=object)
    if hasattr(X, "iloc") and (hasattr(X, "columns") or hasattr(X, "str")):
        return X
    return checks.array(X, "X")


def rows(X: Any, positions: Ints) -> Any:
    """A copy of some rows of an array or of a pandas object, by position."""
    return X.iloc[positions] if hasattr(X, "iloc") else X[positions]


def targets(y: Any) -> NDArray[Any]:
    """One number or label a row. Numbers get a numeric type, which scikit-learn insists on."""
    values = labels.read(y, "y")
    if values.dtype.kind == "T":
        return values.astype(object)
    if values.dtype == object and not any(isinstance(v, str) for v in labels.classes(values)):
        return np.array(values.tolist())
    return values


def warn_unless_in_time_order(X: Any) -> None:
    """The last rows are the latest only if the rows are sorted. Dates in X can tell."""
    if hasattr(X, "columns") and hasattr(X, "iloc"):
        columns = [X.index, *(column for _, column in X.items())]
        dates = [column.dropna() for column in columns if column.dtype.kind == "M"]
        if dates and not any(column.is_monotonic_increasing for column in dates):
            warn(
                "The last rows are taken for the latest, but the dates in X do not rise. "
                "Sort the table by time first, the oldest row on top."
            )
