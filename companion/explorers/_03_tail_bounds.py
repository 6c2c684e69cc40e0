"""Markov and Chebyshev beside the truth, and beside the Gaussian rules."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from companion import bounds
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Undefined, Update, explorer, marks, theme
from companion.distributions import (
    SALARIES,
    Discrete,
    distance_from_mean,
    gaussian_cutoff,
    gaussian_density,
    gaussian_tail,
)
from companion.explorers._moving_labels import moving_label, stacked_labels

_DIE = Discrete(range(1, 7), [1 / 6] * 6)
_ALL_OR_NOTHING = Discrete([0, 4], [0.75, 0.25])

# P[Z >= t E Z] as a function of t: measured in means, all these fit one pair of axes.
_TAILS: dict[str, Callable[[Floats], Floats]] = {
    "waiting time": lambda t: np.exp(-t),
    "die": lambda t: _DIE.at_least(t * _DIE.mean),
    "all or nothing": lambda t: _ALL_OR_NOTHING.at_least(t * _ALL_OR_NOTHING.mean),
    "salaries": lambda t: SALARIES.at_least(t * SALARIES.mean),
}


@explorer(
    k=Slider(0.1, 6, 1.5, step=0.1, label="k = a / E[Z]"),
    distribution=Menu(list(_TAILS), label="distribution"),
    presets={
        "Twice the mean": {"k": 2},
        "All or nothing": {"distribution": "all or nothing", "k": 4},
        "The lecture's salaries": {"distribution": "salaries", "k": 0.1},
    },
)
def markov(figure: Figure, distribution: str) -> Update:
    """The proof of Markov's inequality: a rectangle under a curve whose area is the mean."""
    tail = _TAILS[distribution]
    t = np.linspace(0, 6.2, 1241)
    proof, compare = figure.subplots(1, 2, sharey=True)
    proof.set(title="The rectangle fits under the tail", ylabel="probability", ylim=(0, 1.05))
    compare.set(title="So the tail stays under 1/k")
    for axes in (proof, compare):
        axes.set(xlabel="threshold, in multiples of the mean", xlim=(0, 6.2))
        axes.plot(t, tail(t), clip_on=False, **theme.TRUTH)
        marks.grip(axes, "k")
    proof.fill_between(t, tail(t), color=theme.LIGHT)
    rectangle = marks.band(proof, theme.BOUND, alpha=0.6)
    theme.label(proof, 6.2, 0.92, "grey area: the mean", theme.GUIDE, ha="right")
    covered = moving_label(proof, "", theme.BOUND, ha="right")
    compare.plot(t[1:], bounds.markov(1, t[1:]), **theme.BOUND)
    theme.label(compare, 1.7, 0.7, "Markov: 1/k", theme.BOUND)
    theme.label(compare, 6.2, 0.04, "true tail", theme.TRUTH, ha="right")
    if distribution == "salaries":
        theme.label(proof, 6.2, 0.07, "height 0.01, on to 100 means →", theme.TRUTH, ha="right")
    place = marks.vertical(compare)
    on_bound = marks.points(compare, theme.BOUND, markersize=12)
    on_tail = [marks.points(axes, theme.TRUTH, clip_on=False) for axes in (proof, compare)]

    def update(k: float) -> str:
        truth, bound = float(tail(np.array(k))), float(bounds.markov(1, k))
        rectangle([0, k], 0, truth)
        covered(6.2, 0.85, f"rectangle: {k * truth:.1%} of it")
        place(k)
        on_bound.set_data([k], [bound])
        for point in on_tail:
            point.set_data([k], [truth])
        says = f"allows at most {bound:.1%}" if k > 1 else "says nothing for k ≤ 1"
        return (
            f"Z reaches {k:g} times its mean with probability {truth:.1%}; Markov {says}. "
            f"The rectangle covers {k * truth:.1%} of the area under the tail."
        )

    return update


def _sigma(z: Discrete) -> float:
    """The standard deviation, if there is any spread to draw."""
    if z.variance < 1e-12:
        raise Undefined(
            "One outcome is certain, so the variance is 0 and the Gaussian is undefined. "
            "Give another outcome some probability."
        )
    return z.variance**0.5


def _grid_with_jumps(z: Discrete, end: float) -> Floats:
    """Distances up to `end`, with a point on each side of every jump of the tail."""
    jumps = distance_from_mean(z).values
    grid = np.sort(np.r_[np.linspace(0.01, end, 100), jumps, jumps + 1e-6])
    return grid[(grid >= 0.01) & (grid <= end)]


