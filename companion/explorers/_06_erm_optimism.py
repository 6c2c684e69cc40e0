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
    data.axhline(0, label="w* = 0", **theme.TRUTH)
    line = marks.line(data, theme.ESTIMATE, label="ŵ", linewidth=3)
    piles = [marks.points(data, theme.TRAINING, markeredgecolor="white") for _ in corners]
    draw.legend(data, 2)

    w = np.linspace(-1.5, 1.5, 61)
    risks.set(title="Risks on this sample", xlabel="slope w", ylabel="squared error")
    risks.plot(w, task.true_risk(w), label="true", **theme.TRUTH)
    empirical = marks.line(risks, theme.TRAINING, label="training")
    draw.legend(risks, 2)
    drop = marks.line(risks, theme.GUIDE)
    risks.set(xlim=(-1.5, 1.5), xticks=[-1, 0, 1])

    sizes = np.arange(1, 31)
    average.set(title="On average, at ŵ", xlabel="examples n", xlim=(0, 31), xticks=[1, 10, 20, 30])
    average.plot(sizes, 1 + 1 / sizes, label="true", **theme.TRUTH)
    average.plot(sizes, 1 - 1 / sizes, label="training", **theme.TRAINING)
    average.axhline(1, color=theme.LIGHT, linewidth=1.5, zorder=0)
    theme.label(average, 8, 1.3, "1 + 1/n", theme.TRUTH)
    theme.label(average, 8, 0.58, "1 − 1/n", theme.TRAINING)
    draw.legend(average, 2)
    place = marks.vertical(average)
    dots = [
        marks.points(axes, style, markersize=11)
        for axes in (risks, average)
        for style in (theme.TRUTH, theme.TRAINING)
    ]
    for axes in (risks, average):
        axes.set(ylim=(-0.12, 2.6), yticks=[0, 1, 2])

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
        places = [(slope, truth), (slope, seen), (n, 1 + 1 / n), (n, 1 - 1 / n)]
        for dot, (across, up) in zip(dots, places, strict=True):
            dot.set_data([across], [up])
        return (
            f"From {n} example{'s' * (n > 1)} ERM picks ŵ = {slope:.2f}, with training error "
            f"{seen:.3f} and true risk {truth:.3f}. Over all samples of this size they average "
            f"{1 - 1 / n:.3f} and {1 + 1 / n:.3f}. The best slope, w* = 0, has true risk 1."
        )

    return update


_LINE_TASK = risk.Task("line", noise=0.5)
_SIZES = [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]
_SHOWN = 100  # examples


class _Landscape(NamedTuple):
    w: Floats
    true: Floats
    empirical: Floats


def _spike(w: Floats) -> tuple[Floats, Floats]:
    """Half its width, which is the chance that x hits it, and its height. It adds w² to R(w)."""
    return (1 - w) ** 4, w / (1 - w) ** 2


def _line_risk(w: Floats, spiked: bool) -> Floats:
    return _LINE_TASK.noise**2 + (1 - w) ** 2 / 3 + spiked * w**2


