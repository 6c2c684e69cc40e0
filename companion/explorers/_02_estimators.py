"""Estimators as random variables: their bias, their variance, and what more data does to both."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from companion import estimators
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.authoring._explorers.controls import State

_OWN = {"color": theme.GREEN, "linestyle": "-"}
_REPEATS, _OWN_REPEATS = 5000, 2000  # a reader's function is called once for each sample


class _EstimatorMenu(Menu):
    def accept(self, name: str, value: Any, state: State) -> Any:
        if callable(value):
            raise ValueError("Pass your function as own=..., and pick its rival with estimator=...")
        return super().accept(name, value, state)


@explorer(
    n=Slider(2, 50, 5, label="sample size n"),
    mu=Slider(-1, 3, 2, step=0.1, label="true mean μ"),
    sigma=Slider(0.5, 3, 2, step=0.1, label="std. dev. σ"),
    estimator=_EstimatorMenu(estimators.NAMES, "sample mean", label="estimator"),
    presets={
        "The mean of 50": {"n": 50},
        "Always say 1": {"estimator": "constant 1"},
        "The first of 50": {"estimator": "first observation", "n": 50},
        "Divide by n − 1": {"estimator": "sum / (n - 1)", "n": 3},
    },
)
def sampling_distribution(
    figure: Figure, rng: np.random.Generator, own: Callable[[Floats], float] | None = None
) -> Update:
    """Thousands of samples, one estimate from each. `own` adds a function of yours as a rival."""
    if own is not None and not callable(own):
        raise ValueError("own must be a function, not its result: own=np.median, with no brackets.")
    seed = int(rng.integers(2**31))
    spread, *gauges = figure.subplots(1, 3, width_ratios=[3, 1.1, 1.1])
    spread.set(title="One estimate from each of many samples", xlabel="estimate of μ")
    spread.set(ylabel="how often (tallest bar = 1)", xlim=(-5, 8), ylim=(0, 1.3), yticks=[0, 1])
    histogram = marks.bars(spread, theme.ESTIMATE, alpha=0.45)
    rival = marks.line(spread, _OWN, label="yours" if own else None)
    truth = marks.line(spread, theme.TRUTH, label="true μ")
    centre = marks.line(spread, theme.ESTIMATE, linestyle=(0, (2, 1.5)), label="average estimate")
    gone = [marks.outside(spread, style) for style in (theme.ESTIMATE, _OWN)]
    spread.legend(ncols=3, loc="upper center", columnspacing=1, handlelength=1.5)
    columns = {"exact": theme.TRUTH, "simulated": theme.ESTIMATE} | ({"yours": _OWN} if own else {})
    gauges[0].set_yticks(range(-2, 3))
    show_bias = _gauge(gauges[0], "Bias", (-2.1, 2.1), columns)
    show_variance = _gauge(gauges[1], "Variance", (0, 5), columns)

    def update(n: int, mu: float, sigma: float, estimator: str) -> str:
        setting: dict[str, Any] = {"n": n, "mu": mu, "sigma": sigma}
        runs = [estimators.simulate(estimator, **setting, repeats=_REPEATS, seed=seed)]
        if own is not None:
            runs.append(estimators.simulate(own, **setting, repeats=_OWN_REPEATS, seed=seed))
        exact = estimators.exact(estimator, **setting)
        seen = [estimators.measure(estimates, mu) for estimates in runs]
        shapes = [_histogram(estimates) for estimates in runs]
        tallest = max(heights.max() for _, heights in shapes)
        edges, heights = shapes[0]
        histogram((edges[1:] + edges[:-1]) / 2, heights / tallest, edges[1] - edges[0])
        for edges, heights in shapes[1:]:
            rival.set_data(np.repeat(edges, 2), np.r_[0, np.repeat(heights / tallest, 2), 0])
        for mark, estimates in zip(gone, runs, strict=False):
            mark([estimates.min(), estimates.max()], 0.05)
        truth.set_data([mu, mu], [0, 1.1])
        centre.set_data([runs[0].mean()] * 2, [0, 1.1])
        show_bias([quality.bias for quality in (exact, *seen)])
        show_variance([quality.variance for quality in (exact, *seen)])
        summary = (
            f"The estimator “{estimator}” on {_REPEATS:,} samples of size {n}: bias "
            f"{seen[0].bias:z.3f} (exact: {exact.bias:z.3f}) and variance {seen[0].variance:.3f} "
            f"(exact: {exact.variance:.3f})."
        )
        for yours in seen[1:]:
            summary += (
                f" Yours on {_OWN_REPEATS:,} samples: bias {yours.bias:z.3f} and variance "
                f"{yours.variance:.3f}."
            )
        return summary

    return update


def _histogram(estimates: Floats) -> tuple[Floats, Floats]:
    """Edges and densities. The bins move and stretch with the estimates, so the shape holds."""
    low, middle, high = np.quantile(estimates, [0.25, 0.5, 0.75])
    width = (high - low) / 4 or estimates.std() / 3
    if width < 1e-9:
        return middle + np.array([-0.15, 0.15]), np.array([1 / 0.3])
    reach = np.array([estimates.min(), estimates.max()]) - middle
    first, last = np.clip(np.round(reach / width), -200, 200)
    edges = middle + width * np.arange(first - 0.5, last + 1)
    return edges, np.histogram(estimates, edges)[0] / (len(estimates) * width)


def _gauge(
    axes: Axes, title: str, limits: tuple[float, float], columns: dict[str, theme.Style]
) -> Callable[[list[float]], None]:
    """A few named bars, and the function that sets their heights."""
    axes.set(title=title, xlim=(-0.6, len(columns) - 0.4), ylim=limits)
    axes.set_xticks(
        range(len(columns)), list(columns), rotation=30, ha="right", rotation_mode="anchor"
    )
    axes.axhline(0, color=theme.GREY, linewidth=1)
    bars = [
        marks.bars(axes, style, edgecolor=style["color"], linewidth=2) for style in columns.values()
    ]
    gone = marks.outside(axes, theme.TRUTH, markerfacecolor="white", markersize=11)

    def show(heights: list[float]) -> None:
        for place, (bar, height) in enumerate(zip(bars, heights, strict=True)):
            bar([place], [np.clip(height, *limits)], 0.65)
        gone(range(len(heights)), np.array(heights))

    return show


@explorer(
    c=Slider(0, 1.2, 1, step=0.05, label="shrink factor c"),
    n=Slider(1, 30, 2, label="sample size n"),
    mu=Slider(0, 3, 2.5, step=0.1, label="distance 0 to μ"),
    presets={
        "Halve, μ far": {"c": 0.5},
        "Halve, μ near": {"c": 0.5, "mu": 1},
        "Mostly bias": {"c": 0.5, "n": 10},
        "Only variance": {"n": 1},
        "Little of both": {"n": 30},
    },
)
def dartboard(figure: Figure, rng: np.random.Generator) -> Update:
    """Estimate a point in the plane by c times the sample mean. Each dart is one estimate."""
    noise = rng.standard_normal((2, 150))
    factors = np.linspace(0, 1.2, 61)
    board, errors = figure.subplots(1, 2, width_ratios=[1, 1.15])
    board.set(title="150 samples, 150 darts", xlim=(-3.2, 3.2), ylim=(-3.2, 3.2))
    board.set(aspect="equal", xticks=[], yticks=[])
    board.spines[:].set_visible(False)
    for radius, shade in {3: "#e8e8e8", 2: theme.LIGHT, 1: "#bcbcbc"}.items():
        board.add_artist(Circle((0, 0), radius, color=shade))
    darts = marks.points(board, theme.ESTIMATE, markersize=4.5, markeredgewidth=0, label="estimate")
    ring = {"markerfacecolor": "white", "markeredgewidth": 2.5, "markersize": 13}
    centre = marks.points(board, theme.ESTIMATE, **ring, label="expected\nestimate")
    marks.points(board, theme.TRUTH, label="the truth μ").set_data([0], [0])
    origin = marks.points(board, theme.TRUTH, marker="x", markeredgewidth=2.5, label="the point 0")
    gone = marks.outside(board, theme.ESTIMATE)
    board.legend(loc="upper right", bbox_to_anchor=(0, 1), handlelength=1, borderaxespad=0)

    errors.set(
        title="MSE = bias² + variance", xlabel="shrink factor c", xlim=(-0.03, 1.23), ylim=(0, 3.6)
    )
    errors.set_yticks(range(4))
    parts = {"MSE": theme.TRUTH, "bias²": theme.BIAS, "variance": theme.VARIANCE}
    curves = [marks.line(errors, style, label=name) for name, style in parts.items()]
    unbiased = marks.line(errors, theme.GUIDE, linestyle=":", linewidth=2, label="MSE at c = 1")
    place, point = marks.vertical(errors), marks.points(errors, theme.TRUTH, markersize=10)
    high = marks.outside(errors, theme.TRUTH, markersize=10)
    figure.legend(handles=[*curves, unbiased], loc="outside lower right", ncols=4, columnspacing=1)

    def update(c: float, n: int, mu: float) -> str:
        # The board is centred on μ = (mu, 0). Each coordinate of an observation has variance 1.
        misses = c * noise / np.sqrt(n) + [[(c - 1) * mu], [0]]
        darts.set_data(*misses)
        gone(*misses)
        centre.set_data([(c - 1) * mu], [0])
        origin.set_data([-mu], [0])
        grid = np.r_[factors, c]  # the last entry is the slider's
        bias2, variance = ((grid - 1) * mu) ** 2, 2 * grid**2 / n
        for curve, values in zip(curves, (bias2 + variance, bias2, variance), strict=True):
            curve.set_data(factors, values[:-1])
        mse, plain = bias2[-1] + variance[-1], 2 / n
        unbiased.set_data([0, 1.2], [plain, plain])
        place(c)
        point.set_data([c], [mse])
        above = factors[(bias2 + variance)[:-1] > 3.6]  # where the curve leaves, and the dot
        high(np.r_[above[-1:], c], np.r_[np.full(above[-1:].size, np.inf), mse])
        verdict = "better than" if mse < plain else "worse than"
        verdict = "the same as" if np.isclose(mse, plain) else verdict
        versus = f"That is {verdict} the unbiased sample mean, with {plain:.3f}."
        return (
            f"Bias² {bias2[-1]:.3f} + variance {variance[-1]:.3f} = MSE {mse:.3f}. "
            f"{'This is the unbiased sample mean.' if c == 1 else versus} "
            f"The darts' own mean squared miss is {np.mean(np.sum(misses**2, axis=0)):.2f}."
        )

    return update


_SIZES = [2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000]
_FIVE: dict[str, theme.Style] = {
    "constant 1": {"color": theme.GREY, "linestyle": "-"},
    "first observation": {"color": theme.ORANGE, "linestyle": (0, (6, 1.5))},
    "sample mean": theme.ESTIMATE,
    "mean + 1/n": {"color": theme.SKY, "linestyle": (0, (2, 1))},
    "sum / (n - 1)": {"color": theme.PURPLE, "linestyle": (0, (4, 1, 1, 1))},
}


@explorer(
    n=Steps(_SIZES, 10, label="sample size n"),
    epsilon=Slider(0.05, 1, 0.3, step=0.05, label="tolerance ε"),
    mu=Slider(-1, 3, 2, step=0.1, label="true mean μ"),
    presets={
        "Plenty of data": {"n": 10_000},
        "A strict ε": {"n": 10_000, "epsilon": 0.05},
        "μ = 1": {"n": 10_000, "mu": 1},
        "μ = 1.2": {"n": 10_000, "mu": 1.2},
    },
)
def consistency(figure: Figure, rng: np.random.Generator) -> Update:
    """Which of the five estimators stop missing μ as the sample grows?"""
    noise = rng.spawn(1)[0].standard_normal(max(_SIZES))
    sizes = np.unique(np.r_[np.geomspace(2, max(_SIZES), 70).round(), _SIZES]).astype(int)
    noise_sums = np.cumsum(noise)[sizes - 1]
    sample, chance = figure.subplots(1, 2, sharex=True)
    sample.set(title="One growing sample", ylabel="estimate − μ", ylim=(-2.7, 2.7))
    sample.set_yticks(range(-2, 3))
    chance.set(title="P[miss by more than ε]", ylim=(-0.04, 1.04))
    chance.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    for axes in (sample, chance):
        axes.set(xlabel="sample size n", xscale="log", xlim=(1.8, 12_000))
        axes.set_xticks([2, 10, 100, 1000, 10_000], ["2", "10", "100", "1,000", "10,000"])
        axes.minorticks_off()
    near = marks.band(sample, {"color": theme.LIGHT}, alpha=0.7, label="within ε of μ")
    paths = [marks.line(sample, style, linewidth=2, label=name) for name, style in _FIVE.items()]
    curves = [marks.line(chance, style, label=name, marker="o") for name, style in _FIVE.items()]
    places = [marks.vertical(axes) for axes in (sample, chance)]
    gone = marks.outside(sample, theme.GUIDE)
    chance.legend(
        handles=[*curves, sample.patches[0]], loc="upper left", bbox_to_anchor=(1, 1), markerscale=0
    )

    def update(n: int, epsilon: float, mu: float) -> str:
        sums, now = mu * sizes + noise_sums, int(np.searchsorted(sizes, n))
        rules = (1, mu + noise[0], sums / sizes, (sums + 1) / sizes, sums / (sizes - 1))
        errors = np.array(np.broadcast_arrays(*rules)) - mu
        near([1.8, 12_000], -epsilon, epsilon)
        gone(sizes, errors)
        for place in places:
            place(n)
        said = []
        for name, path, curve, error in zip(_FIVE, paths, curves, errors, strict=True):
            misses = estimators.miss_probability(name, epsilon, n=sizes, mu=mu)
            path.set_data(sizes, error)
            curve.set(data=(sizes, misses), markevery=[now])
            said.append(f"{misses[now]:.1%} for “{name}”")
        return f"At n = {n:,} the chance of a miss by over {epsilon:g} is {', '.join(said)}."

    return update
