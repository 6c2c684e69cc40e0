"""Read an explorer's summaries for many seeds without paying for its pictures."""

import re

import numpy as np
from matplotlib.figure import Figure

from companion.explorers._controls import call


def reader(explorer, seed=0, **staged):
    """A function of a preset's name and further controls, which returns the summary."""
    given = {"figure": Figure(), "rng": np.random.default_rng(seed), "seed": seed}
    update = call(explorer._stage, explorer._defaults | staged | given)

    def summary(preset=None, **controls):
        start = explorer._defaults | (explorer._presets[preset] if preset else {})
        return call(update, start | controls)

    return summary


def after(words, summary):
    """The number that follows these words."""
    found = re.search(re.escape(words) + r" (over a million|-?[\d,]*\.?\d+)", summary)[1]
    return 1e6 if found == "over a million" else float(found.replace(",", ""))
