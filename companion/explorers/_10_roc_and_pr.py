"""A threshold on a score, and the two curves that it traces."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from companion import metrics
from companion._inputs.checks import Bools, Floats, Ints
from companion.authoring import Slider, Steps, Toggle, Update, explorer, marks, theme

_FAINT = {"color": "#b8b8b8", "linestyle": "-"}
_HERE = {"color": theme.BLACK, "markersize": 11, "markeredgecolor": "white", "clip_on": False}


def _unit_squares(roc: Axes, pr: Axes) -> None:
    roc.set(title="ROC curve", xlabel="false positive rate", ylabel="true positive rate")
    pr.set(title="PR curve", xlabel="recall", ylabel="precision")
    for axes in (roc, pr):
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])


def _pr_steps(ranking: metrics.Ranking) -> tuple[Floats, Floats]:
    """The corners of the PR staircase, two for each threshold. Its area is average precision."""
    precision, recall, _ = ranking.pr_curve()
    return np.repeat(np.r_[0, recall], 2)[1:-1], np.repeat(precision, 2)


def _curves(
    roc: Axes, pr: Axes, *, chance: float | None = None
) -> Callable[[metrics.Ranking, float], metrics.Counts]:
    """Both curves, bold as far as a falling threshold has traced them, and their setter."""
    _unit_squares(roc, pr)
    if chance is not None:
        roc.plot([0, 1], [0, 1], **theme.GUIDE)
        pr.axhline(chance, **theme.GUIDE)
        roc.text(0.58, 0.45, "chance", color=theme.GREY, va="top")
        pr.text(0.2, chance - 0.1, "chance", color=theme.GREY)
    whole = [marks.line(axes, _FAINT) for axes in (roc, pr)]
    traced = [marks.line(axes, theme.ESTIMATE, linewidth=3) for axes in (roc, pr)]
    here = [marks.points(axes, _HERE) for axes in (roc, pr)]

    def trace(ranking: metrics.Ranking, theta: float) -> metrics.Counts:
        fpr, tpr, thresholds = ranking.roc_curve()
        recall, precision = _pr_steps(ranking)
        passed, counts = int((thresholds[1:] >= theta).sum()), ranking.at(theta)
        whole[0].set_data(fpr, tpr)
        whole[1].set_data(recall, precision)
        traced[0].set_data(fpr[: passed + 1], tpr[: passed + 1])
        traced[1].set_data(recall[: 2 * passed], precision[: 2 * passed])
        here[0].set_data([counts.fpr], [counts.recall])
        here[1].set_data([counts.recall], [counts.precision])
        return counts

    return trace


def _precision(counts: metrics.Counts) -> str:
    if counts.tp + counts.fp == 0:
        return "Precision is undefined, because nothing is returned"
    return f"Precision is {counts.precision:.0%}"


@explorer(
    theta=Slider(-6, 6, 0, step=0.1, label="threshold θ"),
    separation=Slider(0, 4, 1.5, step=0.1, label="separation Δ"),
    presets={
        "Cautious": {"theta": 1.8},
        "Eager": {"theta": -1.2},
        "Return everything": {"theta": -6},
        "Random scores": {"separation": 0},
    },
)
def threshold(figure: Figure, rng: np.random.Generator) -> Update:
    """One threshold gives four counts, and one point on each curve."""
    y, noise = np.repeat([1, -1], [300, 700]), rng.normal(size=1000)
    classes, roc, pr = figure.subplots(1, 3, width_ratios=[1.6, 1, 1])
    classes.set(title="300 positives, 700 negatives", xlabel="score s", ylabel="examples")
    classes.set(xlim=(-6.2, 6.2), ylim=(-185, 125), xticks=[-4, 0, 4])
    classes.set_yticks([-100, 0, 100], ["100", "0", "100"])
    classes.axhline(0, color=theme.GREY, linewidth=0.8)
    quarters = []
    for style, height, names in [
        (theme.POSITIVE, 100, ("FN: missed", "TP: found")),
        (theme.NEGATIVE, -172, ("TN: rejected", "FP: false alarm")),
    ]:
        ink = {"color": theme.BLUE} if style is theme.NEGATIVE else style
        theme.label(classes, -5.9, height, names[0], ink)
        theme.label(classes, 6.1, height, names[1], ink, ha="right", weight="bold")
        quarters.append([marks.band(classes, style, alpha=alpha) for alpha in (0.3, 1)])
    place = marks.vertical(classes, theme.TRUTH, linewidth=2)
    trace = _curves(roc, pr, chance=0.3)
    edges = np.linspace(-6, 6, 31)
    outline = np.repeat(edges, 2)[1:-1]

    def update(theta: float, separation: float) -> str:
        scores = np.clip(noise + y * separation / 2, -6, 5.99)  # so that θ can pass them all
        for label, (left, right) in zip((1, -1), quarters, strict=True):
            heights = label * np.repeat(np.histogram(scores[y == label], edges)[0], 2)
            left(np.minimum(outline, theta), 0, heights)
            right(np.maximum(outline, theta), 0, heights)
        place(theta)
        ranking = metrics.rank(y, scores)
        counts = trace(ranking, theta)
        return (
            f"TP = {counts.tp}, FP = {counts.fp}, FN = {counts.fn}, TN = {counts.tn}. "
            f"{_precision(counts)}; recall {counts.recall:.0%}, false positive rate "
            f"{counts.fpr:.1%}, F-score {counts.f_score:.2f}. Over all thresholds: AUC "
            f"{ranking.auc:.3f}, average precision {ranking.average_precision:.3f}."
        )

    return update


_NORMAL = NormalDist()
_normal_cdf = np.vectorize(_NORMAL.cdf)


def _precision_from_rates(tpr: Floats, fpr: Floats, prevalence: float) -> Floats:
    return prevalence * tpr / (prevalence * tpr + (1 - prevalence) * fpr)


@explorer(
    prevalence=Steps(
        [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9],
        0.5,
        label="prevalence π",
        format=".1%",
    ),
    separation=Slider(0, 4, 2, step=0.1, label="separation Δ"),
    presets={
        "One in ten": {"prevalence": 0.1},
        "One in a hundred": {"prevalence": 0.01},
        "One in a thousand": {"prevalence": 0.001},
        "Random scores": {"prevalence": 0.1, "separation": 0},
    },
)
def prevalence(figure: Figure, rng: np.random.Generator) -> Update:
    """The same scores for each class, and only the share of positives changes."""
    noise = rng.normal(size=10_000)
    roc, pr = figure.subplots(1, 2)
    _unit_squares(roc, pr)
    even = marks.line(pr, _FAINT, label="truth at\nπ = 50%")
    sampled = [marks.line(axes, theme.ESTIMATE, linewidth=1.5) for axes in (roc, pr)]
    exact = [marks.line(axes, theme.TRUTH) for axes in (roc, pr)]
    roc.plot([0, 1], [0, 1], **theme.GUIDE)
    chance = marks.line(pr, theme.GUIDE)
    here = [marks.points(axes, _HERE) for axes in (roc, pr)]
    pr.legend(
        [exact[1], sampled[1], even, chance, here[1]],
        ["truth", "a test set,\nm = 10,000", even.get_label(), "chance", "recall 80%"],
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )
    # Thresholds, as distances below the positives' mean. The last one gives recall 80%.
    z = np.r_[np.linspace(-3.7, 7.5, 225), _NORMAL.inv_cdf(0.8)]
    tpr = _normal_cdf(z)

    def update(prevalence: float, separation: float) -> str:
        fpr = _normal_cdf(z - separation)
        precision = _precision_from_rates(tpr, fpr, prevalence)
        exact[0].set_data(fpr[:-1], tpr[:-1])
        exact[1].set_data(tpr[:-1], precision[:-1])
        even.set_data(tpr[:-1], _precision_from_rates(tpr, fpr, 0.5)[:-1])
        chance.set_data([0, 1], [prevalence, prevalence])
        here[0].set_data(fpr[-1:], tpr[-1:])
        here[1].set_data(tpr[-1:], precision[-1:])
        positive = np.arange(len(noise)) < round(prevalence * len(noise))
        ranking = metrics.rank(positive, noise + separation * positive)
        sampled[0].set_data(*ranking.roc_curve()[:2])
        sampled[1].set_data(*_pr_steps(ranking))
        return (
            f"With {100 * prevalence:g}% positives the true AUC is "
            f"{_NORMAL.cdf(separation / 2**0.5):.3f} and the true average precision "
            f"{np.trapezoid(precision[:-1], tpr[:-1]):.3f} (test set: {ranking.auc:.3f} and "
            f"{ranking.average_precision:.3f}). At recall 80% the false positive rate is "
            f"{fpr[-1]:.1%} and the precision {precision[-1]:.1%}."
        )

    return update


def _twenty_items(rng: np.random.Generator) -> tuple[Bools, Ints]:
    """Eight positives and twelve negatives in a good but flawed order, and their scores in %."""
    hundredths = np.arange(95, -1, -5) + rng.integers(5, size=20)
    while True:
        positive = rng.permutation(20) < 8
        if positive[0] and 0.72 < metrics.rank(positive, hundredths).auc < 0.85:
            return positive, hundredths


@explorer(
    k=Slider(0, 20, 6, label="returned k"),
    rounding=Steps([0.01, 0.1, 0.2, 0.25, 0.5, 1], label="round down to"),
    straight_lines=Toggle(label="straight lines"),
    presets={
        "Every pair": {"k": 20},
        "Ties": {"k": 20, "rounding": 0.25},
        "All tied": {"k": 20, "rounding": 1},
        "Straight lines mislead": {"k": 20, "rounding": 1, "straight_lines": True},
    },
)
def ranked_list(figure: Figure, rng: np.random.Generator) -> Update:
    """Walk down a list of twenty: a positive is a step up, a negative a step to the right."""
    positive, hundredths = _twenty_items(rng)
    places = np.arange(1, 21)
    items, roc, pr = figure.subplots(1, 3, width_ratios=[1, 1.35, 1.1])
    items.set(title="The ranked list", xlabel="score", ylabel="place", yticks=[1, 5, 10, 15, 20])
    items.set(xlim=(-0.06, 1.06), ylim=(20.7, 0.3))
    items.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    returned = marks.band(items, theme.GUIDE)
    positives = marks.points(items, theme.POSITIVE, markersize=9, label="positive")
    negatives = marks.points(items, theme.NEGATIVE, label="negative")
    items.legend(loc="lower right", handlelength=0.8, handletextpad=0.4, borderaxespad=0.1)
    roc.vlines(np.linspace(0, 1, 13), 0, 1, color=theme.LIGHT, linewidth=1)
    roc.hlines(np.linspace(0, 1, 9), 0, 1, color=theme.LIGHT, linewidth=1)
    right = marks.band(roc, theme.ESTIMATE, alpha=0.25, label="right order")
    tied = marks.band(roc, theme.GUIDE, alpha=0.4, label="tied")
    figure.legend(handles=roc.patches, loc="outside lower center", ncols=2, borderaxespad=0)
    area = marks.band(pr, theme.ESTIMATE, alpha=0.25)
    trace = _curves(roc, pr)
    roc.set(title="ROC: a cell for each pair")
    straight = marks.line(pr, {"color": theme.RED}, linestyle="--", linewidth=2)

    def update(k: int, rounding: float, straight_lines: bool) -> str:
        scores = (hundredths - hundredths % round(100 * rounding)) / 100
        theta = scores[k - 1] if k else np.inf
        ranking = metrics.rank(positive, scores)
        counts = trace(ranking, theta)
        size = counts.tp + counts.fp
        returned([-1, 2], 0, size + 0.5 if size else 0)
        positives.set_data(scores[positive], places[positive])
        negatives.set_data(scores[~positive], places[~positive])
        fpr, tpr, _ = ranking.roc_curve()
        x, low, high = np.repeat(fpr, 2)[1:-1], np.repeat(tpr[:-1], 2), np.repeat(tpr[1:], 2)
        right(x, 0, low)
        tied(x, low, high)
        recall, precision = _pr_steps(ranking)
        area(recall, 0, precision)
        joined = np.r_[0, recall[1::2]], np.r_[1, precision[1::2]]
        straight.set_data(*joined)
        straight.set_visible(straight_lines)

        lead = scores[positive, np.newaxis] - scores[~positive]
        tie = f"A threshold cannot split a tie, so it returns {size}. " if size > k else ""
        claim = f"; straight lines give {np.trapezoid(*joined[::-1]):.3f}" if straight_lines else ""
        return (
            f"{tie}{_precision(counts)}; {counts.tp} of the 8 positives found. Of the 96 pairs, "
            f"{(lead > 0).sum()} are in the right order and {(lead == 0).sum()} tied: "
            f"AUC {ranking.auc:.3f}. Average precision is {ranking.average_precision:.3f}{claim}."
        )

    return update
