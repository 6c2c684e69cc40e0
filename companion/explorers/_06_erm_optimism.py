"""Empirical risk minimisation: why the training error flatters the predictor that it chose."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from companion import polynomial, risk
from companion._display.amounts import amount
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.explorers import _polynomial_panels as draw
from companion.explorers._polynomial_panels import GRID

_STAR = {"marker": "*", "markersize": 17, "markeredgecolor": "white"}


@explorer(
    n=Slider(1, 30, 1, label="examples n"),
    presets={"The lecture's one example": {"n": 1}, "Two": {"n": 2}, "Thirty": {"n": 30}},
)
def four_points(figure: Figure, seed: int, rng: np.random.Generator) -> Update:
    """A line through the origin is fitted to labels that are coin flips."""
    task = risk.FourPoints()
    all_x, all_y = task.sample(30, seed=int(rng.integers(2**31)))
    if seed == 0:  # open on the lecture's example (1, 1); a mirror image is as likely as any
        all_x, all_y = all_x * all_x[0], all_y * all_y[0]
    data, risks, average = figure.subplots(1, 3, width_ratios=[1, 1.2, 1.2])
    corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    data.set(title="The sample and its line", xlabel="x", ylabel="y", xticks=[-1, 1])
    data.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), yticks=[-1, 1])
    data.plot(*zip(*corners, strict=True), "o", color=theme.LIGHT)
    data.axhline(0, **theme.TRUTH)
    line = marks.line(data, theme.ESTIMATE, linewidth=3)
    piles = [marks.points(data, theme.TRAINING, markeredgecolor="white") for _ in corners]
    name_lines = draw.ends(data, {"w*": theme.TRUTH, "ŵ": theme.ESTIMATE})

    w = np.linspace(-1.5, 1.5, 61)
    risks.set(title="Risks on this sample", xlabel="slope w", ylabel="squared error")
    risks.plot(w, task.true_risk(w), **theme.TRUTH)
    empirical = marks.line(risks, theme.TRAINING)
    drop = marks.line(risks, theme.GUIDE)
    risks.set(xlim=(-1.5, 1.5), xticks=[-1, 0, 1])
    name_true = draw.tag(risks, "true", theme.TRUTH, (0, 17))
    name_training = draw.tag(risks, "training", theme.TRAINING, (0, -17))

    sizes = np.arange(1, 31)
    mean_training, mean_true = task.expected_errors(sizes)
    average.set(title="On average, at ŵ", xlabel="examples n", xlim=(0, 31), xticks=[1, 10, 20, 30])
    average.plot(sizes, mean_true, **theme.TRUTH)
    average.plot(sizes, mean_training, **theme.TRAINING)
    average.axhline(1, color=theme.LIGHT, linewidth=1.5, zorder=0)
    theme.label(average, 6, 1.36, "true: 1 + 1/n", theme.TRUTH)
    theme.label(average, 6, 0.52, "training: 1 − 1/n", theme.TRAINING)
    marks.grip(average, "n")
    place = marks.vertical(average)
    dots = [
        marks.points(axes, style, markersize=11)
        for axes in (risks, average)
        for style in (theme.TRUTH, theme.TRAINING)
    ]
    for axes in (risks, average):
        axes.set(ylim=(-0.35, 2.6), yticks=[0, 1, 2])

    def update(n: int) -> str:
        x, y = all_x[:n], all_y[:n]
        slope = float(task.fit(x, y))
        seen, truth = float(np.mean((y - slope * x) ** 2)), float(task.true_risk(slope))
        for pile, (corner_x, corner_y) in zip(piles, corners, strict=True):
            count = np.sum((x == corner_x) & (y == corner_y))
            pile.set(data=([corner_x], [corner_y]), markersize=13 * count**0.5)
        line.set_data(w, slope * w)
        empirical.set_data(w, np.mean((y - np.outer(w, x)) ** 2, axis=1))
        drop.set_data([slope, slope], [seen, truth])
        place(n)
        name_lines(0, slope * w[-1])
        name_true(slope, truth)
        name_training(slope, seen)
        places = [(slope, truth), (slope, seen), (n, mean_true[n - 1]), (n, mean_training[n - 1])]
        for dot, (across, up) in zip(dots, places, strict=True):
            dot.set_data([across], [up])
        return (
            f"From {n} example{'s' * (n > 1)} ERM picks ŵ = {slope:.2f}, with training error "
            f"{seen:.3f} and true risk {truth:.3f}. The best slope, w* = 0, has true risk 1."
        )

    return update


_SIZES = [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]
_SHOWN = 100  # examples


def _slopes(x: Floats, spiked: bool) -> Floats:
    """The class, closely spaced, and on both sides of the last places where a spike loses a hit."""
    if not spiked:
        return np.linspace(0, 2, 401)
    jumps = 1 - np.sort(np.abs(x))[:20] ** 0.25
    return np.sort(np.r_[np.linspace(0, 0.999, 401), jumps - 1e-9, jumps + 1e-9]).clip(0, 0.999)


@explorer(
    n=Steps(_SIZES, 10, label="examples n"),
    model_class=Menu(["lines", "lines with a spike"], label="model class"),
    presets={
        "Lines, few examples": {"n": 5},
        "Lines, many": {"n": 10_000},
        "Spikes, few": {"model_class": "lines with a spike", "n": 20},
        "Spikes, many": {"model_class": "lines with a spike", "n": 10_000},
    },
)
def risk_landscape(figure: Figure, rng: np.random.Generator, model_class: str) -> Update:
    """The true and the empirical risk over a whole model class: does the largest gap close?"""
    lines = risk.Lines(spiked=model_class != "lines")
    all_x, all_y = lines.task.sample(_SIZES[-1], seed=int(rng.integers(2**31)))
    data, risks = figure.subplots(1, 2, width_ratios=[1, 2], gridspec_kw={"wspace": 0.06})

    draw.fit_axes(data, "The data and ERM's pick")
    examples = draw.dots(data, theme.TRAINING, markersize=6, alpha=0.45, markeredgewidth=0)
    predictor = draw.curve(data, theme.ESTIMATE, linewidth=3)

    risks.set(title="Every predictor in the class", xlabel="slope w", ylabel="squared error")
    end, top = (1, 1.8) if lines.spiked else (2, 1.2)
    risks.set(xlim=(-0.03 * end, 1.03 * end), xticks=[0, end / 2, end], ylim=(-0.12 * top, top))
    risks.set_yticks(np.arange(0, top, 0.5))
    grid, best_risk = np.linspace(0, 0.999 * end, 101), float(lines.true_risk(lines.best))
    risks.plot(grid, lines.true_risk(grid), **theme.TRUTH)
    empirical = draw.curve(risks, theme.TRAINING)
    name_curves = draw.ends(risks, {"training": theme.TRAINING, "true risk": theme.TRUTH})
    gap = marks.line(risks, theme.BOUND, linestyle="-", linewidth=4)
    risks.text(
        0.03, 0.97, "▮ the largest gap", color=theme.RED, va="top", transform=risks.transAxes
    )
    chosen = draw.dots(risks, theme.TRAINING, markersize=12)
    marks.points(risks, theme.TRUTH, **_STAR).set_data([lines.best], [best_risk])
    name_best = draw.tag(risks, "the best, w*", theme.TRUTH, (0, 22))
    name_pick = draw.tag(risks, "ERM's ŵ", theme.TRAINING, (0, -18))

    def update(n: int) -> str:
        x, y = all_x[:n], all_y[:n]
        w = _slopes(x, lines.spiked)
        truth, seen = lines.true_risk(w), lines.training_error(w, x, y)
        gaps = np.abs(truth - seen)
        erm, worst = seen.argmin(), gaps.argmax()
        examples(x[:_SHOWN], y[:_SHOWN])
        reach, height = lines.spike(w[erm])
        corners = np.array([-1, -reach, -reach, reach, reach, 1])
        predictor(corners, w[erm] * corners + height * np.array([0, 0, 1, 1, 0, 0]))
        empirical(w, seen)
        name_curves(seen[-1], truth[-1])
        gap.set_data([w[worst]] * 2, [truth[worst], min(seen[worst], 10)])
        chosen([w[erm]], [seen[erm]])
        name_best(lines.best, best_risk)
        name_pick(w[erm], seen[erm])
        return (
            f"With {n:,} examples{f' ({_SHOWN} shown)' * (n > _SHOWN)} the two risks differ by up "
            f"to {amount(gaps[worst])}. ERM's pick has true risk {amount(truth[erm])}, and the "
            f"best in the class has {amount(best_risk)}."
        )

    return update


_SETS, _MAX_DEGREE, _MAX_N = 400, 12, 60
_DEGREES = np.arange(_MAX_DEGREE + 1)


class _Study(NamedTuple):
    """The first data set, and the true, training and test error of each degree on all of them."""

    training_set: tuple[Floats, Floats]
    test_set: tuple[Floats, Floats]
    errors: Floats


def _study(draws: Floats, n: int, noise: float, fixed: bool) -> _Study:
    """`draws` holds inputs and unit noise, for training and for testing."""
    task = risk.Task(noise=noise)
    x, x_test = [np.linspace(-1, 1, n)[np.newaxis]] * 2 if fixed else draws[0, ..., :n]
    y, y_test = task.f([x, x_test]) + noise * draws[1, ..., :n]
    fits = polynomial.fit_degrees(x, y, _MAX_DEGREE)
    predictions = fits.predict(x_test)
    truth = risk.risk_at(task, x, predictions) if fixed else task.true_risk(fits)
    errors = np.array([truth, fits.training_error, np.mean((y_test - predictions) ** 2, axis=-1)])
    return _Study((x[0], y[0]), (x_test[0], y_test[0]), errors)


@explorer(
    degree=Slider(0, _MAX_DEGREE, 3, label="degree"),
    n=Slider(13, _MAX_N, 20, label="examples n"),
    noise=Slider(0.1, 0.45, 0.3, step=0.05, label="noise σ"),
    inputs=Menu(["fixed", "random"], label="inputs"),
    presets={
        "Overfit": {"degree": 12},
        "Through every point": {"degree": 12, "n": 13},
        "More data": {"degree": 12, "n": 60},
        "Random inputs": {"degree": 9, "inputs": "random"},
    },
)
def optimism(figure: Figure, rng: np.random.Generator, inputs: str) -> Update:
    """Training error, test error and true risk of polynomial fits, over many data sets."""
    fixed, shape = inputs == "fixed", (2, _SETS, _MAX_N)
    draws = np.array([rng.uniform(-1, 1, shape), rng.standard_normal(shape)])
    study = lru_cache(maxsize=4)(lambda n, noise: _study(draws, n, noise, fixed))

    data, errors = figure.subplots(1, 2, width_ratios=[1, 1.25])
    draw.fit_axes(data, "One of the data sets")
    data.plot(GRID, risk.Task().f(GRID), **theme.TRUTH)
    fitted = draw.curve(data, theme.ESTIMATE, linewidth=3, zorder=3)
    training_set = draw.dots(data, theme.TRAINING, **draw.DATA)
    squares = {"marker": "s", "markersize": 7, "markerfacecolor": "none", "markeredgewidth": 1.5}
    test_set = draw.dots(data, theme.TEST, **squares)
    theme.label(data, -0.95, 2.25, "● training set", theme.TRAINING, size=12)
    theme.label(data, -0.95, 1.8, "□ test set", theme.TEST, size=12)
    name_curves = draw.ends(data, {"truth": theme.TRUTH, "fit": theme.ESTIMATE})

    if fixed:
        errors.set(title=f"Means over {_SETS} data sets", xlabel="degree")
        errors.set(ylabel="squared error at the inputs")
        errors.set(xlim=(-0.5, _MAX_DEGREE + 0.5), xticks=_DEGREES[::3], ylim=(-0.01, 0.45))
        bands = [marks.band(errors, theme.GUIDE, alpha=0.25)]
        shaded = "shaded: the gap in theory"
    else:
        draw.error_axes(errors, f"Medians over {_SETS} data sets", _MAX_DEGREE, -2, 2)
        bands = [marks.band(errors, style) for style in (theme.TRUTH, theme.TRAINING)]
        shaded = "shaded: the middle half"
    corner = {"transform": errors.transAxes, "ha": "center", "size": 12}
    theme.label(errors, 0.55 if fixed else 0.36, 0.93, shaded, theme.GUIDE, **corner)
    lines = [
        draw.series(errors, theme.TRUTH),
        draw.series(errors, theme.TRAINING),
        draw.dots(errors, theme.TEST, **squares | {"markersize": 9}),
    ]
    name_errors = draw.ends(
        errors, {"true risk": theme.TRUTH, "training": theme.TRAINING, "test": theme.TEST}
    )
    place = marks.vertical(errors)
    marks.grip(errors, "degree")

    def update(degree: int, n: int, noise: float) -> str:
        task = risk.Task(noise=noise)
        first, test, all_errors = study(n, noise)
        training_set(*first)
        test_set(*test)
        fit = polynomial.fit(*first, degree).predict(GRID)
        fitted(GRID, fit)
        name_curves(0, fit[-1])
        place(degree)
        if fixed:
            centres = all_errors.mean(axis=-1)
            bands[0](_DEGREES, *risk.expected_errors(task, first[0], _MAX_DEGREE))
        else:
            low, centres, high = np.quantile(all_errors, [0.25, 0.5, 0.75], axis=-1)
            for band, bottom, top in zip(bands, low, high, strict=False):
                band(_DEGREES, bottom.clip(1e-9), top.clip(1e-9))
        for line, values in zip(lines, centres, strict=True):
            line(_DEGREES, values)
        name_errors(*centres[:, -1])
        truth, seen, tested = centres[:, degree]
        numbers = (
            f"training error {amount(seen)}, test error {amount(tested)}, true risk {amount(truth)}"
        )
        if fixed:
            return (
                f"On average at degree {degree}: {numbers}. In theory the training error is too "
                f"low by {amount(task.optimism(n, degree))}."
            )
        risks, training = all_errors[:2, degree]
        return (
            f"Medians at degree {degree} with {n} random inputs: {numbers}. The training error is "
            f"below the true risk in {np.sum(training < risks)} of the {_SETS} data sets. "
            f"The mean true risk is {amount(risks.mean())}."
        )

    return update