def _landscape(x: Floats, y: Floats, spiked: bool) -> _Landscape:
    """Both risks of wx for 0 ≤ w ≤ 2, or of wx plus its spike for 0 ≤ w < 1."""
    w = np.linspace(0, 0.999 if spiked else 2, 401)
    added = np.zeros(1)
    if spiked:
        # The examples that hit a spike are those nearest to 0, so running sums count them.
        order = np.argsort(np.abs(x))
        x, y, distances = x[order], y[order], np.abs(x[order])
        jumps = 1 - distances[:20] ** 0.25
        w = np.sort(np.r_[w, jumps - 1e-9, jumps + 1e-9]).clip(0, w[-1])
        reach, height = _spike(w)
        hits = np.searchsorted(distances, reach)
        sum_x, sum_y = np.r_[0, x.cumsum()][hits], np.r_[0, y.cumsum()][hits]
        added = hits * height**2 - 2 * height * (sum_y - w * sum_x)
    empirical = (y @ y - 2 * w * (x @ y) + w**2 * (x @ x) + added) / x.size
    return _Landscape(w, _line_risk(w, spiked), empirical)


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
    spiked = model_class != "lines"
    x, y = _LINE_TASK.sample(_SIZES[-1], seed=int(rng.integers(2**31)))
    landscapes = {n: _landscape(x[:n], y[:n], spiked) for n in _SIZES}
    gaps = {n: np.abs(each.true - each.empirical) for n, each in landscapes.items()}
    data, risks, largest = figure.subplots(1, 3, width_ratios=[1, 1.9, 1])

    draw.fit_axes(data, "ERM's predictor")
    examples = draw.dots(data, theme.TRAINING, markersize=5, alpha=0.45, markeredgewidth=0)
    predictor = draw.curve(data, theme.ESTIMATE, linewidth=3)

    risks.set(title="Risks over the class", xlabel="slope w", ylabel="squared error")
    end, top = (1, 1.8) if spiked else (2, 1.2)
    risks.set(xlim=(-0.03 * end, 1.03 * end), xticks=[0, end / 2, end], ylim=(0, top))
    risks.set_yticks(np.arange(0, top, 0.5))
    w = landscapes[_SIZES[0]].w
    best_w = np.array([0.25 if spiked else 1])
    best_risk = _line_risk(best_w, spiked)[0]
    risks.plot(w, _line_risk(w, spiked), label="true", **theme.TRUTH)
    empirical = draw.curve(risks, theme.TRAINING, label="training")
    gap = marks.line(risks, theme.BOUND, linestyle="-", linewidth=4)
    marks.points(risks, theme.TRUTH, label="w*", **_STAR).set_data(best_w, [best_risk])
    chosen = draw.dots(risks, theme.TRAINING, label="ŵ", markersize=11)
    draw.legend(risks, 4, handlelength=1.4, columnspacing=0.7)

    largest.set(title="The largest gap", xlabel="examples n", xscale="log", yscale="log")
    largest.set(xlim=(3.5, 15_000), ylim=(0.001, 100))
    largest.set_xticks([10, 10_000], ["10", "10,000"])
    largest.set_yticks([0.01, 1, 100], ["0.01", "1", "100"])
    largest.minorticks_off()
    history = draw.series(largest, theme.BOUND, linestyle="-")
    now = marks.points(largest, theme.BOUND, markersize=11)

    def update(n: int) -> str:
        w, truth, seen = landscapes[n]
        erm, worst = seen.argmin(), gaps[n].argmax()
        examples(x[: min(n, _SHOWN)], y[: min(n, _SHOWN)])
        if spiked:
            reach, height = _spike(w[erm])
            corners = np.array([-1, -reach, -reach, reach, reach, 1])
            predictor(corners, w[erm] * corners + height * np.array([0, 0, 1, 1, 0, 0]))
        else:
            predictor(GRID, w[erm] * GRID)
        empirical(w, seen)
        gap.set_data([w[worst]] * 2, [truth[worst], min(seen[worst], 10)])
        chosen([w[erm]], [seen[erm]])
        so_far = [size for size in _SIZES if size <= n]
        history(so_far, [gaps[size].max() for size in so_far])
        now.set_data([n], [gaps[n][worst]])
        return (
            f"With {n:,} examples{f' ({_SHOWN} shown)' * (n > _SHOWN)} the two risks differ by up "
            f"to {amount(gaps[n][worst])}. ERM picks ŵ = {w[erm]:.3f}, with training error "
            f"{seen[erm]:.3f} and true risk {truth[erm]:.3f}. The best in the class, "
            f"w* = {best_w[0]:g}, has true risk {best_risk:.3f}."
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
    truth = noise**2 + _mean_square(predictions - task.f(x)) if fixed else task.true_risk(fits)
    errors = np.array([truth, fits.training_error, _mean_square(predictions - y_test)])
    return _Study((x[0], y[0]), (x_test[0], y_test[0]), errors)


def _mean_square(misses: Floats) -> Floats:
    return np.einsum("...i,...i", misses, misses) / misses.shape[-1]


def _theory(n: int, noise: float) -> tuple[Floats, Floats]:
    """The expected training error and true risk at n evenly spaced inputs."""
    x, d = np.linspace(-1, 1, n), _DEGREES + 1
    bias_squared = polynomial.fit_degrees(x, risk.Task().f(x), _MAX_DEGREE).training_error
    return bias_squared + noise**2 * (1 - d / n), bias_squared + noise**2 * (1 + d / n)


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
    data.plot(GRID, risk.Task().f(GRID), label="true function", **theme.TRUTH)
    fitted = draw.curve(data, theme.ESTIMATE, label="fit", linewidth=3, zorder=3)
    training_set = draw.dots(data, theme.TRAINING, label="training set", **draw.DATA)
    squares = {"marker": "s", "markersize": 7, "markerfacecolor": "none", "markeredgewidth": 1.5}
    test_set = draw.dots(data, theme.TEST, label="test set", **squares)
    draw.legend(data, 2)

    if fixed:
        errors.set(title=f"Means over {_SETS} data sets", xlabel="degree")
        errors.set(ylabel="squared error at the inputs")
        errors.set(xlim=(-0.5, _MAX_DEGREE + 0.5), xticks=_DEGREES[::3], ylim=(-0.01, 0.45))
        bands = [marks.band(errors, theme.GUIDE, alpha=0.25, label="theory: a gap of 2σ²d/n")]
    else:
        draw.error_axes(errors, f"Medians over {_SETS} data sets", _MAX_DEGREE, -2, 2)
        bands = [
            marks.band(errors, theme.TRUTH, label="middle half of the sets"),
            marks.band(errors, theme.TRAINING),
        ]
    lines = [
        draw.series(errors, theme.TRUTH, label="true risk"),
        draw.series(errors, theme.TRAINING, label="training error"),
        draw.dots(errors, theme.TEST, label="test error", **squares | {"markersize": 9}),
    ]
    place = marks.vertical(errors)
    draw.legend(errors, 2)

    def update(degree: int, n: int, noise: float) -> str:
        first, test, all_errors = study(n, noise)
        training_set(*first)
        test_set(*test)
        fitted(GRID, polynomial.fit(*first, degree).predict(GRID))
        place(degree)
        if fixed:
            centres = all_errors.mean(axis=-1)
            bands[0](_DEGREES, *_theory(n, noise))
        else:
            low, centres, high = np.quantile(all_errors, [0.25, 0.5, 0.75], axis=-1)
            for band, bottom, top in zip(bands, low, high, strict=False):
                band(_DEGREES, bottom.clip(1e-9), top.clip(1e-9))
        for line, values in zip(lines, centres, strict=True):
            line(_DEGREES, values)
        truth, seen, tested = centres[:, degree]
        numbers = (
            f"training error {amount(seen)}, test error {amount(tested)}, true risk {amount(truth)}"
        )
        if fixed:
            return (
                f"Means at degree {degree}, measured at the {n} fixed inputs: {numbers}. The "
                f"gap is {round(truth - seen, 3) + 0:.3f}; with d = {degree + 1} the theory "
                f"says 2σ²d/n = {2 * noise**2 * (degree + 1) / n:.3f}."
            )
        risks, training = all_errors[:2, degree]
        return (
            f"Medians at degree {degree} with {n} random inputs: {numbers}. The training error is "
            f"below the true risk in {np.sum(training < risks)} of the {_SETS} data sets. "
            f"The mean true risk is {amount(risks.mean())}."
        )

    return update
