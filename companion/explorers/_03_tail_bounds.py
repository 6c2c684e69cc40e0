"""Markov and Chebyshev beside the truth, and beside the Gaussian rules."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from companion import bounds
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Undefined, Update, explorer, marks, theme
from companion.distributions import SALARIES, Discrete, gaussian_density, gaussian_tail

_ABOVE: theme.Style = {
    "ncols": 2,
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "handlelength": 1,
}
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
        axes.plot(t, tail(t), label="true tail", clip_on=False, **theme.TRUTH)
    area = proof.fill_between(t, tail(t), color=theme.LIGHT, label="area under the tail: the mean")
    rectangle = marks.band(proof, theme.BOUND, alpha=0.6, label="rectangle: a · P[Z ≥ a]")
    proof.legend(handles=[area, proof.patches[0]])
    compare.plot(t[1:], bounds.markov(1, t[1:]), label="Markov: 1/k", **theme.BOUND)
    compare.legend()
    if distribution == "salaries":
        theme.label(proof, 6.2, 0.07, "height 0.01, on to 100 means →", theme.TRUTH, ha="right")
    place = marks.vertical(compare)
    on_bound = marks.points(compare, theme.BOUND, markersize=12)
    on_tail = [marks.points(axes, theme.TRUTH, clip_on=False) for axes in (proof, compare)]

    def update(k: float) -> str:
        truth, bound = float(tail(np.array(k))), float(bounds.markov(1, k))
        rectangle([0, k], 0, truth)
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
    jumps = np.abs(z.values - z.mean)
    grid = np.sort(np.r_[np.linspace(0.01, end, 100), jumps, jumps + 1e-6])
    return grid[(grid >= 0.01) & (grid <= end)]


@explorer(
    a=Slider(0.1, 2, 0.9, step=0.05, label="distance a"),
    loss=Slider(0, 1, 0.1, step=0.01, label="P[loss]"),
    draw=Slider(0, 1, 0.8, step=0.01, label="P[draw]"),
    win=Slider(0, 1, 0.1, step=0.01, label="P[win]"),
    shares=("loss", "draw", "win"),
    presets={
        "The lecture's numbers": {},
        "Chebyshev is exact": {"a": 1},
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
    near = marks.bars(match, {"color": theme.LIGHT}, label="nearer than a")
    far = marks.bars(match, theme.TRUTH, label="a or further")
    bell, peak = marks.line(match, theme.GAUSSIAN), marks.outside(match, theme.GAUSSIAN)
    fences = marks.line(match, theme.GUIDE)
    match.legend(**_ABOVE)

    tails.set(title="P[|Z − E[Z]| ≥ a]", xlabel="distance a", xlim=(0, 2.05), ylim=(-0.02, 1.05))
    true_tail = marks.line(tails, theme.TRUTH, label="truth")
    normal = marks.line(tails, theme.GAUSSIAN, label="Gaussian")
    chebyshev = marks.line(tails, theme.BOUND, label="Chebyshev")
    absolute = marks.line(tails, theme.SECOND_BOUND, label="Markov on\n|Z − E[Z]|", linewidth=2)
    broken = marks.band(tails, theme.GAUSSIAN, label="Gaussian\nis too low", alpha=0.25)
    place, point = marks.vertical(tails), marks.points(tails, theme.TRUTH)
    tails.legend(loc="upper left", bbox_to_anchor=(1, 1))

    def update(a: float, loss: float, draw: float, win: float) -> str:
        z = Discrete([-1, 0, 1], [loss, draw, win])
        sigma, distances = _sigma(z), np.abs(z.values - z.mean)
        is_far = distances >= a - 1e-9
        near(z.values, z.probabilities * ~is_far, 0.4)
        far(z.values, z.probabilities * is_far, 0.4)
        x = z.mean + sigma * np.linspace(-4, 4, 81)
        density = gaussian_density(x, mean=z.mean, sigma=sigma)
        bell.set_data(x, density)
        peak(z.mean, density.max())
        fences.set_data(z.mean + np.array([-a, -a, np.nan, a, a]), [0, 1.3, np.nan, 0, 1.3])

        grid, mean_distance = _grid_with_jumps(z, 2.05), z.probabilities @ distances
        truth, promise = z.tail(grid), gaussian_tail(grid, sigma=sigma)
        true_tail.set_data(grid, truth)
        normal.set_data(grid, promise)
        chebyshev.set_data(grid, bounds.chebyshev(z.variance, grid))
        absolute.set_data(grid, bounds.markov(mean_distance, grid))
        broken(grid, promise, np.maximum(truth, promise))
        place(a)
        point.set_data([a], [z.tail(a)])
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
    near = marks.bars(masses, {"color": theme.LIGHT}, label="nearer than a")
    far = marks.bars(masses, theme.TRUTH, label="a or further")
    masses.legend(**_ABOVE)
    ratios.set(title="True tail ÷ what the rule says", xlabel="distance a", yscale="log")
    ratios.set(xlim=(0.4, 4.1), ylim=(0.007, 140))
    ratios.set_yticks([0.01, 0.1, 1, 10, 100], ["≤ 0.01", "0.1", "1", "10", "≥ 100"])
    ratios.minorticks_off()
    ratios.axhspan(1, 140, color="#eaeaea", label="rule broken")
    ratios.axhline(1, color=theme.GREY, linewidth=1)
    rules = {"Gaussian": theme.GAUSSIAN, "Chebyshev": theme.BOUND}
    curves = [marks.line(ratios, style, label=name, clip_on=False) for name, style in rules.items()]
    place = marks.vertical(ratios)
    dots = [marks.points(ratios, style, clip_on=False) for style in rules.values()]
    ratios.legend(loc="upper left", bbox_to_anchor=(1, 1))

    def update(a: float, p1: float, p2: float, p3: float, p4: float, p5: float) -> str:
        z = Discrete(range(-2, 3), [p1, p2, p3, p4, p5])
        sigma = _sigma(z)
        is_far = np.abs(z.values - z.mean) >= a - 1e-9
        near(z.values, z.probabilities * ~is_far, 0.7)
        far(z.values, z.probabilities * is_far, 0.7)
        grid = _grid_with_jumps(z, 4.1)
        grid = np.r_[grid[grid >= 0.4], a]  # the last entry is the slider's
        truth = z.tail(grid)
        says = [gaussian_tail(grid, sigma=sigma), bounds.chebyshev(z.variance, grid)]
        for rule, curve, dot in zip(says, curves, dots, strict=True):
            ratio = np.clip(truth / np.maximum(rule, 1e-300), 0.01, 100)
            curve.set_data(grid[:-1], ratio[:-1])
            dot.set_data([a], ratio[-1:])
        place(a)
        normal, chebyshev = (_verdict(truth[-1], rule[-1]) for rule in says)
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
    return f"{says}: broken" if truth > rule else f"{says}: it holds"
