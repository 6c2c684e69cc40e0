"""What the slider benchmarks run inside a kernel."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from benchmarks.measuring import timed
from companion import explorers

SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.SelectionSlider)


def yardstick() -> Any:
    """The usual way: `interact` builds a new figure, and the inline backend draws it."""
    import matplotlib.pyplot as plt

    x = np.linspace(0, 2, 200)

    def draw(a: float) -> None:
        _, panels = plt.subplots(1, 2, figsize=(10, 4))
        for axes in panels:
            for k in (1, 2, 3):
                axes.plot(x, np.sin(k * a * x))
            axes.set(xlabel="x", ylabel="y")
        plt.show()

    return ipywidgets.interactive(draw, a=ipywidgets.FloatSlider(1, min=0, max=100, step=0.1))


def _step(slider: Any, value: Any) -> float:
    return timed(partial(setattr, slider, "value", value))


def _values(slider: Any) -> list[Any]:
    if isinstance(slider, ipywidgets.SelectionSlider):
        return [value for _, value in slider.options]
    steps = round((slider.max - slider.min) / slider.step)
    return [min(slider.min + step * slider.step, slider.max) for step in range(steps + 1)]


def _settings(view: Any) -> Iterator[None]:
    """The opening state, then each other option of each menu and tick box."""
    yield
    for name, widget in view.controls.items():
        options = getattr(explorers.CATALOG[view.name].controls[name], "options", ())
        if callable(options):  # the columns of a file
            options = ()
        if isinstance(widget, ipywidgets.Checkbox):
            options = (False, True)
        for option in () if isinstance(widget, SLIDERS) else options:
            view.reset()
            if option != widget.value:
                widget.value = option
                yield


def slider_steps(name: str) -> dict[str, Any]:
    """Time steps of each slider to new values over its whole range, and the yardstick's."""
    usual, view = yardstick(), explorers.CATALOG[name]()
    display(usual, view)
    result: dict[str, Any] = {"yardstick": [], "sliders": {}, "worst": 0, "bytes": []}
    for _ in _settings(view):
        for control, slider in view.controls.items():
            if not isinstance(slider, SLIDERS) or slider.disabled:
                continue
            unseen = [value for value in _values(slider) if not np.isclose(value, slider.value)]
            times, start = [], slider.value
            for position in np.unique(np.linspace(0, len(unseen) - 1, 9).astype(int)):
                times.append(_step(slider, unseen[position]))
                assert view.error is None, view.error
                result["bytes"].append(len(view.image))
            slider.value = start
            # A slider counts with the menu setting in which it is slowest.
            result["sliders"][control] = max(result["sliders"].get(control, 0), median(times))
            result["worst"] = max(result["worst"], *times)
            result["yardstick"].append(_step(usual.children[0], usual.children[0].value + 0.1))
    view.close()
    return result


def open_and_step(opening: Callable[[], Any], slider: str, values: Any) -> tuple[float, float]:
    """Seconds to the first picture, and the median for a step to one of these values."""
    views = []
    first = timed(lambda: views.append(opening()))
    steps = [_step(views[0].controls[slider], value) for value in values]
    assert views[0].error is None, views[0].error
    return first, median(steps)


def wander(view: Any, steps: int, seed: int) -> None:
    """Move random sliders to random new values."""
    rng = np.random.default_rng(seed)
    sliders = [widget for widget in view.controls.values() if isinstance(widget, SLIDERS)]
    while steps:
        slider = sliders[rng.integers(len(sliders))]
        values = _values(slider)
        value = values[rng.integers(len(values))]
        steps -= value != slider.value
        slider.value = value
        assert view.error is None, view.error
