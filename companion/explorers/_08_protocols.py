"""The protocols as estimators: their bias and spread, and how their folds depend on each other."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.explorers import _08_learners as learners
from companion.explorers._08_learners import MOST, SETS, Learner

_TASKS: dict[str, type[Learner]] = {
    "Gaussian classes": learners.GaussianClasses,
    "straight line": learners.StraightLine,
    "majority vote": learners.MajorityVote,
}
_LEARNERS = _TASKS | {"four points": learners.FourPoints}
_FITS = {"hold-out": 1, "2-fold": 2, "5×2": 10, "5-fold": 5, "10-fold": 10, "leave-one-out": "n"}
_KS = [2, 4, 5, 10, 20]


def _misses(learner: Learner, n: int, best: float) -> tuple[Floats, Floats]:
    """Each protocol's estimate minus the risk of the fit to all n examples; and that risk."""
    terms = learner.terms(n, best)
    shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(n), (4, 1)), axis=1)
    runs = [learner.fold_errors(terms[order], 2) for order in (slice(None), *shuffles)]
    five, ten, each = (learner.fold_errors(terms, K) for K in (5, 10, n))
    errors = [five[:1], runs[0], np.concatenate(runs), five, ten, each]  # in the order of _FITS
    truth = learner.risk(terms.sum(axis=0, dtype=float), best)
    return np.array([folds.mean(axis=0) for folds in errors]) - truth, truth


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.column_stack([starts, ends, np.full(len(ends), np.nan)]).ravel()


