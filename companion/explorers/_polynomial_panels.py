"""What the pictures of polynomial fits share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from companion._inputs.checks import Floats
from companion.authoring import marks
from companion.authoring.theme import Style

GRID = np.linspace(-1, 1, 201)
DATA: Style = {"alpha": 0.6, "markeredgewidth": 0}  # pale, so that a fit shows through a crowd


def fit_axes(axes: Axes, title: str) -> None:
    """The frame for data and curves, with room for a legend on top."""
    axes.set(title=title, xlabel="x", ylabel="y", xlim=(-1.04, 1.04), ylim=(-2.6, 2.6))
    axes.set(xticks=[-1, 0, 1], yticks=[-2, 0, 2])


def error_axes(axes: Axes, title: str, max_degree: int, low: int, high: int) -> None:
    """The frame for errors from 10**low to 10**high against the degree."""
    axes.set(title=title, xlabel="degree", ylabel="squared error (log scale)", yscale="log")
    axes.set(xlim=(-0.5, max_degree + 0.5), xticks=range(0, max_degree + 1, 3))
    powers = 10.0 ** np.arange(low, high + 1)
    axes.set_yticks(powers, [f"{power:g}" for power in powers])
    axes.set_ylim(powers[0], powers[-1])
    axes.minorticks_off()


def legend(axes: Axes, columns: int, **options: Any) -> None:
    """A legend under the title, outside the frame, where it can hide no curve."""
    look = {"columnspacing": 1, "handlelength": 1.6, "handletextpad": 0.4, "borderaxespad": 0.4}
    axes.legend(ncols=columns, loc="lower center", bbox_to_anchor=(0.5, 1), **look | options)
    rows = -(-len(axes.get_legend_handles_labels()[1]) // columns)
    axes.set_title(axes.get_title(), pad=12 + 17 * rows)


def curve(axes: Axes, style: Style, **options: Any) -> Callable[[Floats, Floats], None]:
    """A curve, or one for each row, with an arrowhead wherever it peaks outside the frame."""
    line = marks.line(axes, style, **options)
    arrows = marks.outside(axes, style)

    def place(x: Floats, y: Floats) -> None:
        x, y = np.broadcast_arrays(x, np.atleast_2d(y))
        gap = np.full((len(y), 1), np.nan)
        line.set_data(np.c_[x, gap].ravel(), np.c_[np.clip(y, -1e3, 1e3), gap].ravel())
        height = np.pad(np.abs(y), ((0, 0), (1, 1)))
        peaks = (height[:, 1:-1] >= height[:, :-2]) & (height[:, 1:-1] > height[:, 2:])
        arrows(x[peaks], y[peaks])

    return place


def series(axes: Axes, style: Style, **options: Any) -> Callable[[Any, Any], None]:
    """A line through a few values, with an arrowhead for each one outside the frame."""
    line, arrows = marks.line(axes, style, **options), marks.outside(axes, style)

    def place(x: Any, y: Any) -> None:
        line.set_data(x, np.maximum(y, 1e-30) if axes.get_yscale() == "log" else y)
        arrows(x, y)

    return place


def dots(axes: Axes, style: Style, **options: Any) -> Callable[[Any, Any], None]:
    """Points, with an arrowhead for each one outside the frame."""
    return series(axes, {"marker": "o"} | style | {"linestyle": "none"}, **options)
