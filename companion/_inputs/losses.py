"""Losses as people bring them, by name or as functions, and a fitted model's error under one."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion._display.messages import warn
from companion._inputs import checks, labels, models
from companion._inputs.checks import Floats, Ints
from companion._inputs.examples import Examples

Loss = str | Callable[[NDArray[Any], NDArray[Any]], ArrayLike]

NAMES = ("squared", "absolute", "zero_one", "1-auc")
_PREDICTION = "Within the fold, the model's prediction"
_NEED_SCORES = re.compile("log|log2|.*(log_loss|brier|hinge|roc_auc|average_precision|entropy).*")


def default(learners: Iterable[Any], y: NDArray[Any]) -> str:
    """Count mistakes where the task is plainly classification, and square them otherwise."""
    classifier = any(map(models.is_classifier, learners))
    if classifier or y.dtype.kind not in "iuf" or labels.classes(y) == [-1, 1]:
        return "zero_one"
    return "squared"


def per_row(loss: Loss, y: NDArray[Any], prediction: NDArray[Any]) -> Floats:
    """The loss of each row. A function that returns a mean is asked about one row at a time."""
    losses = _losses(loss, y, prediction)
    if losses.ndim == 0:
        single = _one_at_a_time(loss, y, prediction)
        if single is None or not np.isclose(single.mean(), losses, rtol=1e-6, atol=0):
            why = "refuses a single row" if single is None else "is no mean over the rows"
            raise ValueError(
                f"This loss {why}, so a row has no loss of its own. Give a "
                "function that returns one loss a row, or use bounds.bootstrap_interval."
            )
        return single
    return losses


def _one_at_a_time(loss: Loss, y: NDArray[Any], prediction: NDArray[Any]) -> Floats | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return np.array([_losses(loss, y[[i]], prediction[[i]]) for i in range(len(y))])
    except ValueError:
        return None


def _losses(loss: Loss, y: NDArray[Any], prediction: NDArray[Any]) -> Floats:
    """One loss a row, or their mean."""
    name = f"The loss on a fold of {len(y):,} rows"
    if callable(loss):
        losses = checks.numbers(loss(y.copy(), prediction.copy()), name)
        if losses.shape not in ((), y.shape):
            raise ValueError(f"{name} has shape {losses.shape}. Return one number, or one a row.")
        return losses
    if loss == "zero_one":
        return (y.astype(object) != prediction.astype(object)) * 1.0
    miss = _measurements(y, loss) - checks.numbers(prediction, _PREDICTION)
    return checks.numbers(miss**2 if loss == "squared" else np.abs(miss), name)


def _measurements(y: NDArray[Any], loss: Loss) -> Floats:
    return checks.numbers(y, f'For loss="{loss}" (labels need loss="zero_one"), y')


def check_direction(loss: Loss, y: NDArray[Any], *, refuse: bool) -> None:
    """Try a function on right and on wrong answers. If the right ones get more, it is a score."""
    if not callable(loss):
        return
    values = y[np.unique(labels.codes(y, "y")[1], return_index=True)[1]]
    right = values[:: len(values) // 100 + 1].repeat(2)
    try:
        with warnings.catch_warnings(action="ignore"):
            best, worse = (
                _losses(loss, right, answers).mean()
                for answers in (right, np.roll(right, len(right) // 2))
            )
    except Exception:  # a function that minds these made-up rows is judged on the real ones
        return
    if best > worse:
        name = getattr(loss, "__name__", "").strip("<>") or "function"
        message = (
            f"The {name} given as loss is higher for right answers than for wrong ones, so it is "
            'a score, and the least "error" would mark the worst model. Use loss="zero_one", '
            '"1-auc" or "squared", or a function that returns 1 minus the score.'
        )
        if refuse:
            raise ValueError(message)
        warn(message)


def _needs_scores(loss: Any) -> bool:
    """Tell a loss for probabilities by its name, by what it calls, or by what it asks for."""
    loss = getattr(loss, "func", loss)
    code = getattr(inspect.unwrap(loss), "__code__", None)
    names = [getattr(loss, "__name__", ""), *getattr(code, "co_names", ())]
    second = "".join(code.co_varnames[: code.co_argcount][1:2]) if code else ""
    return any(map(_NEED_SCORES.fullmatch, names)) or bool(re.search("prob|score", second))


def positive_class(y: NDArray[Any], pos_label: Any) -> Any:
    """The one of y's two classes to which high scores point."""
    return y[[labels.positives(y, pos_label, name="y").argmax()]].tolist()[0]


