"""Put a test set aside, choose a model without it, and open it once."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike, NDArray

from companion import _inputs, splits
from companion._inputs import checks
from companion._inputs.checks import Ints, Seed

__all__ = ["SealedTestSet", "Selection", "select", "set_aside"]


def set_aside(
    X: Any, y: ArrayLike, *, test_share: float = 0.2, seed: Seed = 0
) -> tuple[Any, NDArray[Any], SealedTestSet]:
    """Seal a random share of the rows as the test set. A random share suits iid data only.

    Parameters
    ----------
    X, y : one row, and one number or label, for each example.
    test_share : the share to seal, rounded to whole rows. Each side keeps at least one row.
    seed : decides which rows.

    Returns
    -------
    X_rest, y_rest : the other rows, in their order. A DataFrame stays a DataFrame.
    test : the `SealedTestSet`.

    Examples
    --------
    >>> x, y, test = set_aside(range(50), range(50), test_share=0.2)
    >>> len(x), test
    (40, SealedTestSet(m=10, times_opened=0))
    """
    rest, test = next(splits.Holdout(test_share, seed=seed).split(X, y))
    X, y = _inputs.models.table(X), _inputs.models.targets(y)
    return _inputs.models.rows(X, rest), y[rest], SealedTestSet(X, y, test)


class SealedTestSet:
    """What `set_aside` seals. It shows no rows, only a model's error, and counts each time.

    `len` gives its size m.
    """

    def __init__(self, X: Any, y: NDArray[Any], rows: Ints) -> None:
        # All of y is kept, because a small test set may lack a label that a model predicts.
        self._X, self._y, self._rows = _inputs.models.rows(X, rows), y.copy(), rows
        self._times_opened = 0

    @property
    def times_opened(self) -> int:
        """How many errors it has given away."""
        return self._times_opened

    def open(
        self, model: Any, *, loss: _inputs.losses.Loss | None = None, pos_label: Any = None
    ) -> float:
        """Give the test error of a fitted model. From the second time on, also warn.

        Parameters
        ----------
        model : a fitted model with ``predict(X)``, trained without these rows.
        loss, pos_label : as for `validation.cross_validate`.

        Examples
        --------
        >>> from companion import polynomial
        >>> x, y, test = set_aside(range(10), [3] * 10)
        >>> print(f"{test.open(polynomial.fit(x, y + 2, 0)):.1f}", test.times_opened)
        4.0 1
        """
        if isinstance(model, type) or not callable(getattr(model, "predict", None)):
            cure = "Pass its .model." if isinstance(model, Selection) else "Fit a model first."
            raise ValueError(
                f"open needs a model with predict(X), but got a {type(model).__name__}. {cure}"
            )
        loss = _inputs.losses.default(model, self._y) if loss is None else loss
        error_on = _inputs.losses.fold_error(loss, self._y, pos_label)
        with _inputs.models.naming_bad_rows(self._X, self._rows):
            error = error_on(model, self._X.copy(), self._rows)
        self._times_opened += 1
        if self._times_opened > 1:
            warnings.warn(
                f"This test set has now been opened {self._times_opened} times. If an earlier "
                "result influenced this model, its test error is optimistic. Make choices on a "
                "validation set.",
                stacklevel=2,
            )
        return error

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"SealedTestSet(m={len(self)}, times_opened={self._times_opened})"


@dataclass(frozen=True, eq=False)
class Selection:
    """What `select` returns.

    Attributes
    ----------
    best : the name of the model with the least validation error; of equals, the first.
    model : a fitted copy of that model.
    validation_errors : name -> validation error. The winner's is optimistic, because it won.
    """

    best: Any
    model: Any
    validation_errors: dict[Any, float]


def select(
    models: Mapping[Any, Any],
    X: Any,
    y: ArrayLike,
    *,
    validation_share: float = 0.25,
    retrain: bool = True,
    loss: _inputs.losses.Loss | None = None,
    pos_label: Any = None,
    seed: Seed = 0,
) -> Selection:
    """Train each model on one part of the rows, and keep the one that does best on the other.

    Parameters
    ----------
    models : name -> an object with ``fit(X, y)`` and ``predict(X)``. Copies of them are trained.
    X, y : the rows that `set_aside` left. The test set takes no part in the choice.
    validation_share : the share of these rows that validates, chosen at random.
    retrain : train the winner again, on all of these rows.
    loss, pos_label : as for `validation.cross_validate`. One loss judges all the models.
    seed : decides which rows validate.

    Examples
    --------
    >>> from companion import polynomial
    >>> x, y, test = set_aside(range(20), [2 * x + 1 for x in range(20)])
    >>> choice = select({"flat": polynomial.Model(0), "line": polynomial.Model(1)}, x, y)
    >>> print(choice.best, choice.model, f"{test.open(choice.model):.3f}")
    line 1 + 2x 0.000
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError('models must give each model a name, as in {"line": polynomial.Model(1)}.')
    for model in models.values():
        _inputs.models.check(model)
    retrain = checks.one_of(retrain, "retrain", (True, False))
    holdout = splits.Holdout(checks.share(validation_share, "validation_share"), seed=seed)
    train, validate = next(holdout.split(X, y))
    X, y = _inputs.models.table(X), _inputs.models.targets(y)
    if loss is None:
        defaults = {_inputs.losses.default(model, y) for model in models.values()}
        loss = "zero_one" if "zero_one" in defaults else "squared"
    error_on = _inputs.losses.fold_error(loss, y, pos_label)

    fitted, errors = {}, {}
    for name, model in models.items():
        with _inputs.models.naming_bad_rows(X):
            fitted[name] = _inputs.models.fitted_copy(
                model, _inputs.models.rows(X, train), y[train]
            )
            errors[name] = error_on(fitted[name], _inputs.models.rows(X, validate), validate)
    best = min(errors, key=errors.__getitem__)
    final = (
        _inputs.models.fitted_copy(models[best], X.copy(), y.copy()) if retrain else fitted[best]
    )
    return Selection(best, final, errors)
