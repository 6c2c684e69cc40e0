"""What accuracy hides when one class is rare, and what three remedies do about it."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from companion import imbalance, metrics
from companion._inputs.checks import Floats, Ints
from companion.authoring import Menu, Slider, Steps, Update, explorer, marks, theme
from companion.distributions import gaussian_density

_PREVALENCES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]


def _best_threshold(prevalence: float, separation: float) -> float:
    """The x from which on positives outnumber negatives, for classes at ± separation / 2."""
    return math.log((1 - prevalence) / prevalence) / separation if separation else math.inf


def _measures(threshold: float, prevalence: float, separation: float) -> list[float]:
    """The exact accuracy, recall and balanced accuracy of saying yes from a threshold on."""
    recall = 1 - NormalDist(separation / 2).cdf(threshold)
    on_negatives = NormalDist(-separation / 2).cdf(threshold)
    accuracy = prevalence * recall + (1 - prevalence) * on_negatives
    return [accuracy, recall, (recall + on_negatives) / 2]


@explorer(
    prevalence=Steps(_PREVALENCES, 0.3, label="prevalence π", format=".1%"),
    separation=Slider(0, 5, 1.5, step=0.1, label="separation Δ"),
    presets={
        "The lecture's 1%": {"prevalence": 0.01},
        "Equal classes": {"prevalence": 0.5},
        "Nothing to learn": {"prevalence": 0.01, "separation": 0},
        "Rare but easy": {"prevalence": 0.01, "separation": 5},
    },
)
def always_no(figure: Figure) -> Update:
    """How much better than "always no" is the most accurate classifier there is?"""
    classes, scores = figure.subplots(1, 2)
    classes.set(title="Yes where positives outnumber negatives", xlabel="feature x")
    classes.set(yscale="log", xlim=(-7, 7), ylim=(1e-5, 20), ylabel="density × share (log scale)")
    classes.set_yticks([1e-5, 1e-3, 0.1], ["0.00001", "0.001", "0.1"])
    classes.minorticks_off()
    negatives = marks.line(classes, theme.NEGATIVE, marker="", linestyle="--", label="negatives")
    positives = marks.line(classes, theme.POSITIVE, marker="", label="positives")
    says_yes = marks.band(classes, theme.POSITIVE, alpha=0.12, label="says yes")
    place = marks.vertical(classes, theme.TRUTH, ymax=0.79, linewidth=2, label="best threshold")
    beyond = marks.outside(classes, theme.TRUTH, markersize=10)
    classes.legend(ncols=2, loc="upper center", columnspacing=1)

    scores.set(title="Two classifiers, judged three ways", xlim=(-0.55, 2.55), ylim=(-0.02, 1.25))
    scores.set_xticks(range(3), ["accuracy", "recall", "balanced\naccuracy"])
    scores.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    outline = {"edgecolor": theme.GREY, "linewidth": 1}
    lazy_bars = marks.bars(scores, {"color": theme.LIGHT}, label='"always no"', **outline)
    best_bars = marks.bars(scores, theme.TRUTH, label="most accurate", **outline)
    scores.legend(ncols=2, loc="upper center", columnspacing=1)
    x = np.linspace(-7, 7, 141)

    def update(prevalence: float, separation: float) -> str:
        threshold = _best_threshold(prevalence, separation)
        negatives.set_data(x, (1 - prevalence) * gaussian_density(x, mean=-separation / 2))
        positives.set_data(x, prevalence * gaussian_density(x, mean=separation / 2))
        says_yes([min(threshold, 8), 8], 1e-6, 1)
        place(min(threshold, 8))
        beyond(min(threshold, 8), 0.01)
        lazy = _measures(math.inf, prevalence, separation)
        best = _measures(threshold, prevalence, separation)
        lazy_bars(np.arange(3) - 0.2, lazy, 0.36)
        best_bars(np.arange(3) + 0.2, best, 0.36)
        return (
            f'With {100 * prevalence:g}% positives, "always no" has accuracy {lazy[0]:.2%} and '
            f"balanced accuracy 50%. The most accurate classifier reaches {best[0]:.2%}, finds "
            f"{best[1]:.1%} of the positives, and has balanced accuracy {best[2]:.1%}."
        )

    return update


_N, _M = 2_000, 10_000  # training and test examples
_SHIFT = np.array([0.8, 0.6])  # the classes are centred on ± this, 2 standard deviations apart


def _examples(noise: Floats, prevalence: float) -> tuple[Floats, Ints]:
    """The first rows are the positives, so a higher prevalence only moves more points over."""
    y = np.where(np.arange(len(noise)) < round(prevalence * len(noise)), 1, -1)
    return noise + np.outer(y, _SHIFT), y


def _table_of_counts(axes: Axes) -> list[Text]:
    """A two-by-two table, and the texts of its cells in the order of `metrics.Counts`."""
    axes.set(xlim=(0, 2), ylim=(2, 0))
    axes.set_xticks([0.5, 1.5], ["says no", "says yes"])
    axes.set_yticks([0.5, 1.5], ["positive", "negative"], rotation=90, va="center")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    cells = {
        "found": (1, 0),
        "false\nalarms": (1, 1),
        "missed": (0, 0),
        "rightly\nrejected": (0, 1),
    }
    numbers = []
    for name, (x, y) in cells.items():
        colour = (theme.NEGATIVE if y else theme.POSITIVE)["color"]
        look = {"color": colour, "alpha": 0.35 if x else 0.1, "linewidth": 0}
        axes.fill_between([x + 0.02, x + 0.98], y + 0.015, y + 0.985, **look)
        axes.text(x + 0.5, y + 0.58, name, ha="center", va="top")
        numbers.append(axes.text(x + 0.5, y + 0.45, "", ha="center", size=21, animated=True))
    return numbers


@explorer(
    prevalence=Steps(_PREVALENCES[2:], 0.01, label="prevalence π", format=".1%"),
    remedy=Menu(["none", "subsample", "reweight", "top k"], label="remedy"),
    ratio=Steps(
        [1, 2, 3, 5, 10, 20, 50, 100, 200],
        5,
        label="ratio kept",
        active=lambda remedy: remedy == "subsample",
    ),
    k=Steps(
        [5, 10, 20, 50, 100, 200, 500, 1000, 2000],
        10,
        label="returned k",
        active=lambda remedy: remedy == "top k",
    ),
    presets={
        "Subsample 5:1": {"remedy": "subsample"},
        "Subsample 1:1": {"remedy": "subsample", "ratio": 1},
        "Reweight": {"remedy": "reweight"},
        "The top 10": {"remedy": "top k"},
    },
)
def remedies(figure: Figure, rng: np.random.Generator) -> Update:
    """Train a linear classifier on a rare class, and judge it on an untouched test set."""
    training_noise, test_noise = rng.normal(size=(_N, 2)), rng.normal(size=(_M, 2))
    subsample_seed = int(rng.integers(2**31))
    plane, table, rates = figure.subplots(1, 3, width_ratios=[1.75, 1.1, 1])
    plane.set(title=f"Training set, n = {_N:,}", xlim=(-5, 5), ylim=(-4.5, 4.5))
    plane.set(xlabel="feature 1", ylabel="feature 2", xticks=[-4, 0, 4], yticks=[-4, 0, 4])
    dots = {"markersize": 3.5, "markeredgewidth": 0}
    (says_yes,) = plane.fill([0], [0], color=theme.RED, alpha=0.1, linewidth=0, animated=True)
    dropped = marks.points(plane, {"color": theme.LIGHT}, label="left out", **dots)
    negatives = marks.points(plane, theme.NEGATIVE, label="negative", **dots)
    positives = marks.points(plane, theme.POSITIVE, label="positive", markeredgewidth=0)
    plain = marks.line(plane, theme.GUIDE, linewidth=1.8, label="with no remedy")
    halo = marks.line(plane, {"color": "white"}, linewidth=5)
    boundary = marks.line(plane, theme.ESTIMATE, label="boundary")
    beyond = marks.outside(plane, theme.GUIDE)
    key = [positives, negatives, dropped, boundary, plain]
    figure.legend(handles=key, ncols=5, loc="outside lower left", markerscale=1.5, borderaxespad=0)
    table.set(title=f"Test set, m = {_M:,}")
    cells = _table_of_counts(table)
    rates.set(title="Test rates", xlim=(-0.6, 2.6), ylim=(0, 1.02))
    rates.set_xticks(range(3), ["accuracy", "recall", "precision"], rotation=30, ha="right")
    rates.tick_params("x", pad=0)
    rates.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    heights = marks.bars(rates, theme.TEST)
    undefined = rates.text(2, 0.03, "undefined", rotation=90, ha="center", animated=True)

    @lru_cache(maxsize=32)
    def untreated(prevalence: float) -> imbalance.LinearClassifier:
        return imbalance.fit(*_examples(training_noise, prevalence))

    def update(prevalence: float, remedy: str, ratio: int, k: int) -> str:
        X, y = _examples(training_noise, prevalence)
        X_test, y_test = _examples(test_noise, prevalence)
        model, kept = untreated(prevalence), np.arange(_N)
        plain.set_data(*_half_plane(model, 0)[:2].T)
        if remedy == "subsample":
            kept = imbalance.subsample(y, ratio=ratio, seed=subsample_seed)
            model = imbalance.fit(X[kept], y[kept])
        elif remedy == "reweight":
            model = imbalance.fit(X, y, weights=imbalance.class_weights(y))
        scores = model.decision_function(X_test)
        threshold = np.sort(scores)[-k] if remedy == "top k" else 0.0
        counts = metrics.rank(y_test, scores).at(threshold)

        used_negatives = kept[y[kept] == -1]
        dropped.set_data(*np.delete(X, kept, axis=0).T)
        negatives.set_data(*X[used_negatives].T)
        negatives.set_markersize(3.5 if len(used_negatives) > 200 else 6)
        positives.set_data(*X[y == 1].T)
        positives.set(markersize=8 if prevalence <= 0.05 else 5, zorder=2 + (prevalence <= 0.05))
        beyond(*X.T)
        corners = _half_plane(model, threshold)
        halo.set_data(*corners[:2].T)
        boundary.set_data(*corners[:2].T)
        says_yes.set_xy(corners)
        for cell, count in zip(cells, counts, strict=True):
            cell.set_text(f"{count:,}")
        heights(range(3), np.nan_to_num([counts.accuracy, counts.recall, counts.precision]), 0.7)
        undefined.set_visible(math.isnan(counts.precision))
        precision = (
            "undefined, because it never says yes"
            if math.isnan(counts.precision)
            else f"{counts.precision:.0%}"
        )
        return (
            f"Trained on {(y == 1).sum():,} positives and {len(used_negatives):,} negatives, it "
            f"finds {counts.tp:,} of the {counts.tp + counts.fn:,} test positives and raises "
            f"{counts.fp:,} false alarm{'s' * (counts.fp != 1)}: accuracy {counts.accuracy:.1%}, "
            f"balanced accuracy {counts.balanced_accuracy:.0%}, recall {counts.recall:.0%}, "
            f"precision {precision}."
        )

    return update


def _half_plane(model: imbalance.LinearClassifier, threshold: float) -> Floats:
    """A closed path round a large rectangle where f(x) >= threshold, the boundary first."""
    length = np.linalg.norm(model.w)
    across = model.w / length
    along, foot = np.array([-across[1], across[0]]), across * (threshold - model.b) / length
    steps = np.array([[-1, 0], [1, 0], [1, 1], [-1, 1], [-1, 0]])
    return foot + 15 * steps @ [along, across]
