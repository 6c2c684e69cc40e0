"""The scores of someone else's model: one a row, on one scale, higher for the positive class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion._inputs import checks, labels, losses, models
from companion._inputs.checks import Floats, Ints
from companion._inputs.examples import Examples


class Scorer:
    """Asks fitted copies of one model about rows of `examples`. `all_y` is as for a `Judge`."""

    def __init__(
        self, examples: Examples, model: Any, pos_label: Any, all_y: NDArray[Any] | None = None
    ) -> None:
        y = examples.y if all_y is None else all_y
        self._examples, self._classes, self._method = examples, labels.classes(y), ""
        self._measures = len(self._classes) > 2 and losses.default([model], y) == "squared"
        plain = self._measures and pos_label is None
        self._positive = None if plain else losses.positive_class(y, pos_label)

    def scores(self, model: Any, rows: Ints) -> Floats:
        """The scores of these rows. Where y is a measurement, they are the predictions."""
        method = models.score_method(model)
        if self._method not in ("", method):
            raise ValueError(
                f"One fold's scores come from {self._method} and another's from {method}, so they "
                "are on different scales. Choose among models of one kind."
            )
        self._method, X = method, self._examples.rows(rows)
        with self._examples.naming_gaps():
            if self._measures:
                scores = models.predictions(model, X)
            else:
                scores = models.scores(model, X, method, self._classes, self._positive)
            return checks.numbers(scores, "Within the fold, the model's score", finite=False)

    def decisions(self, scores: Floats, threshold: float) -> NDArray[Any]:
        """The positive class where the score reaches the threshold, and the other elsewhere."""
        both = sorted(self._classes, key=lambda label: label == self._positive)
        kind = object if self._examples.y.dtype == object else None
        return np.array(both, dtype=kind)[(scores >= threshold).astype(int)]


class Scores(dict[Any, Floats]):
    """name -> scores. Asked for those of a model that has none, it says why."""

    def __missing__(self, name: Any) -> Floats:
        raise KeyError(
            f"This report has no scores for {name!r}. A model of the report has them if y has two "
            "classes, and these are ±1, 0/1 or booleans or report was given pos_label=."
        )


def has_scores(y: NDArray[Any], pos_label: Any) -> bool:
    """Whether it is known to which class scores should point."""
    return pos_label is not None or labels.plain_positive(labels.classes(y)) is not None


def thresholds(given: Any, names: Mapping[Any, Any], y: NDArray[Any], pos_label: Any) -> Any:
    """Read name -> threshold, for some of the named models."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not set(given) <= set(names):
        raise ValueError(
            f"thresholds must name models of the report, as in {{{next(iter(names))!r}: 0.2}}, "
            f"but got {given!r}."
        )
    if given:
        losses.positive_class(y, pos_label)
    return {
        name: checks.number(value, f"The threshold of {name!r}", finite=False)
        for name, value in given.items()
    }
