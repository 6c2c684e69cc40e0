"""The widget that shows picture and summary. Its other half is in the folder `browser`."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

_BROWSER = Path(__file__).with_name("browser")
_SCRIPTS = ("frames", "controls", "ahead", "grips", "link", "screen")  # joined into one module
SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.SelectionSlider)


class Screen(anywidget.AnyWidget):
    """The kernel's latest frame.

    `frame` holds its `summary`, whether that is an `alert`, whether the image was `drawn` for it,
    the grips' `targets`, the controls' `positions`, each slider's line in `lines`, and whether
    frames may be fetched `ahead`. `controls` holds the id of each control's widget.
    """

    _esm = "\n".join((_BROWSER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    _css = (_BROWSER / "explorer.css").read_text("utf-8")

    controls: Any = traitlets.Dict().tag(sync=True)
    frame: Any = traitlets.Dict().tag(sync=True)
    image = traitlets.Bytes().tag(sync=True)


def position(widget: Any) -> Any:
    """Where a control stands, as the browser knows it: an option's number, or its value."""
    return getattr(widget, "index", widget.value)


def value_at(slider: Any, position: float) -> Any:
    """The value that a slider has at a position."""
    if isinstance(slider, ipywidgets.SelectionSlider):
        return slider.options[int(position)][1]
    return type(slider.value)(position)
