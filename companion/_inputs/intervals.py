"""What callers pass to an interval or a comparison: tolerances, groups and columns."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from companion import _inputs
from companion._display.messages import warn
from companion._inputs import checks
from companion._inputs.checks import Bools, Floats, Ints

_SMALLEST_DELTA = 1e-12


def as_meant(value: float, name: str) -> Fraction:
    """Read 1 - 0.9 as 1/10, so that a rounding error cannot turn 1,000 examples into 1,001."""
    number = checks.share(value, name)
    typed = Fraction(str(value if isinstance(value, np.floating) else number))
    simple = typed.limit_denominator(10**7)
    return simple if 0 < simple < 1 and abs(simple - typed) < 1e-15 else typed


def delta(value: float) -> Fraction:
    """Read the accepted probability of a miss."""
    chance = as_meant(value, "delta")
    if float(chance) < _SMALLEST_DELTA:
        raise ValueError(f"delta must be at least {_SMALLEST_DELTA:g}, but got {float(chance):g}.")
    return chance


def group_of_each_row(groups: Any, m: int) -> Ints:
    """Number the groups from 0. Without groups, each of the m rows is a group of its own."""
    group = np.arange(m) if groups is None else _inputs.labels.codes(groups, "groups")[1]
    if group.max() == 0:
        unit = "row" if groups is None else "group"
        raise ValueError(
            f"There is only one {unit}, which cannot show how much the result varies from one "
            f"{unit} to the next. Test on more {unit}s."
        )
    return group


def columns(given: Sequence[Any], groups: Any) -> list[Any]:
    """Read columns of equal length, each with a `take` that picks rows by position."""
    if not given:
        raise ValueError("Give the data first, as in bootstrap_interval(y, scores, statistic=f).")
    named = {f"column {place}": column for place, column in enumerate(given, 1)}
    checks.paired(**named, groups=groups)
    read = [_column(column, name) for name, column in named.items()]
    for name, column in zip(named, read, strict=True):
        if column.ndim == 0 or len(column) == 0:
            raise ValueError(f"{name} has no rows. Give one value for each test example.")
    return read


def _column(values: Any, name: str) -> Any:
    """An array, unless pandas knows more than an array would: column names, or an order."""
    if hasattr(values, "columns") or getattr(getattr(values, "dtype", None), "ordered", False):
        checks.few_enough(len(values), name)
        return values
    return checks.array(values, name)


def rarest_label(read: Sequence[Any], group: Ints) -> int | None:
    """In how many groups the rarest value occurs, over the columns that hold just two values."""
    counts = []
    for column in (np.asarray(column).squeeze() for column in read):
        column = column.astype(str) if column.dtype == object and column.ndim == 1 else column
        if column.ndim == 1 and len(np.unique(column)) == 2:
            first = column == np.unique(column)[0]
            counts += [len(np.unique(group[side])) for side in (first, ~first)]
    return min(counts, default=None)


def resamples(value: int, delta: float) -> int:
    """Read how many resamples to draw: enough that some fall beyond each end of the interval."""
    name = f"resamples, for delta = {delta:g},"
    if 4 / delta > checks.MAX_ROWS:
        raise ValueError(f"delta = {delta:g} needs over a million resamples. Use a larger delta.")
    return checks.count(value, name, low=math.ceil(4 / delta), high=checks.MAX_ROWS)


def measure(statistic: Any, read: Sequence[Any]) -> Callable[[Ints], float]:
    """Try the statistic on the whole test set, and turn it into a function of some rows."""
    if not callable(statistic):
        raise ValueError(
            "statistic must be a function of the columns, such as "
            f"lambda y, scores: metrics.rank(y, scores).auc, but got {statistic!r:.60}."
        )

    def on(rows: Ints) -> Any:
        return statistic(*(column.take(rows, axis=0) for column in read))

    whole = on(np.arange(len(read[0])))
    if whole is None or np.ndim(whole) or not isinstance(np.asarray(whole).item(), Real):
        raise ValueError(f"statistic must return one number, but returned {whole!r:.60}.")
    if not math.isfinite(whole):
        for place, column in enumerate(map(np.asarray, read), 1):
            if column.dtype.kind == "f":
                checks.numbers(column, f"column {place}")
        raise ValueError(f"statistic is {whole} on the test set itself, so it has no interval.")

    def or_undefined(rows: Ints) -> float:
        try:
            return float(on(rows))
        except (ValueError, ZeroDivisionError):
            return math.nan

    return or_undefined


def defined(values: Floats) -> Floats:
    """The resampled values that are numbers, which must be most of them."""
    kept = values[np.isfinite(values)]
    if len(kept) < len(values) / 2:
        raise ValueError(
            f"The statistic is undefined on {len(values) - len(kept):,} of {len(values):,} "
            "resamples. It must accept repeated rows, and each class needs several examples."
        )
    return kept


def losses(loss: Any, y_true: Any, groups: Any, **predictions: Any) -> list[Floats]:
    """Each model's loss on each row."""
    checks.paired(y_true=y_true, **predictions, groups=groups)
    y = _inputs.labels.read(y_true, "y_true")
    if not callable(loss):
        names = ("zero_one", "squared", "absolute")
        where = 'loss, unless it is a function (for "1-auc", use compare.aucs),'
        checks.one_of(loss, where, names)
    _inputs.losses.check_direction(loss, y, refuse=True)
    return [
        _inputs.losses.per_row(loss, y, _prediction(values, name, loss, y))
        for name, values in predictions.items()
    ]


