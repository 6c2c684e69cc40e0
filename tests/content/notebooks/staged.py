"""Look at the lines of an explorer's figure, without paying for its pictures."""

import numpy as np
from matplotlib.figure import Figure

from companion.authoring._explorers.controls import call


class Staged:
    """Call it with a preset's name and further controls, for the summary. Then read its lines."""

    def __init__(self, explorer, seed=0):
        self.explorer, self.figure = explorer, Figure()
        given = {"figure": self.figure, "rng": np.random.default_rng(seed)}
        self._update = call(explorer.stage, explorer.defaults | given)

    def __call__(self, preset=None, **controls):
        pressed = self.explorer.presets[preset] if preset else {}
        return call(self._update, self.explorer.defaults | pressed | controls)

    def line(self, label, panel=0):
        """The x and the y of the one line with this label."""
        (line,) = (line for line in self.figure.axes[panel].lines if line.get_label() == label)
        return line.get_xydata().T.copy()
