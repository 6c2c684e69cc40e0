"""Choose a polynomial's degree for a reader's own data, then test it once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets
import numpy as np
import traitlets
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, MaxNLocator

from companion import datasets, polynomial, splits, validation
from companion._inputs import checks
from companion._inputs.checks import Floats
from companion._tables.grid import quoted
from companion.authoring import Menu, Slider, Undefined, Update, explorer, marks, theme
from companion.authoring._explorers.controls import Control, State
from companion.explorers._11_files import (
    FileMenu,
    Source,
    file_controls,
    likeliest,
    short,
    why_not_numbers,
)

_FEWEST_ROWS = 10
_MOST_POINTS = 2_000  # drawn; all are fitted

_PROTOCOLS: dict[str, Any] = {
    "K-fold": splits.KFold,
    "hold-out": lambda K: splits.Holdout(test_share=0.25),
    "leave-one-out": lambda K: splits.LeaveOneOut(),
    "5×2": lambda K: splits.FiveByTwo(),
}


@dataclass
class _Verdict:
    """What the test set said, the one time that it was opened."""

    x: str
    degree: int
    error: float
    text: str


# A view keeps its figure for life, so this remembers each view's openings, Reset or not.
_verdicts: WeakKeyDictionary[Figure, dict[Any, _Verdict]] = WeakKeyDictionary()


class _Latch(ipywidgets.Button):
    """A button that stays pressed."""

    value = traitlets.Bool(False)

    def __init__(self) -> None:
        super().__init__(icon="lock")
        self.on_click(lambda button: setattr(button, "value", True))


@dataclass
class _Seal(Control):
    def initial(self) -> bool:
        return False

    def widget(self) -> Any:
        return _Latch()

    def accept(self, name: str, value: Any, state: State) -> bool:
        return checks.one_of(value, name, (False, True))

    def show(self, widget: Any, value: bool, state: State) -> None:
        widget.value, widget.icon = value, "unlock" if value else "lock"


def _check(file: Source) -> None:
    if len(file.numeric) < 2:
        problems = [column.problem for column in file.table.columns.values() if column.problem]
        cause = problems[-1] if problems else "It has one."
        raise ValueError(f"{file.name} needs two columns of numbers, for x and y. {cause}")
    if len(file.table.rows) < _FEWEST_ROWS:
        raise ValueError(
            f"{file.name} has {len(file.table.rows)} rows of data. Training, validating and "
            f"testing need at least {_FEWEST_ROWS}."
        )


def _inputs(file: Source, y: str) -> list[str]:
    return [name for name in file.numeric if name != y]


def _guess_x(file: Source, y: str) -> str:
    names = _inputs(file, y)
    measured = [name for name in names if name.lower() not in ("column 1", "id", "index")]
    return likeliest(names, "x") or (measured or names)[0]


@explorer(
    **file_controls(datasets.CARS, _check),
    y=FileMenu(
        lambda file: file.numeric,
        lambda file: likeliest(file.numeric, "y target") or file.numeric[-1],
        explain=why_not_numbers,
        label="predict y",
        follows=["file"],
    ),
    x=FileMenu(_inputs, _guess_x, explain=why_not_numbers, label="from x", follows=["file"]),
    highest=Menu([5, 10, 20, checks.MAX_DEGREE], 10, label="highest degree"),
    protocol=Menu(list(_PROTOCOLS), label="protocol"),
    K=Slider(2, 20, 5, label="folds K", active=lambda protocol: protocol == "K-fold"),
    opened=_Seal(
        label="Open the test set",
        active=lambda opened: not opened,
        follows=["file", "y", "decimal"],
    ),
    presets={
        "Example: weight": {"x": "weight"},
        "Example: high degrees": {"highest": 20, "protocol": "5×2"},
    },
)
def own_regression(
    figure: Figure, file: Source, decimal: str, x: str, y: str, highest: int
) -> Update:
    """Which degree does cross-validation choose for your data, and how good is that fit?"""
    xs, ys = _finite(file, x, decimal), _finite(file, y, decimal)
    account, complete = file.account(xs, ys), ~np.isnan(xs + ys)
    # The split ignores the columns, so that no choice of them lets a test row into the training.
    train, test = next(splits.Holdout(test_share=0.2).split(xs))
    train, test = train[complete[train]], test[complete[test]]
    if len(train) < 4 or len(test) < 2:
        raise ValueError(f"{account} Too few have both {quoted(x)} and {quoted(y)}. Add rows.")
    x_train, y_train = xs[train], ys[train]

    fit, curve = figure.subplots(1, 2)
    _scatter(fit, x_train, y_train, x, y)
    grid = np.linspace(x_train.min(), x_train.max(), 300)
    halo = [withStroke(linewidth=6, foreground="white")]  # to stand out from a dense cloud
    fitted = marks.line(fit, theme.ESTIMATE, linewidth=3, label="fit", path_effects=halo)
    fit_gone = marks.outside(fit, theme.ESTIMATE)

    file.report(f"Fitting {len(train):,} rows")
    top = min(highest, len(np.unique(x_train)) - 1)
    _error_axes(
        curve, polynomial.fit_degrees(x_train, y_train, top).training_error.ravel(), highest
    )
    validated = marks.line(curve, theme.VALIDATION, marker="o", markersize=5, label="validation")
    gone = marks.outside(curve, theme.VALIDATION)
    chosen = marks.points(curve, theme.VALIDATION, markersize=16, fillstyle="none", mew=2.5)
    tested = marks.points(curve, theme.TEST, marker="D", markersize=10, label="test")
    test_gone = marks.outside(curve, theme.TEST, markersize=12)
    for axes, title in ((fit, "The chosen fit"), (curve, "Error against degree")):
        axes.set_title(title, pad=10)
    figure.legend(loc="outside lower center", ncols=5)
    verdicts, key = _verdicts.setdefault(figure, {}), (file.table.digest, y, decimal)

    @lru_cache(maxsize=32)
    def cross_validate(protocol: str, K: int) -> tuple[Floats, int]:
        def report(done: int, total: int) -> None:
            file.report(f"Cross-validating: {done:,} of {total:,} folds are done")

        file.report("Cross-validating")
        cv = _PROTOCOLS[protocol](K)
        degrees = range(min(top, validation._highest_degree(x_train, cv)) + 1)
        result = validation.polynomial_cv(x_train, y_train, degrees, cv=cv, progress=report)
        return result.mean, result.best_degree

    @lru_cache(maxsize=32)
    def model(degree: int) -> polynomial.Model:
        return polynomial.fit(x_train, y_train, degree)

    def update(protocol: str, K: int, opened: bool) -> str:
        if protocol == "K-fold" and len(train) < K:
            raise Undefined(f"{K} folds of {len(train)} rows are undefined. Lower K.")
        errors, best = cross_validate(protocol, K if protocol == "K-fold" else 0)
        degrees, heights = np.arange(len(errors)), model(best).predict(grid)
        fitted.set_data(grid, heights)
        fit_gone(grid[::13], heights[::13])
        validated.set_data(degrees, errors)
        gone(degrees, errors)
        chosen.set_data([best], [max(errors[best], curve.get_ylim()[0])])
        name = f"{K}-fold" if protocol == "K-fold" else protocol.capitalize()
        text = (
            f"{account} {name} validation on {len(train):,} of them chooses degree {best} for "
            f"{quoted(y)} from {quoted(x)}, with a mean squared error of {_number(errors[best])}; "
            f"a constant has {_number(errors[0])}. "
        )
        if (simplest := np.argmax(errors <= 1.05 * errors[best])) < best:
            text += f"Degree {simplest} comes within 5% of the winner. "
        if degrees[-1] < highest:
            text += f"The training sets have too few distinct x for degree {len(errors)}. "

        if opened and key not in verdicts:
            verdicts[key] = _verdict(x, best, (model(best).predict(xs[test]) - ys[test]) ** 2)
        verdict = verdicts[key] if opened else None
        shown = ([verdict.degree], [verdict.error]) if verdict and verdict.x == x else ([], [])
        tested.set_data(*shown)
        test_gone(*shown)
        if verdict is None:
            return f"{text}The other {len(test):,} rows are the test set."
        if (verdict.x, verdict.degree) == (x, best):
            return text + verdict.text
        return (
            f"{text}The test set does not open again: it was spent on degree {verdict.degree} "
            f"from {quoted(verdict.x)}. {verdict.text}"
        )

    return update


def _finite(file: Source, name: str, decimal: str) -> Floats:
    values = file.numbers(name, decimal)
    if (huge := np.abs(values) > 1e75).any():
        raise ValueError(
            f"Column {quoted(name)} has {values[huge][0]:g} in row {file.table.rows[huge][0]:,}, "
            "which is too large to fit. Correct the cell, or empty it to leave the row out."
        )
    return values


def _verdict(x: str, degree: int, losses: Floats) -> _Verdict:
    error, m = float(losses.mean()), len(losses)
    text = (
        f"On the {m:,} test rows that fit has a mean squared error of {_number(error)} "
        f"(standard error {_number(losses.std(ddof=1) / m**0.5, 2)})."
    )
    return _Verdict(x, degree, error, text)


def _number(value: float, digits: int = 3) -> str:
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 10**digits <= rounded * 10 < 1e10 else f"{rounded:#.{digits}g}"


def _scatter(axes: Axes, x: Floats, y: Floats, x_name: str, y_name: str) -> None:
    some = len(x) > _MOST_POINTS
    drawn = np.random.default_rng(0).choice(len(x), _MOST_POINTS, replace=False) if some else ...
    label = f"{_MOST_POINTS:,} of the rows" if some else "training rows"
    axes.plot(x[drawn], y[drawn], "o", ms=4, alpha=0.3, color=theme.TRAINING["color"], label=label)
    axes.set(xlabel=short(x_name, 36, "x"), ylabel=short(y_name, 28, "y"))
    width, height = (max(np.ptp(v), 1e-9 * abs(v[0])) or 1 for v in (x, y))
    axes.set_xlim(x.min() - 0.04 * width, x.max() + 0.04 * width)
    axes.set_ylim(y.min() - 0.06 * height, y.max() + 0.06 * height)
    axes.locator_params(nbins=5)


def _error_axes(axes: Axes, training: Floats, highest: int) -> None:
    """A frame from the best training error up to well above the constant's."""
    constant = training[0] or 1
    low = max(np.nanmin(training), 1e-6 * constant)
    axes.set(xlabel="degree", ylabel="mean squared error")
    top = constant * max(1.8, (constant / low) ** 0.1)
    axes.set(yscale="log", xlim=(-0.05 * highest, 1.05 * highest), ylim=(low / 1.3, top))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    if top / low < 100:
        axes.yaxis.get_major_locator().set_params(
            subs=(1, 2, 3, 5) if top / low > 4 else range(1, 10)
        )  # type: ignore[call-arg]
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.minorticks_off()
    axes.plot(training.clip(min=low / 1.3), label="training", **theme.TRAINING)
