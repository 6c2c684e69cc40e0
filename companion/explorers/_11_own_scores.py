"""The curves, counts and intervals of notebooks 04 and 10, for a reader's own scores."""

import math
import warnings
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from companion import _inputs, bounds, datasets, metrics
from companion._inputs import checks
from companion._inputs.checks import Bools, Floats
from companion._tables.grid import quoted
from companion.authoring import Steps, Undefined, Update, explorer, marks, theme
from companion.authoring._explorers.controls import Control, RealSlider, State, within
from companion.explorers._11_files import (
    MAX_CLASSES,
    FileMenu,
    Source,
    file_controls,
    likeliest,
    short,
    why_not_numbers,
)

# Words in a column's name that decide where the menus start.
_LABEL_HINTS = "label labels true truth actual target class y outcome diagnosis"
_SCORE_HINTS = "score scores probability proba prob logit prediction pred p s"


def _label_columns(file: Source) -> list[str]:
    """The columns with a few distinct values, short of the only one that could be the scores."""
    few = [name for name, classes in file.classes.items() if len(classes) > 1]
    return [name for name in few if _score_columns(file, name)]


def _score_columns(file: Source, label: str) -> list[str]:
    return [name for name in file.numeric if name != label]


def _check(file: Source) -> None:
    if len(file.table.columns) < 2:
        raise ValueError(f"{file.name} has one column. It needs one of labels and one of scores.")
    if not file.numeric:
        last = list(file.table.columns.values())[-1]
        raise ValueError(f"{file.name} has no column of numbers to serve as scores. {last.problem}")
    named = likeliest(list(file.table.columns), _LABEL_HINTS) or ""
    if len(file.classes.get(named, ())) == 1:
        raise ValueError(
            f"Column {quoted(named)} holds only {_inputs.labels.listing(file.classes[named])}. "
            "Both classes are needed. If it is not the column of labels, rename it."
        )
    if not _label_columns(file):
        raise ValueError(
            f"No column of {file.name} can serve as labels beside a column of scores. Both "
            f"classes are needed, so it must hold from 2 to {MAX_CLASSES} distinct values."
        )


def _why_not_labels(file: Source, name: str) -> str | None:
    if name not in file.table.columns:
        return None
    return f"Labels need from 2 to {MAX_CLASSES} distinct values, unlike column {quoted(name)}."


def _guess_label(file: Source) -> str:
    names = _label_columns(file)
    fewest = min(names, key=lambda name: (len(file.classes[name]), _has_fractions(file, name)))
    return likeliest(names, _LABEL_HINTS) or fewest


def _has_fractions(file: Source, name: str) -> bool:
    return name not in file.classes or any(isinstance(v, float) for v in file.classes[name])


def _guess_score(file: Source, label: str) -> str:
    names = _score_columns(file, label)
    fractions = [name for name in names if file.table.columns[name].values.dtype == float]
    return likeliest(names, _SCORE_HINTS) or (fractions or names[::-1])[0]


def _guess_positive(file: Source, label: str) -> Any:
    """Only where it goes without saying: the alphabet must not pick the positive class."""
    if file is _CONTROLS["file"].example and label == "diagnosis":
        return "malignant"
    return _inputs.labels.plain_positive(file.classes[label])


_scales: WeakKeyDictionary[Source, dict[tuple[str, str], Any]] = WeakKeyDictionary()


def _scale(file: Source, score: str, decimal: str) -> tuple[float, float, float, float]:
    """Round (low, high, step, start) for a threshold on this column."""
    known = _scales.setdefault(file, {})
    if (score, decimal) not in known:
        try:
            scores = file.numbers(score, decimal)
        except ValueError:  # the stage will say what is wrong
            scores = np.zeros(0)
        known[score, decimal] = _round_scale(scores[np.abs(scores) < 1e300])
    return known[score, decimal]


def _round_scale(scores: Floats) -> tuple[float, float, float, float]:
    low, high = (float(scores.min()), float(scores.max())) if scores.size else (0, 1)
    if 0 <= low < 0.5 <= high <= 1 or not scores.size:  # probabilities
        return 0, 1, 0.01, 0.5
    span = max(high - low, abs(high) * 1e-8) if high > low else abs(high) or 1
    decade = 10.0 ** math.floor(math.log10(max(span / 100, 1e-300)))
    step = decade * max(size for size in (1, 2, 5) if size == 1 or size * decade <= span / 100)
    middle = 0 if low < 0 < high else round(float(np.median(scores)) / step)
    steps = (math.floor(low / step), math.floor(high / step) + 1, 1, middle)
    low, high, step, start = (float(f"{count * step:.12g}") for count in steps)
    return low, high, step, start


