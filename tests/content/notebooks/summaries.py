"""Read an explorer's summaries. `reader` does so without paying for its pictures."""

import re

import numpy as np
from matplotlib.figure import Figure

from companion.authoring._explorers.controls import call


class Reader:
    """Call it with a preset's name and further controls, for the summary. Then read its lines."""

    def __init__(self, explorer, seed=0, **staged):
        self.explorer, self.figure = explorer, Figure()
        given = {"figure": self.figure, "rng": np.random.default_rng(seed), "seed": seed}
        self._update = call(explorer.stage, explorer.defaults | staged | given)

    def __call__(self, preset=None, **controls):
        pressed = self.explorer.presets[preset] if preset else {}
        return call(self._update, self.explorer.defaults | pressed | controls)

    def line(self, label, panel=0):
        """The x and the y of the one line with this label."""
        (line,) = (line for line in self.figure.axes[panel].lines if line.get_label() == label)
        return line.get_xydata().T.copy()


reader = Reader


def after(words, summary):
    """The number that follows these words."""
    found = re.search(re.escape(words) + r" (over a million|-?[\d,]*\.?\d+)", summary)[1]
    return 1e6 if found == "over a million" else float(found.replace(",", ""))


def at(view, preset=None, **controls):
    """Press a preset or Reset, move some controls, and read the summary."""
    view.preset(preset) if preset else view.reset()
    for name, value in controls.items():
        view.controls[name].value = value
    assert view.error is None
    return view.summary


def numbers(view):
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", view.summary)]
