"""Choosing a model on one part of the data, judging it on another, and two ways to get it wrong."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from numpy.random import Generator

from companion import polynomial, risk, splits
from companion._inputs.checks import Floats, Ints
from companion.authoring import Menu, Slider, Steps, Toggle, Update, explorer, marks, theme

_TASK = risk.Task("sine", noise=0.3)
_MAX_DEGREE, _DATA_SETS = 8, 200
_TOTALS = [30, 45, 60, 75, 90]
_VALIDATION_SHARES = [0.025, 0.125, 0.25, 0.5, 0.65, 0.8]


def _training_size(kept: int, validation_share: float) -> int:
    """How many of the rows outside the test set train. At least one validates."""
    return kept - max(round(validation_share * kept), 1)


def _candidates(x: Floats, y: Floats, n: int) -> tuple[polynomial.Fits, Floats]:
    """Train every degree on the first n rows, and validate it on the others."""
    fits = polynomial.fit_degrees(x[..., :n], y[..., :n], _MAX_DEGREE)
    # One row too many, because a single column would be read as one data set.
    misses = fits.predict(x[..., n - 1 :])[..., 1:] - y[..., n:]
    return fits, np.mean(misses**2, axis=-1)


def _regrets(x: Floats, y: Floats) -> Floats:
    """R - σ² of the final predictor, of shape (validation shares, retrained or not, data sets)."""
    retrained = _TASK.true_risk(polynomial.fit_degrees(x, y, _MAX_DEGREE))
    risks = []
    for share in _VALIDATION_SHARES:
        fits, errors = _candidates(x, y, _training_size(x.shape[1], share))
        picked = np.nanargmin(errors, axis=0), np.arange(len(x))
        risks.append([_TASK.true_risk(fits)[picked], retrained[picked]])
    return np.array(risks) - _TASK.noise**2


def _log_scale(axes: Axes, low: float, high: float) -> None:
    axes.set(yscale="log", ylim=(low, high))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.minorticks_off()


@explorer(
    validation_share=Steps(_VALIDATION_SHARES, 0.25, format=".1%", label="validation share"),
    test_share=Steps([0.1, 0.2, 1 / 3, 0.5], 0.2, format=".0%", label="test share"),
    total=Steps(_TOTALS, 60, label="examples in all"),
    retrain=Toggle(label="retrain winner"),
    presets={
        "70 / 10 / 20": {"validation_share": 0.125},
        "Thirds": {"validation_share": 0.5, "test_share": 1 / 3},
        "Too few to validate": {"validation_share": 0.025},
        "Too few to train": {"validation_share": 0.8},
    },
)
def three_way_split(figure: Figure, rng: Generator) -> Update:
    """Train every degree, let the validation set pick one, and judge it on the test set."""
    xs, ys = _TASK.sample(_TOTALS[-1], sets=_DATA_SETS, seed=rng)
    degrees, grid = np.arange(_MAX_DEGREE + 1), np.linspace(-1, 1, 81)

    @lru_cache(maxsize=4 * len(_TOTALS))
    def regrets(kept: int) -> Floats:
        return _regrets(xs[:, :kept], ys[:, :kept])

    data, choice, regret = figure.subplots(1, 3)
    data.set(title="One data set, split", xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-2, 3))
    parts = [
        marks.points(data, theme.TRAINING, markersize=5, label="training"),
        marks.points(data, theme.VALIDATION, marker="s", markersize=5, label="validation"),
        marks.points(data, theme.TEST, marker="^", markersize=6, label="test"),
    ]
    winner = marks.line(data, theme.ESTIMATE, label="winner")
    off_data = marks.outside(data, theme.ESTIMATE)
    data.legend(loc="upper left", ncols=2, handlelength=1, columnspacing=0.7, handletextpad=0.3)

    choice.set(title="Validation picks", xlabel="degree", ylabel="squared error", xlim=(-0.4, 8.4))
    choice.set_xticks(degrees[::2])
    _log_scale(choice, 0.01, 30)
    true_risks = marks.line(choice, theme.TRUTH, label="true risk")
    validation = marks.line(choice, theme.VALIDATION, marker="s", markersize=5, label="validation")
    tested = marks.points(choice, theme.TEST, marker="^", markersize=12, label="test, once")
    pick = marks.vertical(choice)
    off_choice = [marks.outside(choice, s) for s in (theme.TRUTH, theme.VALIDATION, theme.TEST)]
    choice.legend(loc="upper left")

    regret.set(title=f"Over {_DATA_SETS} data sets", xlim=(0, 0.85))
    regret.set(xlabel="validation share of the rest", ylabel="regret R − σ²")
    regret.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _log_scale(regret, 0.003, 10)
    typical = marks.line(regret, theme.TRUTH, marker="o", markersize=5, label="median")
    unlucky = marks.line(regret, theme.TRUTH, linestyle="--", label="90% stay below")
    between = marks.band(regret, theme.GUIDE)
    place, off_regret = marks.vertical(regret), marks.outside(regret, theme.TRUTH)
    regret.legend(handles=[unlucky, typical], loc="upper center")

    def update(validation_share: float, test_share: float, total: int, retrain: bool) -> str:
        x, y = xs[0, :total], ys[0, :total]
        kept = total - round(test_share * total)
        n = _training_size(kept, validation_share)
        for part, rows in zip(parts, np.split(np.arange(total), [n, kept]), strict=True):
            part.set_data(x[rows], y[rows])
        fits, errors = _candidates(x[:kept], y[:kept], n)
        risks, best = _TASK.true_risk(fits), int(np.nanargmin(errors))
        final = polynomial.fit_degrees(x[:kept], y[:kept], best) if retrain else fits
        curve, predictions = np.split(final.predict(np.r_[grid, x[kept:]])[best], [grid.size])
        test_error = np.mean((predictions - y[kept:]) ** 2)
        winner.set_data(grid, curve)
        off_data(np.r_[grid[::4], x], np.r_[curve[::4], y])
        true_risks.set_data(degrees, risks)
        validation.set_data(degrees, errors)
        tested.set_data([best], [test_error])
        pick(best)
        shown = [(degrees, risks), (degrees, errors), (best, test_error)]
        for mark, points in zip(off_choice, shown, strict=True):
            mark(*points)

        median, high = np.quantile(regrets(kept)[:, int(retrain)], [0.5, 0.9], axis=-1)
        between(_VALIDATION_SHARES, median, high)
        typical.set_data(_VALIDATION_SHARES, median)
        unlucky.set_data(_VALIDATION_SHARES, high)
        off_regret(_VALIDATION_SHARES, high)
        place(validation_share)
        here = _VALIDATION_SHARES.index(validation_share)
        before, after = regrets(kept)[here]
        helps = f" Retraining helps in {np.mean(after < before):.0%} of them." if retrain else ""
        return (
            f"Split {n} / {kept - n} / {total - kept}. Degree {best} wins with validation error "
            f"{errors[best]:.3f}. {f'Retrained on {kept} examples, its' if retrain else 'Its'} "
            f"test error is {test_error:,.3f} and its true risk "
            f"{_TASK.true_risk(final)[best]:,.3f}. Over {_DATA_SETS} data sets the median regret "
            f"is {median[here]:.3f}, and 90% stay below {high[here]:,.3f}.{helps}"
        )

    return update


_LOOKS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000]


@explorer(
    looks=Steps(_LOOKS, 20, label="looks L"),
    m=Steps([20, 30, 50, 70, 100, 200, 300, 500, 1000, 2000], 100, label="test size m"),
    presets={
        "Used once": {"looks": 1},
        "1,000 looks": {"looks": 1000},
        "Small test set": {"looks": 1000, "m": 20},
        "Large test set": {"looks": 1000, "m": 2000},
    },
)
def burn_the_test_set(figure: Figure, rng: Generator) -> Update:
    """Every classifier here tosses a coin. Keep the one with the best test score."""
    from companion._numerics.binomial import probabilities

    luck, fresh_luck = rng.random((2, _LOOKS[-1]))  # each score's quantile, whatever m is
    history, spread = figure.subplots(1, 2, sharey=True, width_ratios=[1.6, 1])
    history.set(title="Coin tossers on one test set", xlabel="looks at the test set", xscale="log")
    history.set(xlim=(0.9, 1200), ylabel="accuracy", ylim=(0, 1.02))
    history.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    history.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    history.minorticks_off()
    each = marks.points(history, theme.GUIDE, markersize=4, markeredgewidth=0, label="one look")
    # A test set that takes part in a choice has become a validation set, so it gets that colour.
    best = marks.line(history, theme.VALIDATION, linestyle="-", drawstyle="steps-post")
    record = marks.points(history, theme.VALIDATION, markersize=11, label="best so far")
    truth = marks.line(history, theme.TRUTH, label="true accuracy")
    truth.set_data([0.9, 1200], [0.5, 0.5])
    history.legend(loc="lower left", ncols=3, handlelength=1, columnspacing=1, handletextpad=0.4)
    spread.set(title="What the winner scores", xlabel="how likely", xlim=(0, 1.08), xticks=[])
    spread.axhline(0.5, **theme.TRUTH)
    used = marks.line(spread, theme.VALIDATION, linestyle="-", label="on the used test set")
    unused = marks.line(spread, theme.TEST, label="on a fresh test set")
    spread.legend(loc="lower right")

    def update(looks: int, m: int) -> str:
        chances, accuracies = probabilities(m, 0.5), np.arange(m + 1) / m
        at_most = np.minimum(chances.cumsum(), 1)
        scores, fresh = (np.searchsorted(at_most, u[:looks]) / m for u in (luck, fresh_luck))
        tried = np.arange(1, looks + 1)
        each.set_data(tried, scores)
        best.set_data(tried, np.maximum.accumulate(scores))
        record.set_data([looks], [scores.max()])
        best_chances = np.diff(at_most**looks, prepend=0)  # the best is at most k if all are
        for line, p in ((used, best_chances), (unused, chances)):
            likely = p > 1e-4 * p.max()
            line.set_data(p[likely] / p.max(), accuracies[likely])
        return (
            f"After {looks:,} look{'s' * (looks > 1)} at {m:,} test examples the best score is "
            f"{scores.max():.1%}; on average it is {best_chances @ accuracies:.1%}. The winner's "
            f"true accuracy is 50%, and on a fresh test set it scores {fresh[scores.argmax()]:.1%}."
        )

    return update


_ROWS = 140
_SPLITS = ["random", "blocked", "grouped"]


class _Record(NamedTuple):
    """Rows in the order of time: the input x and the group of each, and words for the figure."""

    x: np.ndarray
    groups: Ints
    xlabel: str
    new: str


_TIME = np.arange(_ROWS)
_KINDS = {
    "series": _Record(1.0 + _TIME, _TIME % 7, "day", "much later days"),
    "groups": _Record(
        1 + _TIME % 20 + (_TIME // 20 - 3) / 12,
        _TIME % 20,
        "patient (seven visits each)",
        "new patients",
    ),
}


def _correlations(rho: float, data: str) -> Floats:
    """The correlation of each two targets: ρ from one day to the next, or within a patient."""
    if data == "series":
        return rho ** np.abs(np.subtract.outer(_TIME, _TIME))
    groups = _KINDS[data].groups
    return np.maximum(rho * np.equal.outer(groups, groups), np.eye(_ROWS))


@explorer(
    correlation=Slider(0, 0.95, 0.8, step=0.05, label="correlation ρ"),
    data=Menu(list(_KINDS), label="data"),
    split=Menu(_SPLITS, label="split shown"),
    gap=Slider(0, 40, 0, step=2, label="gap in rows"),
    presets={
        "Independent rows": {"correlation": 0},
        "Blocked, with a gap": {"split": "blocked", "gap": 20},
        "Patients": {"data": "groups"},
        "Patients, grouped": {"data": "groups", "split": "grouped"},
    },
)
def not_iid(figure: Figure, rng: Generator, data: str) -> Update:
    """A predictor copies the nearest training row. Which split tells how it does on new data?"""
    x, groups, xlabel, new = _KINDS[data]
    noise = rng.standard_normal(_ROWS)
    random = next(splits.Holdout(0.2, seed=rng).split(x))
    grouped = next(splits.GroupedKFold(5, seed=rng).split(x, groups=groups))

    record, estimates = figure.subplots(1, 2, width_ratios=[1.7, 1])
    record.set(title="One data set, split", xlabel=xlabel, ylabel="y", ylim=(-3.5, 4.5))
    record.set(xlim=(0, 1.02 * x.max()), xticks=np.linspace(0, round(x.max()), 5)[1:])
    if data == "groups":
        record.bar(np.arange(1, 20, 2), 7, width=1, bottom=-3.5, color="#eeeeee")
    unused = marks.points(record, {"color": theme.LIGHT}, markersize=4)
    trains = marks.points(record, theme.TRAINING, markersize=4, label="training")
    tests = marks.points(record, theme.TEST, marker="^", markersize=7, label="test", zorder=3)
    misses = marks.line(record, theme.TEST, linestyle="-", linewidth=1.5, label="miss")
    gone = marks.outside(record, theme.GUIDE)
    record.legend(ncols=3, loc="upper center")
    estimates.set(title="What each split reports", ylabel="expected test error")
    estimates.set(xlim=(-0.6, 2.6), ylim=(0, 2.5))
    estimates.set_xticks(range(3), _SPLITS)
    others, chosen = (marks.bars(estimates, theme.TEST, alpha=alpha) for alpha in (0.35, 1))
    # A new y is independent of the copied one, and each has variance 1.
    marks.line(estimates, theme.TRUTH).set_data([-0.6, 2.6], [2, 2])
    theme.label(estimates, 1, 2.2, f"truth, on {new}", theme.TRUTH, ha="center")

    def update(correlation: float, split: str, gap: int) -> str:
        correlations = _correlations(correlation, data)
        y = np.linalg.cholesky(correlations) @ noise
        *_, blocked = splits.BlockedKFold(5, gap=gap).split(x)
        errors = []
        for name, (train, test) in zip(_SPLITS, (random, blocked, grouped), strict=True):
            nearest = train[np.abs(x[test, np.newaxis] - x[train]).argmin(axis=1)]
            errors.append(np.mean(2 - 2 * correlations[test, nearest]))
            if name == split:
                seen = np.mean((y[test] - y[nearest]) ** 2)
                idle = np.setdiff1d(_TIME, np.r_[train, test])
                for points, rows in ((trains, train), (tests, test), (unused, idle)):
                    points.set_data(x[rows], y[rows])
                strokes = np.column_stack([y[test], y[nearest], np.full(len(test), np.nan)])
                misses.set_data(x[test].repeat(3), strokes.ravel())
                chosen([_SPLITS.index(split)], errors[-1:], 0.6)
        gone(x, y)
        others(np.arange(3), errors, 0.6)
        return (
            f"On {new}, the expected error is 2. A random split reports {errors[0]:.2f} on "
            f"average, a blocked one {errors[1]:.2f} and a grouped one {errors[2]:.2f}. "
            f"On the data set shown, the {split} split reports {seen:.2f}."
        )

    return update