class Judge:
    """Measures fitted models on rows of `examples`, all by one loss.

    It checks at once, before any model is trained, that the loss suits y. Where the examples are
    a small test set, `all_y` also holds the labels that it lacks.
    """

    def __init__(
        self,
        examples: Examples,
        learners: Iterable[Any],
        loss: Loss | None,
        pos_label: Any,
        *,
        all_y: NDArray[Any] | None = None,
        choosing: bool = False,
    ) -> None:
        self.examples, self._pos_label = examples, pos_label
        self.all_y = y = examples.y if all_y is None else all_y
        self.loss = default(learners, y) if loss is None else loss
        self._guessed_squared = loss is None and self.loss == "squared"
        if not callable(self.loss):
            checks.one_of(self.loss, "loss, unless it is a function of (y, prediction),", NAMES)
        if self.loss == "1-auc":
            positive_class(y, self.classes[-1] if pos_label is None else pos_label)
        elif pos_label is not None:
            raise ValueError('pos_label matters only with loss="1-auc". Leave it out.')
        if self.loss in ("squared", "absolute"):
            _measurements(y, self.loss)
        check_direction(self.loss, y, refuse=choosing)

    @cached_property
    def classes(self) -> list[Any]:
        """The distinct values of y."""
        return labels.classes(self.all_y)

    def error(self, model: Any, rows: Ints) -> float:
        """The model's mean loss on these rows."""
        return self.error_of(self.outputs(model, rows), self.examples.y[rows])

    def predictions(self, model: Any, rows: Ints) -> NDArray[Any]:
        """What the model predicts for these rows."""
        with self.examples.naming_gaps():
            prediction = models.predictions(model, self.examples.rows(rows))
            if self.loss in ("squared", "absolute"):
                checks.numbers(prediction, _PREDICTION)
        return prediction

    def outputs(self, model: Any, rows: Ints, prediction: Any = None) -> NDArray[Any]:
        """What the loss looks at: scores for the last of the classes, or else the predictions."""
        if self.loss == "1-auc":
            with self.examples.naming_gaps():
                return self._scores(model, self.examples.rows(rows), self.examples.y[rows])
        prediction = self.predictions(model, rows) if prediction is None else prediction
        self._check(model, prediction)
        return prediction

    def row_losses(self, outputs: NDArray[Any], y: NDArray[Any]) -> Floats | None:
        """The loss of each row, if the loss gives rows one of their own."""
        losses = None if self.loss == "1-auc" else _losses(self.loss, y, outputs)
        return None if losses is None or losses.ndim == 0 else losses

    def dearest_mistake(self, prediction: NDArray[Any]) -> float | None:
        """The highest loss, if it is a function that prices mistakes between classes unequally."""
        few = len(self.classes) <= 30 and set(prediction.tolist()) <= set(self.classes)
        if not (callable(self.loss) and few):
            return None
        classes = np.array(self.classes, dtype=self.all_y.dtype)
        try:
            costs = _losses(self.loss, classes.repeat(len(classes)), np.tile(classes, len(classes)))
        except Exception:  # as in check_direction
            return None
        return None if np.isin(costs, (0, 1)).all() or costs.min() < 0 else float(costs.max())

    def error_of(self, outputs: NDArray[Any], y: NDArray[Any]) -> float:
        """The mean loss of some `outputs`."""
        if self.loss == "1-auc":
            from companion.metrics import rank

            return 1 - rank(y == self.classes[-1], outputs).auc
        return float(_losses(self.loss, y, outputs).mean())

    def _scores(self, model: Any, X: Any, y: NDArray[Any]) -> NDArray[Any]:
        if len(labels.classes(y)) < 2:
            raise ValueError(
                f"AUC needs both classes in every fold, but a fold of size {len(y):,} has one. "
                "Pooling the folds is no cure: it can give AUC 0 to a learner that knows nothing. "
                "Use splits.KFold(K, stratify=True), with K at most the size of the rarer class. "
                "Grouped and forward folds cannot be stratified: use fewer, or collect more data."
            )
        method = models.score_method(model, first="decision_function")
        either_way = hasattr(model, "classes_") and method != "predict"
        positive = self.classes[-1] if either_way else positive_class(self.all_y, self._pos_label)
        scores = models.scores(model, X, method, self.classes, positive)
        if positive == self.classes[-1]:
            return scores
        return -checks.numbers(scores, _PREDICTION, finite=False)

    def _check(self, model: Any, prediction: NDArray[Any]) -> None:
        """Are labels predicted where the loss needs them, and only there?"""
        doubtful = self._guessed_squared and not models.is_regressor(model)
        if not (doubtful or self.loss == "zero_one" or callable(self.loss)):
            return
        strays = set(prediction.tolist()) - set(self.classes)
        if self.loss == "zero_one" and strays:
            raise ValueError(
                f"The model predicted {strays.pop()!r}, which is none of the labels "
                f"{labels.listing(self.classes)}. Make predict return labels, or choose "
                'loss="1-auc" for scores or loss="squared" for measurements.'
            )
        classifies = not strays and (len(self.classes) == 2 or models.is_classifier(model))
        if classifies and callable(self.loss) and _needs_scores(self.loss):
            raise ValueError(
                "This loss needs scores or probabilities, but a loss is given what predict "
                'returns, which here is labels. Use loss="1-auc", or compute your loss from '
                "validation.out_of_fold_scores or from a report's scores."
            )
        if doubtful and not strays and self._numbers_classes():
            self._guessed_squared = False  # once is enough
            warn(
                f"y and the predictions hold the whole numbers {labels.listing(self.classes)}, "
                "and their differences are being squared. If they name classes, pass "
                'loss="zero_one". If they are measurements, pass loss="squared".'
            )

    def _numbers_classes(self) -> bool:
        whole = all(float(label).is_integer() for label in self.classes)
        repeated = len(self.classes) <= len(self.all_y) / 2
        return whole and repeated and self.classes[-1] - self.classes[0] > 1