def _masses(axes: Axes, sliders: dict[str, int], width: float) -> Callable[[Discrete, float], None]:
    """A bar to drag for each value of Z, and the function that blackens those a or more away."""
    axes.set_title("Black: a or more from the mean")
    near, far = marks.bars(axes, {"color": theme.LIGHT}), marks.bars(axes, theme.TRUTH)
    tops = marks.points(axes, theme.TRUTH, markerfacecolor="white", clip_on=False, zorder=3)
    fences = [marks.vertical(axes), marks.vertical(axes)]
    for name, value in sliders.items():
        marks.grip(axes, name, along="y", near=lambda value=value: value)

    def show(z: Discrete, a: float) -> None:
        is_far = distance_from_mean(z).values >= a - 1e-9
        near(z.values, z.probabilities * ~is_far, width)
        far(z.values, z.probabilities * is_far, width)
        tops.set_data(z.values, z.probabilities)
        for fence, x in zip(fences, (z.mean - a, z.mean + a), strict=True):
            fence(x)

    return show


@explorer(
    a=Slider(0.1, 2, 0.9, step=0.05, label="distance a"),
    loss=Slider(0, 1, 0.1, step=0.01, label="P[loss]"),
    draw=Slider(0, 1, 0.8, step=0.01, label="P[draw]"),
    win=Slider(0, 1, 0.1, step=0.01, label="P[win]"),
    shares=("loss", "draw", "win"),
    presets={
        "The lecture's numbers": {},
        "Chebyshev is exact": {"a": 1},
        "A cautious team": {"loss": 0.05, "draw": 0.9, "win": 0.05, "a": 0.95},
        "No draws": {"loss": 0.5, "draw": 0, "win": 0.5, "a": 1.2},
        "A strong team": {"loss": 0.05, "draw": 0.15, "win": 0.8, "a": 1.5},
    },
)
def soccer(figure: Figure) -> Update:
    """How often does a match end at least a from the mean, and who gets that right?"""
    match, tails = figure.subplots(1, 2, width_ratios=[1, 1.25])
    match.set(xlim=(-2.1, 2.1), ylim=(0, 1.3))
    match.set(ylabel="probability, or density", xlabel="result Z")
    match.set_xticks([-1, 0, 1], ["−1 loss", "0 draw", "+1 win"])
    show_masses = _masses(match, {"loss": -1, "draw": 0, "win": 1}, 0.4)
    bell, peak = marks.line(match, theme.GAUSSIAN), marks.outside(match, theme.GAUSSIAN)

    tails.set(title="P[|Z − E[Z]| ≥ a]", xlabel="distance a", xlim=(0, 2.05), ylim=(-0.02, 1.12))
    true_tail, normal = marks.line(tails, theme.TRUTH), marks.line(tails, theme.GAUSSIAN)
    chebyshev = marks.line(tails, theme.BOUND)
    absolute = marks.line(tails, theme.SECOND_BOUND, linewidth=2)
    broken = marks.band(tails, theme.GAUSSIAN, alpha=0.25)
    place, point = marks.vertical(tails), marks.points(tails, theme.TRUTH)
    name_truth = moving_label(tails, "truth", theme.TRUTH, va="bottom")
    name_normal = moving_label(tails, "Gaussian", theme.GAUSSIAN, ha="right")
    name_chebyshev = moving_label(tails, "Chebyshev", theme.BOUND)
    name_absolute = moving_label(tails, "Markov", theme.SECOND_BOUND, ha="right", va="bottom")
    marks.grip(tails, "a")

    def update(a: float, loss: float, draw: float, win: float) -> str:
        z = Discrete([-1, 0, 1], [loss, draw, win])
        sigma = _sigma(z)
        show_masses(z, a)
        x = z.mean + sigma * np.linspace(-4, 4, 81)
        density = gaussian_density(x, mean=z.mean, sigma=sigma)
        bell.set_data(x, density)
        peak(z.mean, density.max())

        grid, mean_distance = _grid_with_jumps(z, 2.05), distance_from_mean(z).mean
        truth, promise = z.tail(grid), gaussian_tail(grid, sigma=sigma)
        true_tail.set_data(grid, truth)
        normal.set_data(grid, promise)
        chebyshev.set_data(grid, bounds.chebyshev(z.variance, grid))
        absolute.set_data(grid, bounds.markov(mean_distance, grid))
        broken(grid, promise, np.maximum(truth, promise))
        place(a)
        point.set_data([a], [z.tail(a)])
        name_truth(0.03, truth[0] + 0.025)
        height = 0.15 if 0.24 < truth[0] < 0.45 else 0.38  # clear of the truth's name
        name_normal(max(0.38, sigma * gaussian_cutoff((height + 0.05) / 2)), height)
        name_chebyshev(sigma / np.sqrt(0.85) + 0.06, 0.88)
        name_absolute(2.05, bounds.markov(mean_distance, 1.75) + 0.02)
        return (
            f"{z.tail(a):.1%} of matches end {a:g} or more from the mean. A Gaussian with the "
            f"same σ = {sigma:.2f} promises {_percent(gaussian_tail(a, sigma=sigma))}. "
            f"Chebyshev allows at most {bounds.chebyshev(z.variance, a):.1%}, and Markov on the "
            f"distance at most {bounds.markov(mean_distance, a):.1%}."
        )

    return update


