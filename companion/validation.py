"""Cross-validation: train without a fold, measure on that fold, and average over the folds.

Run it on the training and validation part only, with the test set put aside first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import _inputs, splits
from companion._inputs import checks
from companion._inputs.checks import Floats, Ints
from companion._numerics import polynomial_folds

__all__ = ["DegreeErrors", "FoldErrors", "cross_validate", "polynomial_cv"]

_MAX_WORK = 100_000_000  # splits times rows: 100 folds of a million rows, or 10,000 of 10,000
_Progress = Callable[[int, int], object]


@dataclass(frozen=True, eq=False)
class FoldErrors:
    """What `cross_validate` returns.

    Attributes
    ----------
    fold_errors : the mean loss on each held-out fold.
    mean : their mean, which is the cross-validation estimate.
    loss : the loss that was used.
    """

    fold_errors: Floats
    mean: float
    loss: _inputs.losses.Loss


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    """What `polynomial_cv` returns.

    Attributes
    ----------
    degrees : the degrees, in the order given.
    fold_errors : mean squared errors, with a row for each degree and a column for each fold.
    mean : the mean over the folds, for each degree.
    best_degree : the degree with the least mean; of those that differ by rounding, the lowest.
    """

    degrees: Ints
    fold_errors: Floats
    mean: Floats
    best_degree: int


def cross_validate(
    model: Any,
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = 5,
    loss: _inputs.losses.Loss | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    progress: _Progress | None = None,
) -> FoldErrors:
    """Estimate the risk of a learning method.

    Parameters
    ----------
    model : an object with ``fit(X, y)`` and ``predict(X)``. Each fold trains a copy of it, so
        a model of your own should be new, or have a ``fit`` that starts afresh.
    X : one row for each example. A DataFrame reaches the model as a DataFrame.
    y : one number or label for each example.
    cv : a splitter of ours or of scikit-learn's, a number of shuffled folds, or a list of
        ``(train, test)`` positions. Splits times rows can be 100 million at most.
    loss : "squared", "absolute", "zero_one", "1-auc", or a function of ``(y, prediction)`` that
        returns the losses or their mean. The default is "zero_one" for words, booleans, ±1 and
        models with ``predict_proba`` or ``decision_function``, and otherwise "squared".
    groups : the group of each row, for a splitter that keeps groups together, as a number of
        folds then does.
    pos_label : for "1-auc", the class that high scores point to, where that is not plain.
    progress : called with (folds done, folds in all) after each fold.

    Examples
    --------
    >>> from companion import polynomial
    >>> halves = splits.KFold(2, shuffle=False)
    >>> result = cross_validate(polynomial.Model(0), [1, 2, 3, 4], [0, 0, 6, 6], cv=halves)
    >>> print(result.fold_errors.round(6), round(result.mean, 6))
    [36. 36.] 36.0
    """
    _inputs.models.check(model)
    splits._count_rows(X, y, groups)
    X, y = _inputs.models.table(X), _inputs.models.targets(y)
    loss = _inputs.losses.default(model, y) if loss is None else loss
    error_on = _inputs.losses.fold_error(loss, y, pos_label)

    errors = []
    for train, test in _splits(cv, X, y, groups, progress):
        with _inputs.models.naming_bad_rows(X):
            fitted = _inputs.models.fitted_copy(model, _inputs.models.rows(X, train), y[train])
            errors.append(error_on(fitted, _inputs.models.rows(X, test), test))
    return FoldErrors(np.array(errors), float(np.mean(errors)), loss)


def polynomial_cv(
    x: ArrayLike,
    y: ArrayLike,
    degrees: ArrayLike | Iterable[int],
    *,
    cv: Any = 5,
    groups: ArrayLike | None = None,
    progress: _Progress | None = None,
) -> DegreeErrors:
    """Cross-validate least-squares polynomials of several degrees, all on the same folds.

    It gives what `cross_validate` gives for each `polynomial.Model(degree)`, far sooner.

    Parameters
    ----------
    x, y : one number for each example.
    degrees : those to compare, each from 0 to 30. Every training set needs more distinct values
        of x than the highest of them.
    cv, groups, progress : as for `cross_validate`. Leave-one-out needs no refits here, so it
        takes up to a million rows.

    Examples
    --------
    >>> x = np.arange(10)
    >>> result = polynomial_cv(x, x**2, range(5), cv=splits.LeaveOneOut())
    >>> result.fold_errors.shape, result.best_degree
    ((5, 10), 2)
    """
    n = splits._count_rows(x, y, groups)
    x, y, wanted = checks.vector(x, "x"), checks.vector(y, "y"), _degrees(degrees)
    size = np.abs(y).max()
    if size > 1e100 or 0 < size < 1e-100:
        raise ValueError(f"y reaches {size:.0e}, too far from 1 to square. Change its unit.")
    top, centred = int(wanted.max()), y - y.mean()  # a shift changes no error, and saves digits
    if _is_leave_one_out(cv) and groups is None:
        tell = progress or (lambda done, total: None)
        errors = polynomial_folds.leave_one_out(x, centred, top, lambda done: tell(done, n))
    else:
        pairs = _splits(cv, x, y, groups, progress)
        errors = np.array(list(polynomial_folds.folds(x, centred, top, pairs))).T
    if wanted.tolist() != list(range(top + 1)):
        errors = errors[wanted]
    mean = errors.mean(axis=1)
    as_good = mean <= mean.min() * (1 + 1e-12) + (1e-14 * size) ** 2
    return DegreeErrors(wanted, errors, mean, int(wanted[as_good].min()))


def _highest_degree(x: ArrayLike, cv: Any) -> int:
    """The highest degree for which every training set has enough distinct x."""
    x = checks.vector(x, "x")
    _, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    if _is_leave_one_out(cv):
        distinct = len(counts) - int(counts.min() == 1)
    else:
        pairs = _splits(cv, x, None, None, None)
        distinct = min(int(np.count_nonzero(np.bincount(place[train]))) for train, _ in pairs)
    return min(distinct - 1, checks.MAX_DEGREE)


def _splits(
    cv: Any, X: Any, y: Any, groups: Any, progress: _Progress | None
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the splits of any kind of `cv`, and report each when the caller is done with it."""
    n = splits._count_rows(X)
    if isinstance(cv, type):
        raise ValueError(f"cv is a class. Add brackets to make a splitter: {cv.__name__}().")
    if isinstance(cv, int | np.integer):
        cv = splits.KFold(int(cv)) if groups is None else splits.GroupedKFold(int(cv))
    if hasattr(cv, "split") and hasattr(cv, "get_n_splits"):
        total, pairs = cv.get_n_splits(X, y, groups), cv.split(X, y, groups)
    elif isinstance(cv, Iterable) and not isinstance(cv, str):
        pairs = [pair for _, pair in zip(range(_MAX_WORK // n + 1), cv, strict=False)]
        total = len(pairs)
    else:
        raise ValueError(f"cv must be a splitter, such as splits.KFold(5), but got {cv!r}.")
    if total == 0:
        raise ValueError("cv holds no splits. A generator is empty once used: pass the splitter.")
    if total * n > _MAX_WORK:
        raise ValueError(
            f"{total:,} splits of {n:,} rows are too many: the limit for that many rows is "
            f"{_MAX_WORK // n:,} splits. Use splits.KFold(10)."
        )
    for done, pair in enumerate(pairs, 1):
        yield pair if isinstance(cv, splits._Splitter) else _checked(pair, n)
        if progress is not None:
            progress(done, total)


def _checked(pair: Any, n: int) -> tuple[Ints, Ints]:
    sides = [np.asarray(side) for side in pair] if isinstance(pair, Iterable) else []
    sides = [np.flatnonzero(s) if s.dtype == bool and s.shape == (n,) else s for s in sides]
    if len(sides) != 2 or not all(
        s.ndim == 1 and s.size and s.dtype.kind in "iu" and s.min() >= 0 and s.max() < n
        for s in sides
    ):
        raise ValueError(
            "Each split in cv must be a pair (train, test) of lists of positions from 0 to "
            f"{n - 1:,}, neither of them empty."
        )
    train, test = sides
    trains = np.zeros(n, dtype=bool)
    trains[train] = True
    if trains[test].any():
        raise ValueError(
            f"A split in cv both trains and validates on {checks.row(test[trains[test]][0])}, "
            "which would make the estimate optimistic. Keep the two sides disjoint."
        )
    return train, test


def _is_leave_one_out(cv: Any) -> bool:
    """Ours or scikit-learn's, which is told by its name so that it need not be installed."""
    kind = type(cv)
    return kind is splits.LeaveOneOut or (
        kind.__name__ == "LeaveOneOut" and kind.__module__.startswith("sklearn.")
    )


def _degrees(degrees: Any) -> Ints:
    if not isinstance(degrees, Iterable) or getattr(degrees, "ndim", 1) == 0:
        raise ValueError(f"degrees must list the degrees, as range(10) does, but got {degrees!r}.")
    result = [checks.count(d, "Each degree", high=checks.MAX_DEGREE) for d in degrees]
    if not result or len(set(result)) < len(result):
        raise ValueError("degrees must list at least one degree, and none twice.")
    return np.array(result)
