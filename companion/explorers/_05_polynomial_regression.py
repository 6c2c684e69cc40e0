"""Fitting polynomials: how the degree, the method and the loss shape the fit."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from companion import descent, polynomial, risk
from companion._display.amounts import amount
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.explorers import _polynomial_panels as draw
from companion.explorers._polynomial_panels import GRID

_MAX_DEGREE = 15
_DEGREES = np.arange(_MAX_DEGREE + 1)
_NOISE_FLOOR: theme.Style = {"color": theme.GREY, "linestyle": ":", "linewidth": 2}


@explorer(
    n=Slider(5, 200, 20, label="examples n"),
    degree=Slider(0, _MAX_DEGREE, 1, label="degree", at_most=lambda n: n - 1),
    noise=Slider(0, 1, 0.3, step=0.05, label="noise σ"),
    curve=Menu(["sine", "line", "parabola", "kink", "step"], label="true function"),
    presets={
        "Underfit": {"degree": 1},
        "A good fit": {"degree": 3},
        "Overfit": {"degree": 12},
        "Through every point": {"n": 10, "degree": 9},
        "More data": {"n": 200, "degree": 12},
    },
)
def polynomial_fit(figure: Figure, rng: np.random.Generator, curve: str) -> Update:
    """One data set, one polynomial, and the two errors of every degree."""
    seed = int(rng.integers(2**31))
    data, errors = figure.subplots(1, 2)
    draw.fit_axes(data, "One data set and its fit")
    data.plot(GRID, risk.Task(curve).f(GRID), label="true function", **theme.TRUTH)
    fitted = draw.curve(data, theme.ESTIMATE, label="fit", linewidth=3, zorder=3)
    examples = draw.dots(data, theme.TRAINING, label="data", markersize=7, **draw.DATA)
    draw.legend(data, 3)

    draw.error_axes(errors, "Every degree on this data set", _MAX_DEGREE, -3, 2)
    true_risk = draw.series(errors, theme.TRUTH, label="true risk")
    training = draw.series(errors, theme.TRAINING, label="training error")
    floor = marks.line(errors, _NOISE_FLOOR, label="σ²")
    place = marks.vertical(errors)
    chosen = [marks.points(errors, style) for style in (theme.TRUTH, theme.TRAINING)]
    draw.legend(errors, 3)

    def update(n: int, degree: int, noise: float) -> str:
        task = risk.Task(curve, noise=noise)
        x, y = task.sample(n, seed=seed)
        fits = polynomial.fit_degrees(x, y, min(_MAX_DEGREE, n - 1))
        risks, seen = task.true_risk(fits), fits.training_error
        examples(x, y)
        fitted(GRID, fits.predict(GRID)[degree])
        true_risk(_DEGREES[:n], risks)
        training(_DEGREES[:n], seen)
        floor.set_data([-1, _MAX_DEGREE + 1], [max(noise**2, 1e-9)] * 2)
        place(degree)
        for point, values in zip(chosen, (risks, seen), strict=True):
            point.set_data([degree], [max(values[degree], 1e-9)])
        best = np.argmax(risks <= risks.min() + 1e-12)  # rounding must not break a tie
        return (
            f"Degree {degree} on {n} examples has training error {amount(seen[degree])} and "
            f"true risk {amount(risks[degree])}. On this data set the true risk is lowest at "
            f"degree {best} ({amount(risks[best])}). No predictor can beat σ² = {noise**2:.3f}."
        )

    return update


# Eleven fixed examples near y = 0.5 + x, so that each preset always shows the same thing.
_X = np.linspace(-0.5, 1.5, 11)
_Y = 0.5 + _X + np.array([0.2, -0.3, 0.1, 0.35, -0.2, 0, -0.35, 0.25, -0.1, 0.15, -0.1])
_FEATURES = np.column_stack([np.ones(_X.size), _X])
_OUTLIER = 9  # the example that the slider lifts
_START = (-0.3, -0.6)
_STEP_SIZES = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 1]


def _loss(w: Floats, y: Floats, p: float) -> Floats:
    return np.mean(np.abs(y - w @ _FEATURES.T) ** p, axis=-1)


def _minimiser(y: Floats, p: float) -> Floats:
    """The line with the least ℓₚ loss, found without gradient descent."""
    if p == 1:  # some best line passes through two of the examples
        pairs = np.column_stack(np.triu_indices(y.size, 1))
        lines = np.linalg.solve(_FEATURES[pairs], y[pairs, np.newaxis])[..., 0]
        return lines[np.argmin(_loss(lines, y, p).round(12))]
    w = np.linalg.lstsq(_FEATURES, y)[0]
    for _ in range(60):  # least squares with weights |residual|^(p - 2), again and again
        weighted = _FEATURES.T * np.maximum(np.abs(y - _FEATURES @ w), 1e-9) ** (p - 2)
        change = np.linalg.solve(weighted @ _FEATURES, weighted @ y) - w
        w += change / max(p - 1, 1)
        if change @ change < 1e-16:
            break
    return w


@lru_cache(maxsize=16)
def _surface(outlier: float, p: float) -> tuple[Floats, Floats, Floats]:
    """The targets, their minimiser, and rings of equal loss around it."""
    y = _Y + outlier * (np.arange(_Y.size) == _OUTLIER)
    best = _minimiser(y, p)
    # The loss is convex, so it rises along each ray from the minimiser and meets each level once.
    angles, radii = np.linspace(0, 2 * np.pi, 97), np.linspace(0, 3.6, 40) ** 2
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    heights = _loss(best + radii[:, np.newaxis, np.newaxis] * rays, y, p).T ** (1 / p)
    levels = heights[0, 0] + np.array([0.04, 0.15, 0.35, 0.65, 1.05, 1.55, 2.15])
    reach = np.array([np.interp(levels, along, radii) for along in heights])
    rings = best + reach.T[..., np.newaxis] * rays
    gaps = np.full((levels.size, 1, 2), np.nan)
    return y, best, np.concatenate([rings, gaps], axis=1).reshape(-1, 2)


@explorer(
    step_size=Steps(_STEP_SIZES, 0.1, label="step size η"),
    steps=Slider(0, 100, 10, label="steps"),
    p=Slider(1, 4, 2, step=0.25, label="loss power p"),
    outlier=Slider(0, 4, 0, step=0.25, label="outlier"),
    presets={
        "Too slow": {"step_size": 0.01, "steps": 40},
        "Just right": {"step_size": 0.5, "steps": 40},
        "Zigzag": {"step_size": 0.7, "steps": 20},
        "Diverge": {"step_size": 0.8, "steps": 40},
        "Outlier, p = 2": {"outlier": 4, "steps": 100},
        "Outlier, p = 1": {"outlier": 4, "steps": 100, "p": 1},
    },
)
def gradient_descent(figure: Figure) -> Update:
    """Gradient descent fits a line: its path on the loss surface, and the line that it reaches."""
    surface, data = figure.subplots(1, 2)
    surface.set(title="The path on the training loss", xlabel="intercept w₁", ylabel="slope w₂")
    surface.set(xlim=(-2, 3.4), ylim=(-1, 3.2), xticks=range(-2, 4), yticks=range(-1, 4))
    rings = marks.line(surface, {"color": theme.GREY}, linewidth=0.7, label="same loss")
    path = draw.series(
        surface, theme.ESTIMATE, marker="o", markersize=5, linewidth=1.5, label="steps"
    )
    star = draw.dots(surface, theme.TRUTH, marker="*", markersize=20, label="minimiser")
    last = marks.points(surface, theme.ESTIMATE, markersize=8, markeredgecolor="white")
    theme.label(surface, _START[0] + 0.2, _START[1] - 0.25, "start", theme.ESTIMATE)
    draw.legend(surface, 3)

    data.set(title="The line after the last step", xlabel="x", ylabel="y")
    data.set(xlim=(-0.6, 1.6), ylim=(-1.5, 6.3), xticks=[0, 1], yticks=[0, 2, 4, 6])
    best_line = marks.line(data, theme.TRUTH, label="minimiser", linewidth=5)
    line = draw.series(data, theme.ESTIMATE, label="descent")
    examples = marks.points(data, theme.TRAINING, label="data", markeredgecolor="white")
    draw.legend(data, 3)
    ends = np.array([-0.58, 1.58])

    def update(step_size: float, steps: int, p: float, outlier: float) -> str:
        y, best, contours = _surface(outlier, p)
        run = descent.gradient_descent(
            _FEATURES, y, step_size=step_size, steps=steps, p=p, start=_START
        )
        w = run.path[-1]
        rings.set_data(*contours.T)
        path(*run.path.T)
        last.set_data(w[:1], w[1:])
        star(best[:1], best[1:])
        best_line.set_data(ends, best[0] + best[1] * ends)
        line(ends, w[0] + w[1] * ends)
        examples.set_data(_X, y)
        verdict = {
            "converged": "Gradient descent has converged",
            "descending": "Gradient descent is still on its way" if steps else "No step yet",
            "bouncing": "Gradient descent overshoots and bounces",
            "diverged": "Gradient descent diverges",
        }[run.status]
        taken = len(run.path) - 1
        return (
            f"{verdict}: after {taken} step{'s' * (taken != 1)} the loss is "
            f"{amount(run.losses[-1])}. The least possible is {amount(float(_loss(best, y, p)))}, "
            f"at intercept {best[0]:.2f} and slope {best[1]:.2f}."
        )

    return update


@lru_cache(maxsize=16)
def _bias_and_variance(n: int) -> tuple[Floats, Floats]:
    """For each degree on n evenly spaced inputs: bias², and the variance when σ = 1. Both exact.

    A fit is linear in y. So the mean fit is the fit to noise-free targets, and each example's
    noise adds the square of the fit to a 1 at that example and 0 at all the others.
    """
    x, clean = np.linspace(-1, 1, n), risk.Task(noise=0)
    bias_squared = clean.true_risk(polynomial.fit_degrees(x, clean.f(x), _MAX_DEGREE))
    nodes, weights = np.polynomial.legendre.leggauss(_MAX_DEGREE + 1)
    responses = polynomial.fit_degrees(x, np.eye(n), _MAX_DEGREE).predict(nodes)
    return bias_squared, (responses**2).sum(axis=1) @ weights / 2


@explorer(
    degree=Slider(0, _MAX_DEGREE, 1, label="degree"),
    n=Slider(16, 100, 20, label="examples n"),
    noise=Slider(0.05, 1, 0.3, step=0.05, label="noise σ"),
    presets={
        "Mostly bias": {"degree": 1},
        "Balanced": {"degree": 3},
        "Mostly variance": {"degree": 15},
        "More data": {"degree": 15, "n": 100},
    },
)
def fit_bias_variance(figure: Figure, rng: np.random.Generator) -> Update:
    """Refit on fresh noise: how far off is the mean fit, and how much do the fits scatter?"""
    unit_noise = rng.standard_normal((12, 100))
    f = risk.Task().f
    data, parts = figure.subplots(1, 2)
    draw.fit_axes(data, f"{len(unit_noise)} fits, each to fresh noise")
    refits = draw.curve(data, theme.VARIANCE, label="fits", linestyle="-", linewidth=1)
    marks.line(data, theme.TRUTH, label="true function", linewidth=4).set_data(GRID, f(GRID))
    mean_fit = marks.line(data, theme.BIAS, label="mean fit", linewidth=3)
    draw.legend(data, 3)

    draw.error_axes(parts, "Expected risk = bias² + variance + σ²", _MAX_DEGREE, -3, 1)
    floor = marks.line(parts, _NOISE_FLOOR, label="σ²")
    styles = {"bias²": theme.BIAS, "variance": theme.VARIANCE, "sum": theme.TRUTH}
    lines = [draw.series(parts, style, label=name) for name, style in styles.items()]
    place = marks.vertical(parts)
    chosen = [marks.points(parts, style) for style in styles.values()]
    draw.legend(parts, 4)

    def update(degree: int, n: int, noise: float) -> str:
        x, grid = np.linspace(-1, 1, n), np.cos(np.linspace(np.pi, 0, 81))
        y = f(x) + np.vstack([np.zeros(n), noise * unit_noise[:, :n]])
        curves = polynomial.fit_degrees(x, y, degree).predict(grid)[degree]
        mean_fit.set_data(grid, curves[0])
        refits(grid, curves[1:])
        bias_squared, unit_variance = _bias_and_variance(n)
        variance = noise**2 * unit_variance
        total = bias_squared + variance + noise**2
        for line, point, values in zip(lines, chosen, (bias_squared, variance, total), strict=True):
            line(_DEGREES, values)
            point.set_data([degree], [max(values[degree], 1e-9)])
        floor.set_data([-1, _MAX_DEGREE + 1], [noise**2] * 2)
        place(degree)
        return (
            f"Degree {degree} on {n} evenly spaced inputs: bias² {amount(bias_squared[degree])} "
            f"+ variance {amount(variance[degree])} + noise {noise**2:.3f} gives an expected true "
            f"risk of {amount(total[degree])}. The sum is lowest at degree {total.argmin()}."
        )

    return update