_MASSES = {"p1": (-2, 0.06), "p2": (-1, 0.25), "p3": (0, 0.38), "p4": (1, 0.25), "p5": (2, 0.06)}


@explorer(
    a=Slider(0.5, 4, 1.5, step=0.1, label="distance a"),
    **{  # type: ignore[arg-type]
        name: Slider(0, 1, mass, step=0.01, label=f"P[Z = {value}]".replace("-", "−"))
        for name, (value, mass) in _MASSES.items()
    },
    shares=list(_MASSES),
    presets={
        "Rare extremes": {"p1": 0.02, "p2": 0, "p3": 0.96, "p4": 0, "p5": 0.02, "a": 2},
        "One rare disaster": {"p1": 0.05, "p2": 0, "p3": 0, "p4": 0, "p5": 0.95, "a": 3.8},
        "A fair coin": {"p1": 0, "p2": 0.5, "p3": 0, "p4": 0.5, "p5": 0, "a": 1},
    },
)
def break_the_bound(figure: Figure) -> Update:
    """Move the masses, and try to push the true tail above what each rule allows."""
    masses, ratios = figure.subplots(1, 2, width_ratios=[1, 1.3])
    masses.set(xlabel="value of Z", ylabel="probability")
    masses.set(xlim=(-2.6, 2.6), ylim=(0, 1.02), xticks=range(-2, 3), yticks=[0, 0.5, 1])
    show_masses = _masses(masses, {name: value for name, (value, _) in _MASSES.items()}, 0.7)
    ratios.set(title="True tail ÷ what the rule says", xlabel="distance a", yscale="log")
    ratios.set(xlim=(0.4, 5.1), ylim=(0.007, 1.5e5), xticks=range(1, 5))
    ratios.set_yticks([0.01, 1, 100, 1e4], ["≤ 0.01", "1", "100", "10,000"])
    ratios.minorticks_off()
    ratios.axhspan(1, 1.5e5, color="#eaeaea")
    ratios.axhline(1, color=theme.GREY, linewidth=1)
    ratios.text(0.45, 3e4, "rule broken", color=theme.GREY)
    rules = {"Chebyshev": theme.BOUND, "Gaussian": theme.GAUSSIAN}
    curves = [marks.line(ratios, style, label=name) for name, style in rules.items()]
    place, names = marks.vertical(ratios), stacked_labels(ratios, rules)
    dots = [marks.points(ratios, style) for style in rules.values()]
    high = marks.outside(ratios, theme.GAUSSIAN, markersize=10)
    marks.grip(ratios, "a")

    def update(a: float, p1: float, p2: float, p3: float, p4: float, p5: float) -> str:
        z = Discrete(range(-2, 3), [p1, p2, p3, p4, p5])
        sigma = _sigma(z)
        show_masses(z, a)
        grid = _grid_with_jumps(z, 4.1)
        grid = np.r_[grid[z.tail(grid) > 0], a]  # the curves end with the tail; then the slider's
        truth = z.tail(grid)
        says = np.array([bounds.chebyshev(z.variance, grid), gaussian_tail(grid, sigma=sigma)])
        factors = np.maximum(truth / np.maximum(says, 1e-300), 0.01)
        for factor, curve, dot in zip(factors, curves, dots, strict=True):
            curve.set_data(grid[:-1], factor[:-1])
            dot.set_data([a], factor[-1:])
        high(grid[-2:], factors[1, -2:])
        names(grid[-2] + 0.1, factors[:, -2])
        place(a)
        chebyshev, normal = (_verdict(truth[-1], rule[-1]) for rule in says)
        return (
            f"Z lands {a:g} or more from its mean with probability {truth[-1]:.1%}. "
            f"The Gaussian rule says {normal}. Chebyshev says at most {chebyshev}."
        )

    return update


def _percent(p: float | Floats) -> str:
    return f"{p:.1%}" if p >= 0.001 else "under 0.1%"


def _verdict(truth: float, rule: float) -> str:
    says = _percent(rule)
    if np.isclose(truth, rule, rtol=1e-9, atol=0) and truth > 0:
        return f"{says}: met exactly"
    if truth <= rule:
        return f"{says}: it holds"
    factor = "over a million" if truth > 1e6 * rule else f"{float(f'{truth / rule:.3g}'):,g}"
    return f"{says}: broken by a factor of {factor}"