@dataclass
class _Threshold(Control):
    """A slider that spans the chosen scores."""

    def initial(self) -> None:
        return None

    def widget(self) -> Any:
        return RealSlider(readout_format="")  # as many digits as it has

    def accept(self, name: str, value: Any, state: State) -> float:
        low, high, _, _ = self._scale(state)
        return within(checks.number(value, name), name, low, high)

    def settle(self, value: float | None, state: State) -> float:
        low, high, step, start = self._scale(state)
        if value is None:
            return start
        # A browser's steps give 0.30000000000000004 for 0.3, and 1e-17 for 0.
        nearest = round(value, 6 - math.floor(math.log10(step))) + 0.0
        return nearest if abs(value - nearest) < 1e-14 * max(-low, high) else value

    def show(self, widget: Any, value: float, state: State) -> None:
        low, high, step, _ = self._scale(state)
        widget.place(value, low, high, step)

    def _scale(self, state: State) -> tuple[float, float, float, float]:
        return _scale(state["file"], state["score"], state["decimal"])


_CONTROLS = file_controls(datasets.TUMOURS, _check)


@explorer(
    **_CONTROLS,
    label=FileMenu(
        _label_columns, _guess_label, explain=_why_not_labels, label="labels", follows=["file"]
    ),
    positive=FileMenu(
        lambda file, label: file.classes[label],
        _guess_positive,
        label="positive class",
        follows=["file", "label"],
    ),
    score=FileMenu(
        _score_columns, _guess_score, explain=why_not_numbers, label="scores", follows=["file"]
    ),
    threshold=_Threshold(label="threshold θ", follows=["file", "score", "decimal"]),
    epsilon=Steps([0.005, 0.01, 0.02, 0.03, 0.05, 0.1], 0.05, label="tolerance ε"),
    presets={
        "Example: a strong score": {"score": "concave_points", "threshold": 0.05},
        "Example: a useless score": {"score": "fractal_dimension"},
    },
)
def own_scores(
    figure: Figure, file: Source, decimal: str, label: str, positive: Any, score: str
) -> Update:
    """How good are the scores in your file, and how sure can you be?"""
    import pandas as pd

    scores, column = file.numbers(score, decimal), file.table.columns[label]
    if column.numeric and column.problem:
        raise ValueError(column.problem)
    labelled = ~pd.isna(column.values)
    account = file.account(scores, np.where(labelled, 0, np.nan))
    used = labelled & ~np.isnan(scores)
    scores, is_positive = scores[used], column.values[used] == positive
    others = [found for found in file.classes[label] if found != positive]

    spread, roc, pr = figure.subplots(1, 3, width_ratios=[1.25, 1, 1])
    spread.set(
        title="Scores", xlabel=short(score, 24, "score"), ylabel="share of the class", yticks=[]
    )
    roc.set(title="ROC", xlabel="false positive rate", ylabel="true positive rate")
    pr.set(title="Precision and recall", xlabel="recall", ylabel="precision")
    for axes in (roc, pr):
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    if positive is None:
        return _nothing(
            f"{account} Column {quoted(label)} holds {_inputs.labels.listing(others)}. In the menu "
            '"positive class", choose the one that high scores point to.'
        )
    if is_positive.all() or not is_positive.any():
        return _nothing(f"{account} The curves are undefined: both classes need rows with a score.")

    file.report(f"Ranking {len(scores):,} scores")
    ranking, m = metrics.rank(is_positive, scores), len(scores)
    negative = others[0] if len(others) == 1 else "all others"
    names = [short(positive, 16, "positive"), short(negative, 16, "negative")]
    _histograms(spread, scores, is_positive, names, *_scale(file, score, decimal)[:2])
    _curves(roc, pr, ranking)
    place = marks.vertical(spread, theme.TRUTH, linewidth=2)
    on_roc, on_pr = (marks.points(axes, theme.TRUTH, markersize=11) for axes in (roc, pr))
    against = quoted(str(others[0])) if len(others) == 1 else _inputs.labels.listing(others)
    overall = f"{quoted(str(positive))} against {against} by {quoted(score)}: {_areas(ranking)}"

    def update(threshold: float, epsilon: float) -> str:
        counts = ranking.at(threshold)
        place(threshold)
        on_roc.set_data([counts.fpr], [counts.recall])
        on_pr.set_data([counts.recall], [counts.precision])
        errors = counts.fp + counts.fn
        low, high = bounds.error_interval(errors, m)
        needed = bounds.required_test_size(epsilon, 0.05, "exact")
        called = counts.tp + counts.fp
        precision = f"{counts.precision:.1%}" if called else "undefined (no score reaches θ)"
        return (
            f"{account} {overall} At θ = {threshold:.12g}: TP {counts.tp:,}, FP {counts.fp:,}, "
            f"FN {counts.fn:,}, TN {counts.tn:,}; precision {precision}, recall "
            f"{counts.recall:.1%}; error rate {_percent(errors / m)} ({_percent(low)} "
            f"to {_percent(high)}). A guarantee of ±{epsilon * 100:g} points takes "
            f"{needed:,} rows: {m:,} are {'enough' if m >= needed else 'too few'}."
        )

    return update


