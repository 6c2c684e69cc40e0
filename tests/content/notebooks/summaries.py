"""Read an explorer's summaries. `reader` does so without paying for its pictures."""

import re

import numpy as np
from matplotlib.figure import Figure

from companion.authoring._explorers.controls import call


def reader(explorer, seed=0, **staged):
    """A function of a preset's name and further controls, which returns the summary."""
    given = {"figure": Figure(), "rng": np.random.default_rng(seed), "seed": seed}
    update = call(explorer.stage, explorer.defaults | staged | given)

    def summary(preset=None, **controls):
        start = explorer.defaults | (explorer.presets[preset] if preset else {})
        return call(update, start | controls)

    return summary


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