def _prediction(values: Any, name: str, loss: Any, y: Any) -> Any:
    """Scores, or labels in another code, would all count as mistakes."""
    if loss in ("squared", "absolute"):
        return checks.vector(values, name)
    prediction = _inputs.labels.read(values, name)
    known, predicted = _inputs.labels.classes(y), _inputs.labels.classes(prediction)
    strays = sorted(set(predicted) - set(known), key=repr)
    if loss != "zero_one" or not strays:
        return prediction
    found = (
        f"{name} holds {_inputs.labels.listing(strays)}, but y_true has the labels "
        f"{_inputs.labels.listing(known)}."
    )
    fractions = any(isinstance(stray, float) and not stray.is_integer() for stray in strays)
    none_known = len(strays) == len(predicted)
    other_code = len(known) > 1 and (none_known or len(known) == len(predicted) == 2)
    if fractions or other_code:
        raise ValueError(
            f"{found} Give predicted labels in the same code. For scores use compare.aucs, and "
            'for measurements loss="squared".'
        )
    if len(known) > 1 or none_known:  # a small test set can lack a class, so this may be right
        warn(f"{found} Such a prediction counts as a mistake. Check that both use the same code.")
    return prediction


def one_loss(loss: Any, learners: Sequence[Any], y: Any) -> Any:
    """The loss for several models. If one of them classifies, all are judged by their mistakes."""
    y = _inputs.examples.targets(y)
    _inputs.losses.check_direction(loss, y, refuse=True)
    if loss is None and _inputs.losses.default(learners, y) == "zero_one":
        return "zero_one"
    return loss


def scores(
    y_true: Any, score_a: Any, score_b: Any, pos_label: Any, groups: Any
) -> tuple[Bools, Any, Any]:
    """Which rows are positive, and each model's scores."""
    checks.paired(y_true=y_true, score_a=score_a, score_b=score_b, groups=groups)
    b = _inputs.scores.read(score_b, "score_b")
    try:
        return *_inputs.scores.labelled(y_true, score_a, pos_label), b
    except ValueError as error:
        raise ValueError(str(error).replace("y_score", "score_a")) from None


def smaller_class(positive: Bools, group: Ints, unit: str) -> int:
    """In how many groups the rarer class occurs. One would show no spread."""
    count = min(len(np.unique(group[side])) for side in (positive, ~positive))
    if count < 2:
        raise ValueError(
            f"One class occurs in only one of the {unit}, which cannot show how much an AUC "
            f"varies. Test on more {unit} with that class."
        )
    return count
