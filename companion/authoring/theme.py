"""One meaning, one colour and one line style, through the whole course.

The colours are from Okabe and Ito's palette for colour-blind readers, the light ones darkened
so that they can be read as text on white. Pictures are opaque, so they suit a dark theme too.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

__all__ = [
    "BIAS",
    "BLACK",
    "BLUE",
    "BOUND",
    "BROWN",
    "ESTIMATE",
    "GAUSSIAN",
    "GREEN",
    "GREY",
    "GUIDE",
    "HUES",
    "LIGHT",
    "NEGATIVE",
    "ON_TOP",
    "ORANGE",
    "POSITIVE",
    "PURPLE",
    "RC",
    "RED",
    "SECOND_BOUND",
    "SIZE",
    "SKY",
    "Style",
    "TEST",
    "TRAINING",
    "TRUTH",
    "VALIDATION",
    "VARIANCE",
    "label",
]

BLACK, GREY, LIGHT = "#111111", "#6b6b6b", "#d4d4d4"
BLUE, ORANGE, GREEN = "#0072b2", "#c77c00", "#00875f"
RED, PURPLE, SKY, BROWN = "#cc4400", "#b0508c", "#2f9bd6", "#8c510a"
HUES = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BROWN)  # a frame's palette is made from these

Style = dict[str, Any]

TRUTH: Style = {"color": BLACK, "linestyle": "-"}
TRAINING: Style = {"color": BLUE, "linestyle": "--"}  # also the data that a model is fitted to
VALIDATION: Style = {"color": ORANGE, "linestyle": "-."}
TEST: Style = {"color": GREEN, "linestyle": ":"}
BOUND: Style = {"color": RED, "linestyle": (0, (6, 2))}
SECOND_BOUND: Style = {"color": GREY, "linestyle": (0, (3, 1, 1, 1, 1, 1))}
GAUSSIAN: Style = {"color": PURPLE, "linestyle": (0, (1, 1))}
ESTIMATE: Style = {"color": BLUE, "linestyle": "-"}  # made from a sample: a mean, a fit, a curve
BIAS: Style = {"color": BROWN, "linestyle": (0, (4, 1.5))}
VARIANCE: Style = {"color": SKY, "linestyle": (0, (4, 1, 1, 1))}
GUIDE: Style = {"color": GREY, "linestyle": "--", "linewidth": 1.2}  # a slider's place; chance

POSITIVE: Style = {"color": RED, "marker": "^"}  # y = +1
NEGATIVE: Style = {"color": SKY, "marker": "o"}  # y = -1

SIZE = (10, 4)  # inches
ON_TOP = 10  # a still, boxed artist with this zorder stays above the moving ones, as legends do

RC: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.labelsize": 13,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 2.5,
    "lines.markersize": 8,
    "legend.fontsize": 12,
    "legend.loc": "upper right",
    "legend.framealpha": 1,
    "legend.fancybox": False,
    "legend.edgecolor": "white",
    "legend.borderpad": 0.2,
    "legend.labelspacing": 0.3,
    "pdf.fonttype": 42,
}


def label(axes: Axes, x: float, y: float, text: str, style: Style, **options: Any) -> Text:
    """Name a curve where it runs, in its own colour, above whatever moves."""
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    return axes.text(x, y, text, color=style["color"], bbox=box, zorder=ON_TOP, **options)
