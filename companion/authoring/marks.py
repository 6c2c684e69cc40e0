"""Moving marks that many explorers need. Each is made on the stage and set in the update."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from companion.authoring._explorers.grips import grip
from companion.authoring.theme import GUIDE, Style

__all__ = ["band", "bars", "grip", "line", "outside", "points", "vertical"]


def line(axes: Axes, style: Style, **options: Any) -> Line2D:
    """An empty curve, for `set_data`. NaN breaks it, so one line can draw many segments."""
    return axes.plot([], [], animated=True, **(style | options))[0]


def points(axes: Axes, style: Style, **options: Any) -> Line2D:
    """Empty markers, for `set_data`. Much quicker than a scatter."""
    return line(axes, {"marker": "o"} | style | {"linestyle": "none"}, **options)


def vertical(axes: Axes, style: Style = GUIDE, **options: Any) -> Callable[[float], None]:
    """A line across the whole height, and the function that places it."""
    rule = axes.axvline(np.nan, animated=True, **(style | options))
    return lambda x: rule.set_xdata([x, x])


def band(axes: Axes, style: Style, **options: Any) -> Callable[..., None]:
    """A filled area, and the function of (x, low, high) that sets it."""
    look = {"facecolor": style["color"], "alpha": 0.2, "linewidth": 0} | options
    area = Polygon(np.zeros((1, 2)), animated=True, **look)
    axes.add_artist(area)

    def fill(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        area.set_xy(np.column_stack([np.r_[x, x[::-1]], np.r_[high, low[::-1]]]))
        area.set_visible(x.size > 0)

    return fill


def bars(axes: Axes, style: Style, **options: Any) -> Callable[..., None]:
    """Bars or a histogram as one artist, and the function of (centres, heights, width)."""
    fill = band(axes, style, **({"alpha": 1} | options))

    def place(centres: ArrayLike, heights: ArrayLike, width: float) -> None:
        x = np.add.outer(centres, np.array([-0.5, -0.5, 0.5, 0.5]) * width)
        fill(x.ravel(), 0, np.multiply.outer(heights, [0, 1, 1, 0]).ravel())

    return place


def outside(axes: Axes, style: Style, **options: Any) -> Callable[..., int]:
    """Arrowheads at the frame's edge, and the function of (x, y) that sets and counts them."""
    look = {"clip_on": False, "markersize": 7} | options
    arrows = [points(axes, style, **look, marker=marker) for marker in "<>v^"]

    def mark(x: ArrayLike, y: ArrayLike) -> int:
        x, y = np.broadcast_arrays(np.atleast_1d(x), y)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        sides = [x < left, x > right, y < bottom, y > top]
        for arrow, gone in zip(arrows, sides, strict=True):
            arrow.set_data(np.clip(x[gone], left, right), np.clip(y[gone], bottom, top))
            arrow.set_visible(bool(gone.any()))
        return int(np.any(sides, axis=0).sum())

    return mark