def _nothing(reason: str) -> Update:
    def update() -> str:
        raise Undefined(reason)

    return update


def _percent(rate: float) -> str:
    """A rare error must not round to none."""
    return f"{rate:.1%}" if rate == 0 or rate >= 0.01 else f"{rate:.{1 - int(math.log10(rate))}%}"


def _areas(ranking: metrics.Ranking) -> str:
    with warnings.catch_warnings(record=True) as cautions:
        warnings.simplefilter("always")
        low, high = ranking.auc_interval()
    remarks = [str(caution.message) for caution in cautions]
    if high < 0.5:
        remarks.append("That is worse than chance: do high scores point to the other class?")
    areas = (
        f"AUC {ranking.auc:.3f} (95% interval {low:.3f} to {high:.3f}), "
        f"average precision {ranking.average_precision:.3f}."
    )
    return " ".join([areas, *remarks])


def _histograms(
    axes: Axes, scores: Floats, is_positive: Bools, names: list[str], low: float, high: float
) -> None:
    """Each class's scores. The infinite ones fall into the outer bins."""
    edges = np.linspace(low, high, int(np.clip(len(scores) ** 0.5, 10, 40)) + 1)
    areas, tallest = [], 0
    for rows, style, dashes in (
        (is_positive, theme.POSITIVE, "-"),
        (~is_positive, theme.NEGATIVE, "--"),
    ):
        shares = np.histogram(scores[rows].clip(low, high), edges)[0] / rows.sum()
        look = {"facecolor": (style["color"], 0.3), "edgecolor": style["color"], "linewidth": 2}
        areas.append(axes.stairs(shares, edges, fill=True, linestyle=dashes, **look))
        tallest = max(tallest, shares.max())
    margin = (high - low) / 40
    axes.set(xlim=(low - margin, high + margin), ylim=(0, 1.35 * tallest))
    axes.locator_params(axis="x", nbins=4)
    axes.legend(areas, names, handlelength=1.2)


def _curves(roc: Axes, pr: Axes, ranking: metrics.Ranking) -> None:
    fpr, tpr, _ = ranking.roc_curve()
    precision, recall, _ = ranking.pr_curve()
    prevalence = ranking.positives / (ranking.positives + ranking.negatives)
    roc.plot([0, 1], [0, 1], label="chance", **theme.GUIDE)
    roc.legend(loc="lower right")
    pr.plot([0, 1], [prevalence] * 2, **theme.GUIDE)
    roc.plot(*_thinned(fpr, tpr), **theme.ESTIMATE)
    steps = np.r_[0, recall], np.r_[precision[0], precision]
    pr.step(*_thinned(*steps), where="pre", **theme.ESTIMATE)


def _thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Drop the points that the curve reaches by moving less than a pixel."""
    travelled = np.r_[0, np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y)))]
    moves = np.diff(np.floor(travelled * 1000)) > 0
    keep = np.r_[True, moves] | np.r_[moves, True]
    return x[keep], y[keep]
