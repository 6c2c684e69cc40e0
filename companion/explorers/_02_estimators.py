"""What shrinking does to an estimator's bias and variance, and what more data does to both."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from companion import estimators
from companion.authoring import Slider, Steps, Update, explorer, marks, theme
from companion.explorers._moving_labels import moving_label, stacked_labels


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
    board, errors = figure.subplots(1, 2, width_ratios=[1, 1.5])
    board.set(title="150 samples, 150 darts", xlim=(-3.3, 3.3), ylim=(-3.3, 3.3))
    board.set(aspect="equal", xticks=[], yticks=[])
    board.spines[:].set_visible(False)
    for radius, shade in {3: "#e8e8e8", 2: theme.LIGHT, 1: "#bcbcbc"}.items():
        board.add_artist(Circle((0, 0), radius, color=shade))
    darts = marks.points(board, theme.ESTIMATE, markersize=4.5, markeredgewidth=0, label="estimate")
    aim = marks.line(board, theme.BIAS, linestyle="-", linewidth=5, solid_capstyle="butt")
    ring = {"markerfacecolor": "white", "markeredgewidth": 2.5, "markersize": 13}
    centre = marks.points(board, theme.ESTIMATE, **ring)
    marks.points(board, theme.TRUTH).set_data([0], [0])
    origin = marks.points(board, theme.TRUTH, marker="x", markeredgewidth=2.5)
    gone = marks.outside(board, theme.ESTIMATE)
    theme.label(board, 0.25, 0, "μ", theme.TRUTH, va="center")
    name_origin = moving_label(board, "0", theme.TRUTH, ha="center")
    board.set_xlabel("○ the average dart", color=theme.BLUE)
    marks.grip(board, "mu", at=lambda mu: -mu, near=lambda: 0)

    errors.set(title="MSE = bias² + variance", xlabel="shrink factor c", ylabel="squared error")
    errors.set(xlim=(-0.03, 1.6), ylim=(0, 3.6), xticks=np.linspace(0, 1.2, 7), yticks=range(4))
    errors.spines["bottom"].set_bounds(-0.03, 1.2)
    parts = {"bias²": theme.BIAS, "variance": theme.VARIANCE, "MSE": theme.TRUTH}
    curves = [marks.line(errors, style, label=name) for name, style in parts.items()]
    unbiased = marks.line(errors, theme.GUIDE, linestyle=":", linewidth=2)
    place, point = marks.vertical(errors), marks.points(errors, theme.TRUTH, markersize=10)
    high = marks.outside(errors, theme.TRUTH, markersize=10)
    names = stacked_labels(errors, parts | {"MSE at c = 1": theme.GUIDE})
    marks.grip(errors, "c")

    def update(c: float, n: int, mu: float) -> str:
        # The board is centred on μ = (mu, 0). Each of an observation's two coordinates has
        # variance 1, so the sample mean has 1/n in each.
        plain = 2 / n
        now = estimators.shrunk(c, truth=mu, variance=plain)
        misses = c * noise / np.sqrt(n) + [[now.bias], [0]]
        darts.set_data(*misses)
        gone(*misses)
        aim.set_data([0, now.bias], [0, 0])
        centre.set_data([now.bias], [0])
        origin.set_data([-mu], [0])
        name_origin(-mu, -0.5)
        every = (estimators.shrunk(factor, truth=mu, variance=plain) for factor in factors)
        heights = np.array([(each.bias**2, each.variance, each.mse) for each in every]).T
        for curve, values in zip(curves, heights, strict=True):
            curve.set_data(factors, values)
        unbiased.set_data([0, 1.2], [plain, plain])
        names(1.23, [*heights[:, -1], plain])
        place(c)
        point.set_data([c], [now.mse])
        above = factors[heights[2] > 3.6][-1:]  # where the curve leaves the frame
        high(np.r_[above, c], np.r_[np.full(above.size, np.inf), now.mse])
        verdict = "better than" if now.mse < plain else "worse than"
        verdict = "the same as" if np.isclose(now.mse, plain) else verdict
        versus = f"That is {verdict} the unbiased sample mean, with {plain:.3f}."
        return (
            f"Bias² {now.bias**2:.3f} + variance {now.variance:.3f} = MSE {now.mse:.3f}. "
            f"{'This is the unbiased sample mean.' if c == 1 else versus}"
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
    sample, chance = figure.subplots(1, 2, width_ratios=[1, 1.65])
    sample.set(title="One growing sample", ylabel="estimate − μ", ylim=(-2.7, 2.7))
    sample.set_yticks(range(-2, 3))
    chance.set_title("Chance of a miss by more than ε", loc="left")
    chance.set(ylim=(-0.04, 1.04))
    chance.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    for axes, right in ((sample, 12_000), (chance, 2e6)):  # with room for the curves' names
        axes.set(xlabel="sample size n", xscale="log", xlim=(1.8, right))
        axes.set_xticks([2, 10, 100, 1000, 10_000], ["2", "10", "100", "1,000", "10,000"])
        axes.spines["bottom"].set_bounds(1.8, 12_000)
        axes.minorticks_off()
    near = marks.band(sample, {"color": theme.LIGHT}, alpha=0.7)
    name_near = moving_label(sample, "μ ± ε", theme.GUIDE, ha="right", va="bottom")
    paths = [marks.line(sample, style, linewidth=2, label=name) for name, style in _FIVE.items()]
    curves = [marks.line(chance, style, label=name, marker="o") for name, style in _FIVE.items()]
    places = [marks.vertical(axes) for axes in (sample, chance)]
    gone, names = marks.outside(sample, theme.GUIDE), stacked_labels(chance, _FIVE)
    marks.grip(sample, "epsilon", along="y")
    marks.grip(chance, "n")

    def update(n: int, epsilon: float, mu: float) -> str:
        errors = [estimators.running_estimate(name, mu + noise, sizes) - mu for name in _FIVE]
        misses = [estimators.miss_probability(name, epsilon, n=sizes, mu=mu) for name in _FIVE]
        now = int(np.searchsorted(sizes, n))
        for path, curve, error, miss in zip(paths, curves, errors, misses, strict=True):
            path.set_data(sizes, error)
            curve.set(data=(sizes, miss), markevery=[now])
        near([1.8, 12_000], -epsilon, epsilon)
        name_near(11_000, epsilon + 0.08)
        gone(sizes, np.array(errors))
        names(16_000, [miss[-1] for miss in misses])
        for place in places:
            place(n)
        constant, first, mean = (miss[now] for miss in misses[:3])
        return (
            f"At n = {n:,} the chance of a miss by over {epsilon:g} is {mean:.1%} for “sample "
            f"mean”, {first:.1%} for “first observation” and {constant:.1%} for “constant 1”."
        )

    return update