@explorer(
    n=Slider(20, MOST, 40, step=10, label="examples n"),
    difficulty=Slider(0.05, 0.5, 0.15, step=0.05, label="best possible risk"),
    task=Menu(list(_TASKS), label="task"),
    presets={
        "Few examples": {"n": 20},
        "Many examples": {"n": 100},
        "Regression": {"task": "straight line", "n": 20, "difficulty": 0.25},
        "A close vote": {"task": "majority vote", "n": 20, "difficulty": 0.5},
    },
)
def protocol_race(figure: Figure, rng: np.random.Generator, task: str) -> Update:
    """How far does each protocol's estimate land from the true risk, over many data sets?"""
    learner, rows = _TASKS[task](rng), -np.arange(len(_FITS), dtype=float)
    reach = 0.55 if task == "majority vote" else 0.42
    ranges, sizes = figure.subplots(1, 2, sharey=True, width_ratios=[1.5, 1])
    ranges.set(title=f"Misses on {SETS:,} data sets", xlim=(-reach, reach), ylim=(-5.6, 1.5))
    ranges.set(xlabel="estimate − true risk of the fit to all n")
    names = [f"{name} ({fits} fit{'s' * (fits != 1)})" for name, fits in _FITS.items()]
    ranges.set_yticks(rows, names)
    most = marks.line(ranges, theme.VALIDATION, linestyle="-", label="90%")
    thick = {"linestyle": "-", "linewidth": 12, "solid_capstyle": "butt"}
    half = marks.line(ranges, theme.VALIDATION, **thick, label="middle half")
    zero = marks.line(ranges, theme.TRUTH, linewidth=1.5)
    zero.set_data([0, 0], [-5.6, 0.6])
    mean = marks.points(ranges, theme.BIAS, marker="D", markeredgecolor="white", label="mean")
    beyond = marks.outside(ranges, theme.VALIDATION)
    ranges.legend(ncols=3, loc="upper center", columnspacing=1, handlelength=1, borderaxespad=0.2)

    sizes.set(title="Their mean and their spread", xlim=(-0.02, 0.26), xticks=[0, 0.1, 0.2])
    sizes.set(xlabel="bias; standard deviation")
    sizes.tick_params(left=False)
    sizes.spines["left"].set_position("zero")
    bias_bars = marks.line(sizes, theme.BIAS, **thick, label="bias")
    spread_bars = marks.line(sizes, theme.VARIANCE, **thick, label="spread")
    too_long = marks.outside(sizes, theme.VARIANCE)
    sizes.legend(ncols=2, loc="upper center", columnspacing=1, handlelength=1, borderaxespad=0.2)

    def update(n: int, difficulty: float) -> str:
        misses, truth = _misses(learner, n, difficulty)
        low, lower, upper, high = np.sort(misses)[:, np.array([5, 25, 75, 95]) * SETS // 100].T
        bias, spread = misses.mean(axis=1), misses.std(axis=1)
        most.set_data(_segments(low, high), np.repeat(rows, 3))
        half.set_data(_segments(lower, upper), np.repeat(rows, 3))
        mean.set_data(bias, rows)
        beyond(np.r_[low, high], np.r_[rows, rows])
        bias_bars.set_data(_segments(0 * rows, bias), np.repeat(rows + 0.2, 3))
        spread_bars.set_data(_segments(0 * rows, spread), np.repeat(rows - 0.2, 3))
        too_long(spread, rows - 0.2)
        each = (f"{p} {b:+z.3f} ± {s:.3f}" for p, b, s in zip(_FITS, bias, spread, strict=True))
        return (
            f"The fit to all {n} examples has a true risk of {truth.mean():.3f} on average. "
            f"Bias ± spread: {', '.join(each)}."
        )

    return update


def _spreads(errors: Floats) -> tuple[float, float, float]:
    """The correlation of two folds, the real standard error, and the naive one's typical size."""
    K = len(errors)
    real, naive = errors.mean(axis=0).var(), errors.var(axis=0, ddof=1).mean() / K
    # real = v (1 + (K - 1) ρ) / K and naive = v (1 - ρ) / K, so this ρ uses every pair of folds.
    return (real - naive) / (real + (K - 1) * naive), real**0.5, naive**0.5


@explorer(
    K=Steps(_KS, 5, label="folds K"),
    n=Slider(20, MOST, 40, step=20, label="examples n"),
    learner=Menu(list(_LEARNERS), label="learner"),
    presets={
        "Four points, two folds": {"learner": "four points", "K": 2, "n": 20},
        "Four points, ten folds": {"learner": "four points", "K": 10, "n": 20},
        "A close vote": {"learner": "majority vote", "K": 10, "n": 100},
    },
)
def fold_correlation(figure: Figure, rng: np.random.Generator, learner: str) -> Update:
    """Do the folds of one data set err together, and what does that do to an error bar?"""
    method, best = _LEARNERS[learner](rng), 0.5 if learner == "majority vote" else 0.25
    jitter = rng.uniform(-0.12, 0.12, (2, 400))  # or equal errors would hide each other
    pairs, bars = figure.subplots(1, 2, width_ratios=[1, 1.3])
    pairs.set(title="One dot for each data set", xlim=(-4, 4), ylim=(-4, 4))
    pairs.set(xlabel="error of fold 1, standardised", ylabel="error of fold 2")
    pairs.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3])
    pairs.axhline(0, **theme.GUIDE)
    dots = marks.points(pairs, theme.VALIDATION, markersize=4, markeredgewidth=0, alpha=0.6)
    beyond, trend = marks.outside(pairs, theme.VALIDATION), marks.line(pairs, theme.TRUTH)
    top = 0.18 if learner in ("Gaussian classes", "straight line") else 0.3
    bars.set(title="Standard error of the K-fold estimate", xlabel="folds K", ylim=(0, top))
    bars.set(xscale="log", xlim=(1.8, 22))
    bars.set_xticks(_KS, map(str, _KS))
    bars.minorticks_off()
    real_curve = marks.line(bars, theme.TRUTH, marker="o", label="real")
    naive_curve = marks.line(bars, theme.VALIDATION, marker="s", label="naive, from the folds")
    place = marks.vertical(bars)
    bars.legend(ncols=2, loc="upper center", borderaxespad=0)

    @lru_cache(maxsize=5)
    def simulate(n: int) -> tuple[list[Floats], Floats]:
        terms = method.terms(n, best)
        errors = [method.fold_errors(terms, K) for K in _KS]
        shown = [(e[:2, : jitter.shape[1]] - e.mean()) / e.std() + jitter for e in errors]
        return shown, np.array([_spreads(e) for e in errors])

    def update(K: int, n: int) -> str:
        shown, spreads = simulate(n)
        rho, real, naive = spreads[_KS.index(K)]
        dots.set_data(*shown[_KS.index(K)])
        beyond(*shown[_KS.index(K)])
        trend.set_data([-4, 4], [-4 * rho, 4 * rho])
        real_curve.set_data(_KS, spreads[:, 1])
        naive_curve.set_data(_KS, spreads[:, 2])
        place(K)
        ratio = naive / real
        verdict = "too small" if ratio < 0.95 else "too large" if ratio > 1.05 else "about right"
        return (
            f"Over {SETS:,} data sets, two folds' errors have correlation {rho:z.2f}, the line's "
            f"slope. The {K}-fold estimate has a real standard error of {real:.3f}. The naive "
            f"one is {naive:.3f} (root mean square): {verdict}."
        )

    return update
