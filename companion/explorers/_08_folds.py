"""What happens in the folds, and what goes wrong when a choice is made outside them."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from companion import polynomial, risk, splits, validation
from companion._inputs.checks import Floats
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme

_TASK, _N, _TOP = risk.Task("sine", noise=0.3), 30, 9


def _splitter(protocol: str, K: int) -> splits._Splitter:
    return {
        "hold-out": splits.Holdout(0.2),
        "K-fold": splits.KFold(K),
        "leave-one-out": splits.LeaveOneOut(),
        "5×2": splits.FiveByTwo(),
    }[protocol]


@explorer(
    protocol=Menu(["hold-out", "K-fold", "leave-one-out", "5×2"], "K-fold", label="protocol"),
    K=Slider(2, _N, 5, label="folds K", active=lambda protocol: protocol == "K-fold"),
    fold=Slider(
        1,
        _N,
        1,
        label="fold shown",
        at_most=lambda protocol, K: _splitter(protocol, K).get_n_splits(range(_N)),
        active=lambda protocol: protocol != "hold-out",
    ),
    degree=Slider(0, _TOP, 3, label="degree"),
    presets={
        "Underfit": {"degree": 1},
        "Overfit": {"degree": _TOP},
        "One split": {"protocol": "hold-out"},
        "Leave one out": {"protocol": "leave-one-out"},
        "5×2": {"protocol": "5×2"},
    },
)
def folds(figure: Figure, rng: np.random.Generator) -> Update:
    """Who trains, who validates, and which degree comes out best?"""
    x, y = _TASK.sample(_N, seed=rng)
    degrees, grid = np.arange(_TOP + 1), np.linspace(-1, 1, 120)
    truth = _TASK.true_risk(polynomial.fit_degrees(x, y, _TOP))
    column = np.argsort(np.argsort(x))
    plan, fit, errors = figure.subplots(1, 3, width_ratios=[0.7, 1.05, 1.25])

    plan.set(title="Who validates", xlabel="examples, by x", ylabel="← one row for each fold")
    plan.set(xlim=(0, _N), ylim=(1, 0), xticks=[], yticks=[])
    plan.axvspan(0, _N, color=theme.BLUE, alpha=0.25, linewidth=0)
    cells = marks.band(plan, theme.VALIDATION, alpha=1)
    frame = marks.line(plan, theme.TRUTH, clip_on=False, linewidth=2)

    fit.set(title="This fold's fit", xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-2, 2))
    fit.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    fit.plot(grid, _TASK.f(grid), **theme.TRUTH, linewidth=1.2)
    curve, gone = marks.line(fit, theme.ESTIMATE), marks.outside(fit, theme.ESTIMATE)
    misses = marks.line(fit, theme.VALIDATION, linestyle="-", linewidth=1.5)
    training = marks.points(fit, theme.TRAINING, markersize=5, label="trains")
    held_out = marks.points(fit, theme.VALIDATION, marker="s", markersize=7, label="validates")

    errors.set(title="Squared error", xlabel="degree", yscale="log", xticks=degrees)
    errors.set(xlim=(-0.5, _TOP + 0.5), ylim=(0.01, 12))
    errors.set_yticks([0.01, 0.1, 1, 10], ["0.01", "0.1", "1", "10"])
    errors.minorticks_off()
    errors.plot(degrees, truth, **theme.TRUTH, label="true risk")
    marks.outside(errors, theme.TRUTH)(degrees, truth)
    each = marks.points(errors, theme.VALIDATION, marker="_", markersize=13, label="each fold")
    each.set_markeredgewidth(2)
    mean = marks.line(errors, theme.VALIDATION, label="their mean")
    pick = marks.points(errors, theme.VALIDATION, marker="*", markersize=15, label="picked")
    pick.set_markeredgecolor(theme.BLACK)
    this = marks.points(errors, theme.TRUTH, marker="_", markersize=17, markeredgewidth=2)
    beyond = marks.outside(errors, theme.VALIDATION)
    figure.legend(loc="outside lower right", ncols=6, columnspacing=1.2, handletextpad=0.4)

    @lru_cache(maxsize=4)
    def run(protocol: str, K: int) -> tuple[list[splits._Split], validation.DegreeErrors]:
        cv = _splitter(protocol, K)
        return list(cv.split(x)), validation.polynomial_cv(x, y, degrees, cv=cv)

    def update(protocol: str, K: int, fold: int, degree: int) -> str:
        pairs, result = run(protocol, K)
        (train, test), rows = pairs[fold - 1], len(pairs)
        left = np.concatenate([column[held] for _, held in pairs])
        top = np.repeat(np.arange(rows), [len(held) for _, held in pairs])
        low, high = np.add.outer(top, [0.1, 0.1, 0.1, 0.1]), np.add.outer(top, [0.1, 0.9, 0.9, 0.1])
        cells(
            np.add.outer(left, [0.1, 0.1, 0.9, 0.9]).ravel(),
            low.ravel() / rows,
            high.ravel() / rows,
        )
        frame.set_data([0, _N, _N, 0, 0], (fold - np.array([1, 1, 0, 0, 1])) / rows)

        predicted = polynomial.fit(x[train], y[train], degree).predict(np.r_[grid, x[test]])
        along, at_test = np.split(predicted, [len(grid)])
        curve.set_data(grid, along)
        extremes = [along.argmin(), along.argmax()]
        gone(np.r_[grid[extremes], x], np.r_[along[extremes], y])
        misses.set_data(np.repeat(x[test], 3), np.c_[y[test], at_test, np.nan * test].ravel())
        training.set_data(x[train], y[train])
        held_out.set_data(x[test], y[test])

        own, best = result.fold_errors[degree], result.best_degree
        each.set_data([degree] * rows, own)
        this.set_data([degree], [own[fold - 1]])
        mean.set_data(degrees, result.mean)
        pick.set_data([best], [result.mean[best]])
        beyond(np.r_[degrees, [degree] * rows], np.r_[result.mean, own])
        others = f"The {rows} folds range from {_rough(own.min())} to {_rough(own.max())}, with "
        others += f"mean {_rough(own.mean())}. "
        return (
            f"Fold {fold} trains degree {degree} on {len(train)} examples and validates on "
            f"{len(test)}: error {_rough(own[fold - 1])}. {others * (rows > 1)}The fit to all "
            f"{_N} has true risk {_rough(truth[degree])}. The protocol picks degree {best}; "
            f"the true risk is least at {truth.argmin()}."
        )

    return update


def _rough(error: float) -> str:
    return "over 1,000" if error > 1000 else f"{error:.3f}" if error < 10 else f"{error:.0f}"


_FEATURES, _MOST_KEPT, _SETS = [10, 20, 50, 100, 200, 500, 1000, 2000], 50, 50


def _errors_on_noise(yx: NDArray[np.float32]) -> Floats:
    """Cross-validate sign(w·x), w = Σ y x, on the features with the largest |Σ y x|.

    `yx` has the axes (data set, fold, example, feature). The result has the axes (selected
    before or inside the folds, data set, number kept - 1).
    """
    own = yx.sum(axis=2, keepdims=True)
    total = own.sum(axis=1, keepdims=True)
    w, most = total - own, min(_MOST_KEPT, yx.shape[-1])
    errors = []
    for weakness in (-np.abs(total), -np.abs(w)):
        kept = np.argpartition(weakness, most - 1)[..., :most]
        kept = np.take_along_axis(kept, np.take_along_axis(weakness, kept, -1).argsort(), -1)
        votes = np.take_along_axis(w, kept, -1) * np.take_along_axis(yx, kept, -1)
        errors.append(np.mean(votes.cumsum(axis=-1) < 0, axis=(1, 2)))
    return np.array(errors)


@explorer(
    features=Steps(_FEATURES, 50, label="noise features"),
    kept=Slider(1, _MOST_KEPT, 10, label="features kept", at_most=lambda features: features),
    presets={
        "2,000 features": {"features": 2000, "kept": 20},
        "Keep only one": {"features": 2000, "kept": 1},
        "Keep them all": {"features": 50, "kept": 50},
    },
)
def leakage(figure: Figure, rng: np.random.Generator) -> Update:
    """Select features before the folds or inside them, on data with nothing to learn."""
    # The labels are coin flips, so y·x is pure Gaussian noise, like x itself.
    batches = []
    for _ in range(_SETS // 5):  # five data sets at a time, to spare memory
        yx = rng.standard_normal((5, 5, 10, _FEATURES[-1]), dtype=np.float32)
        batches.append([_errors_on_noise(yx[..., :p]) for p in _FEATURES])
    table = {p: np.hstack(errors) for p, *errors in zip(_FEATURES, *batches, strict=True)}
    strips, trend = figure.subplots(1, 2, sharey=True)
    strips.set(title=f"{_SETS} data sets of pure noise", ylabel="5-fold error rate")
    strips.set(xlim=(-0.5, 1.5), ylim=(-0.03, 0.85), xlabel="features selected")
    strips.set_xticks([0, 1], ["before the folds", "inside each fold"])
    strips.set_yticks([0, 0.25, 0.5, 0.75], ["0%", "25%", "50%", "75%"])
    trend.set(title="Their mean, as features are added", xlabel="noise features", xscale="log")
    trend.set(xlim=(8, 2500))
    trend.set_xticks([10, 100, 1000], ["10", "100", "1,000"])
    trend.minorticks_off()
    strips.axhline(0.5, **theme.TRUTH)
    trend.axhline(0.5, **theme.TRUTH, label="true risk")
    styles = {
        "selected before": {"color": theme.GREY, "linestyle": "--", "marker": "X"},
        "selected inside": theme.VALIDATION | {"marker": "o"},
    }
    clouds = [marks.points(strips, style, markersize=7) for style in styles.values()]
    curves = [marks.line(trend, style, label=name) for name, style in styles.items()]
    beyond, across = marks.outside(strips, theme.VALIDATION), np.linspace(-0.3, 0.3, _SETS)
    trend.legend(borderaxespad=0)

    def update(features: int, kept: int) -> str:
        so_far = [p for p in _FEATURES if kept <= p <= features]
        means = np.array([table[p][..., kept - 1].mean(axis=1) for p in so_far])
        errors = table[features][..., kept - 1]
        for way in (0, 1):
            clouds[way].set_data(way + across, errors[way])
            curves[way].set_data(so_far, means[:, way])
        beyond(np.r_[across, 1 + across], errors.ravel())
        return (
            f"Keeping {kept} of {features:,} features on 50 examples. Selected before the folds, "
            f"the mean cross-validated error is {means[-1, 0]:.1%}; selected inside them, "
            f"{means[-1, 1]:.1%}. The true risk of every classifier here is 50%."
        )

    return update
