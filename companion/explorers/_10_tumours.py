"""Both curves on real data."""

import numpy as np
from matplotlib.figure import Figure

from companion import datasets, metrics
from companion.authoring import Menu, Slider, Update, explorer, marks, theme
from companion.explorers._10_roc_and_pr import _curves, _precision

_MEASUREMENTS = ["radius", "texture", "concave_points", "symmetry", "fractal_dimension"]
_SCORES = {"as measured": lambda x: x, "cubed": lambda x: x**3, "negated": lambda x: -x}


@explorer(
    flagged=Slider(0, 100, 30, label="flag the top (%)"),
    measurement=Menu(_MEASUREMENTS, label="measurement"),
    score=Menu(list(_SCORES), label="score"),
    presets={
        "A weaker score": {"measurement": "texture"},
        "No better than chance": {"measurement": "fractal_dimension"},
        "Miss almost none": {"flagged": 70},
    },
)
def tumour_curves(figure: Figure, measurement: str, score: str) -> Update:
    """How well does one measurement tell malignant tumours from benign ones?"""
    data = datasets.tumours()
    malignant, scores = data["diagnosis"] == "malignant", _SCORES[score](data[measurement])
    ranking, falling = metrics.rank(malignant, scores), np.sort(scores)[::-1]
    low, high = ranking.auc_interval()
    classes, roc, pr = figure.subplots(1, 3, width_ratios=[1.6, 1, 1])
    classes.set(title=f"{len(scores)} tumours", ylabel="tumours", xlabel=f"{measurement}, {score}")
    edges = np.histogram_bin_edges(scores, 24)
    outline = np.repeat(edges, 2)[1:-1]
    up, down = (np.repeat(np.histogram(scores[y], edges)[0], 2) for y in (malignant, ~malignant))
    span, room = np.ptp(edges), 0.25 * (up.max() + down.max())
    classes.set(xlim=(edges[0] - span / 25, edges[-1] + span / 25))
    classes.set(ylim=(-down.max() - room, up.max() + room))
    classes.locator_params(nbins=4)
    classes.yaxis.set_major_formatter(lambda count, _: f"{abs(count):.0f}")
    classes.axhline(0, color=theme.GREY, linewidth=0.8)
    corner = {"transform": classes.transAxes, "ha": "right"}
    theme.label(classes, 1, 0.92, "malignant", theme.POSITIVE, **corner)
    theme.label(classes, 1, 0.04, "benign", {"color": theme.BLUE}, **corner)
    shaded = []
    for style, heights in [(theme.POSITIVE, up), (theme.NEGATIVE, -down)]:
        classes.fill_between(outline, heights, color=style["color"], alpha=0.3, linewidth=0)
        shaded.append((marks.band(classes, style, alpha=1), heights))
    place = marks.vertical(classes, theme.TRUTH, linewidth=2)
    trace = _curves(roc, pr, chance=malignant.mean())

    def update(flagged: int) -> str:
        theta = (
            falling[round(flagged / 100 * len(scores)) - 1] if flagged else edges[-1] + span / 50
        )
        for fill, heights in shaded:
            fill(np.maximum(outline, theta), 0, heights)
        place(theta)
        counts = trace(ranking, theta)
        return (
            f"Flagging from {theta:.4g} up finds {counts.tp} of the {ranking.positives} malignant "
            f"tumours, and flags {counts.fp} of the {ranking.negatives} benign ones. "
            f"{_precision(counts)}. AUC {ranking.auc:.3f} (95% interval {low:.3f} to {high:.3f}), "
            f"average precision {ranking.average_precision:.3f}."
        )

    return update
