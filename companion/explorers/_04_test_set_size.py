"""How close a test error comes to the true error, and how many examples that takes."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from numpy.random import Generator

from companion import bounds
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.explorers._moving_labels import moving_label, stacked_labels

_THOUSANDS = "{x:,.0f}"


class _Source(NamedTuple):
    draw: Callable[[Generator, tuple[int, int]], np.ndarray]
    centre: float
    C: float  # a bound on the variance
    limits: tuple[float, float]


_NO_MEAN = "no mean (Cauchy)"
_SOURCES = {
    "0/1 loss": _Source(lambda rng, size: 1.0 * (rng.random(size) < 0.4), 0.4, 1 / 4, (-0.1, 1.1)),
    "squared loss": _Source(lambda rng, size: rng.standard_normal(size) ** 2, 1, 2, (-0.5, 4)),
    _NO_MEAN: _Source(lambda rng, size: rng.standard_cauchy(size), 0, 1, (-6, 6)),
}
_RUNS, _DRAWN = 400, 12
_LENGTHS = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000]


@explorer(
    m=Steps(_LENGTHS, 100, label="test size m"),
    delta=Slider(0.01, 0.5, 0.25, step=0.01, label="δ"),
    distribution=Menu(list(_SOURCES), label="distribution"),
    presets={
        "The lecture's numbers": {"m": 1000, "delta": 0.1},
        "Each m, not every m": {"m": 2000, "delta": 0.4},
        "No mean": {"m": 2000, "distribution": _NO_MEAN},
    },
)
def running_mean(figure: Figure, rng: Generator, distribution: str) -> Update:
    """Means of ever more examples, and the band that the law of large numbers promises."""
    source, longest = _SOURCES[distribution], _LENGTHS[-1]
    every = np.arange(1, longest + 1)
    means = source.draw(rng, (_RUNS, longest)).cumsum(axis=1) / every
    strain = (means - source.centre) ** 2 * every / source.C  # outside the band at 1/δ or more
    sizes = np.union1d(np.geomspace(1, longest, 90).round().astype(int), _LENGTHS)
    worst_strain = np.maximum.accumulate(strain, axis=1)[:, sizes - 1]
    means, strain = means[:, sizes - 1], strain[:, sizes - 1]

    paths, shares = figure.subplots(1, 2, width_ratios=[1, 1.1])
    for axes, right in ((paths, 1.15 * longest), (shares, 30 * longest)):
        axes.set(xscale="log", xlim=(1, right), xlabel="test size m", xticks=[1, 10, 100, 1000])
        axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
        axes.minorticks_off()
        marks.grip(axes, "m")
    paths.set(title=f"{_DRAWN} growing test sets", ylabel="mean so far", ylim=source.limits)
    paths.plot(sizes, means[:_DRAWN].T, color=theme.GREEN, linewidth=1, alpha=0.6)
    has_mean = distribution != _NO_MEAN
    paths.axhline(source.centre, **theme.TRUTH)
    middle = "true mean" if has_mean else "centre"
    theme.label(paths, 1.15, source.centre, middle, theme.TRUTH, va="center")
    edges = marks.line(paths, theme.BOUND)
    band = "band ±√(C/(δm))" if has_mean else "band, if C were 1"
    band_name = moving_label(paths, band, theme.BOUND, va="bottom")
    now, gone = marks.points(paths, theme.TEST, markersize=6), marks.outside(paths, theme.TEST)

    shares.set(title=f"How many of {_RUNS} are outside the band?", ylim=(-0.04, 1.04))
    shares.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    shares.spines["bottom"].set_bounds(1, longest)
    styles = {
        "at this m": theme.TEST | {"linestyle": "-"},
        "δ allows": theme.BOUND,
        "ever so far": theme.SECOND_BOUND,
    }
    at_m, allowed, by_m = (marks.line(shares, style) for style in styles.values())
    names, dot = stacked_labels(shares, styles), marks.points(shares, theme.TEST)
    marks.grip(shares, "delta", along="y")
    places = [marks.vertical(axes) for axes in (paths, shares)]

    def update(m: int, delta: float) -> str:
        here = np.searchsorted(sizes, m)
        radius = np.sqrt(source.C / (delta * sizes))
        edges.set_data(np.r_[sizes, np.nan, sizes], source.centre + np.r_[radius, np.nan, -radius])
        now.set_data(np.full(_DRAWN, m), means[:_DRAWN, here])
        gone(m, means[:_DRAWN, here])
        outside, ever = ((s * delta >= 1 - 1e-9).mean(axis=0) for s in (strain, worst_strain))
        allowed.set_data([1, longest], [delta, delta])
        at_m.set_data(sizes, outside)
        by_m.set_data(sizes, ever)
        dot.set_data([m], [outside[here]])
        names(1.25 * longest, [outside[-1], delta, ever[-1]])
        top = source.limits[1] - 0.08 * np.ptp(source.limits)
        band_name(40, min(source.centre + 1.1 * radius[np.searchsorted(sizes, 40)], top))
        for place in places:
            place(m)
        if not has_mean:
            return (
                f"With no true mean, nothing is promised. At m = {m:,}, half of {_RUNS} averages "
                f"lie further than {np.median(np.abs(means[:, here])):.2f} from the centre, and "
                f"{outside[here]:.1%} are outside the band that a variance of 1 would give."
            )
        return (
            f"At m = {m:,} the band is ±{radius[here]:.3f}. Of {_RUNS} test sets, "
            f"{outside[here]:.1%} are outside it there, and δ allows a probability of {delta:.0%}. "
            f"{ever[here]:.1%} have been outside at some size up to m."
        )

    return update


_METHODS = {
    "chebyshev": ("Chebyshev", theme.BOUND),
    "hoeffding": ("Hoeffding", theme.SECOND_BOUND),
    "exact": ("exact", theme.TRUTH),
    "normal": ("normal", theme.GAUSSIAN),
}
_EPSILONS = [0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2]
_DELTAS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2]


@lru_cache(maxsize=len(_EPSILONS))
def _sizes(epsilon: float) -> list[list[int]]:
    """A row for each method, a column for each δ."""
    return [[bounds.required_test_size(epsilon, d, how) for d in _DELTAS] for how in _METHODS]


@explorer(
    epsilon=Steps(_EPSILONS, 0.05, label="tolerance ε"),
    delta=Steps(_DELTAS, 0.1, label="δ"),
    presets={
        "±0.05, 90% sure": {},
        "±0.05, 99% sure": {"delta": 0.01},
        "±0.005, 90% sure": {"epsilon": 0.005},
    },
)
def test_size_planner(figure: Figure) -> Update:
    """How many test examples put the test error within ε, except with probability δ?"""
    asked, curves = figure.subplots(1, 2, sharey=True, width_ratios=[1.1, 1])
    asked.set(title="What each method asks for", ylabel="test size m", yscale="log")
    asked.set(ylim=(5, 4e7), xlim=(-0.6, 3.6), yticks=10 ** np.arange(1, 8))
    names = ["Chebyshev", "Hoeffding", "exact\nbinomial", "normal (no\nguarantee)"]
    asked.set_xticks(range(4), names)
    asked.yaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
    curves.set(title="The price of being surer", xscale="log", xlim=(0.0008, 2.5))
    curves.spines["bottom"].set_bounds(0.0008, _DELTAS[-1])
    curves.set_xticks([0.001, 0.01, 0.1], ["0.001", "0.01", "0.1"])
    curves.set_xlabel("accepted chance of a miss δ")
    for axes in (asked, curves):
        axes.minorticks_off()
    styles = [style for _, style in _METHODS.values()]
    bars = [marks.band(asked, style, alpha=1) for style in styles]
    numbers = [moving_label(asked, "", theme.TRUTH, ha="center", va="bottom") for _ in styles]
    lines = [marks.line(curves, style) for style in styles]
    dots = [marks.points(curves, style) for style in styles]
    place = marks.vertical(curves)
    curve_names = stacked_labels(curves, dict(_METHODS.values()))
    marks.grip(curves, "delta")

    def update(epsilon: float, delta: float) -> str:
        sizes = [row[_DELTAS.index(delta)] for row in _sizes(epsilon)]
        for x, m in enumerate(sizes):
            bars[x]([x - 0.3, x + 0.3], 1, m)
            numbers[x](x, 1.1 * m, f"{m:,}")
            lines[x].set_data(_DELTAS, _sizes(epsilon)[x])
            dots[x].set_data([delta], [m])
        place(delta)
        curve_names(1.25 * _DELTAS[-1], [row[-1] for row in _sizes(epsilon)])
        return (
            f"To be {100 * (1 - delta):g}% sure that the test error is within ±{epsilon:g} of the "
            f"true error, Chebyshev asks for {sizes[0]:,} examples, Hoeffding for {sizes[1]:,} and "
            f"the exact binomial for {sizes[2]:,}. The normal approximation suggests {sizes[3]:,}."
        )

    return update


_TEST_SETS = 50
_TEST_SIZES = [10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000]
_TRUE_ERRORS = np.arange(1, 201) / 400


@lru_cache(maxsize=32)
def _intervals(m: int, delta: float, method: str) -> tuple[Floats, Floats]:
    """The interval for 0, 1, ..., m errors."""
    return bounds.error_intervals(np.arange(m + 1), m, delta, method)


@explorer(
    true_error=Slider(0.01, 0.5, 0.2, step=0.01, label="true error R"),
    m=Steps(_TEST_SIZES, 50, label="test size m"),
    delta=Steps(_DELTAS[3:], 0.05, label="δ"),
    method=Menu(list(_METHODS), "exact", label="method"),
    presets={
        "A good classifier, normal": {"true_error": 0.02, "method": "normal"},
        "The same, exact": {"true_error": 0.02},
        "Safe and wide": {"method": "chebyshev"},
    },
)
def interval_coverage(figure: Figure, rng: Generator) -> Update:
    """Each test set gives an interval. How many of them contain the true error?"""
    luck = rng.random((_TEST_SETS, _TEST_SIZES[-1]))  # an example is an error if this is below R
    x = np.arange(1, _TEST_SETS + 1)
    sets, exact = figure.subplots(1, 2, width_ratios=[1.15, 1])
    sets.set_title(f"Intervals from {_TEST_SETS} test sets")
    sets.set(xlabel="test set", ylabel="error", xlim=(0, _TEST_SETS + 10), ylim=(-0.02, 0.7))
    sets.set_xticks(range(0, _TEST_SETS + 1, 10))
    sets.spines["bottom"].set_bounds(0, _TEST_SETS)
    truth = marks.line(sets, theme.TRUTH, zorder=1)
    truth_name = moving_label(sets, "true\nerror", theme.TRUTH)
    hits = marks.line(sets, theme.TEST, linestyle="-", linewidth=2)
    misses = marks.line(sets, theme.BOUND, linestyle="-", solid_capstyle="butt")
    dots = marks.points(sets, theme.TEST, markersize=4)
    crosses = marks.points(sets, theme.BOUND, marker="X")
    above = marks.outside(sets, theme.GUIDE, markersize=5)
    theme.label(sets, _TEST_SETS + 1.5, 0.66, "● hit", theme.TEST)
    theme.label(sets, _TEST_SETS + 1.5, 0.6, "✖ miss", theme.BOUND)
    marks.grip(sets, "true_error", along="y")

    exact.set_title("Share of all test sets that hit")
    exact.set(xlabel="true error R", xlim=(0, 0.68), ylim=(0.5, 1.02), xticks=np.arange(6) / 10)
    exact.spines["bottom"].set_bounds(0, 0.5)
    exact.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    promise = marks.line(exact, theme.BOUND)
    promise_name = moving_label(exact, "promised", theme.BOUND)
    curve = marks.line(exact, theme.TRUTH, linewidth=1.8)
    place, dot = marks.vertical(exact), marks.points(exact, theme.TRUTH, markersize=11)
    below = marks.outside(exact, theme.TRUTH, markersize=11)
    marks.grip(exact, "true_error")

    def update(true_error: float, m: int, delta: float, method: str) -> str:
        ends = _intervals(m, delta, method)
        errors = (luck[:, :m] < true_error).sum(axis=1)
        low, high = (end[errors] for end in ends)
        hit = (low <= true_error) & (true_error <= high)
        strokes = np.column_stack([low, high, np.full(_TEST_SETS, np.nan)])
        for stroke, mark, kind in ((hits, dots, hit), (misses, crosses, ~hit)):
            stroke.set_data(x[kind].repeat(3), strokes[kind].ravel())
            mark.set_data(x[kind], errors[kind] / m)
        above(x, high)
        truth.set_data([0, _TEST_SETS + 1], [true_error, true_error])
        truth_name(_TEST_SETS + 1.5, max(true_error, 0.04))

        *coverages, coverage = bounds.coverage(np.append(_TRUE_ERRORS, true_error), *ends)
        curve.set_data(_TRUE_ERRORS, coverages)
        promise.set_data([0, 0.51], [1 - delta, 1 - delta])
        promise_name(0.52, 1 - delta)
        place(true_error)
        dot.set_data([true_error], [coverage])
        below(true_error, coverage)
        share = "over 99.9%" if coverage > 0.999 else f"{coverage:.1%}"
        verdict = "keeps" if coverage >= 1 - delta else "falls short of"
        return (
            f"{hit.sum()} of these {_TEST_SETS} {_METHODS[method][0]} intervals contain the true "
            f"error {true_error:g}, and their mean width is {np.mean(high - low):.3f}. Of all test "
            f"sets of {m:,} examples, {share} do, which {verdict} the promised {1 - delta:.0%}."
        )

    return update
