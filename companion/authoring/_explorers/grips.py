"""Places in a picture at which a slider can be dragged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from companion._inputs import checks
from companion.authoring._explorers.controls import State, call


@dataclass(frozen=True)
class Grip:
    """What `grip` declares. Places are shares of the picture, from its left and from its top."""

    axes: Axes
    control: str
    along: Literal["x", "y"]
    at: Callable[..., float] | None
    near: Callable[..., float] | None

    def place(self, state: State) -> float | None:
        """Where the grip stands along its axis. None if it is nowhere."""
        return self._share(self.along, call(self.at, state) if self.at else state[self.control])

    def target(self, state: State) -> dict[str, Any] | None:
        """The point or line that a pointer can take hold of, if it is in sight."""
        across: Literal["x", "y"] = "y" if self.along == "x" else "x"
        limits = {"x": self.axes.get_xlim(), "y": self.axes.get_ylim()}
        ends = [call(self.near, state)] * 2 if self.near else limits[across]
        place, span = self.place(state), [self._share(across, end) for end in ends]
        if place is None or None in span or not self.axes.get_visible():
            return None

        def inside(axis: str, share: Any) -> float:  # what leaves the frame is marked at its edge
            low, high = sorted(self._share(axis, limit) or 0 for limit in limits[axis])
            return min(max(share, low), high)

        return {
            "control": self.control,
            "along": self.along,
            "place": inside(self.along, place),
            "span": sorted(inside(across, end) for end in span),
        }

    def _share(self, axis: str, coordinate: float) -> float | None:
        left, bottom = self.axes.viewLim.p0
        with np.errstate(all="ignore"):
            x, y = self.axes.transData.transform(
                (coordinate, bottom) if axis == "x" else (left, coordinate)
            )
        width, height = self.axes.figure.canvas.get_width_height()
        share = x / width if axis == "x" else 1 - y / height
        return round(float(share), 5) if np.isfinite(share) else None


_declared: ContextVar[list[Grip]] = ContextVar("grips")


@contextmanager
def collecting(grips: list[Grip]) -> Iterator[None]:
    """Add to a list the grips that are declared in this block."""
    token = _declared.set(grips)
    try:
        yield
    finally:
        _declared.reset(token)


def grip(
    axes: Axes,
    control: str,
    *,
    along: Literal["x", "y"] = "x",
    at: Callable[..., float] | None = None,
    near: Callable[..., float] | None = None,
) -> None:
    """Let the slider named `control` be dragged in these axes, by mouse or touch.

    The slider's value is a coordinate `along` one axis, unless `at` gives that coordinate.
    The grip spans the other axis, unless `near` gives its place there. Both are functions that
    name the controls on which they depend, such as `at=lambda a, mean: mean + a`.
    """
    checks.one_of(along, "along", ("x", "y"))
    _declared.get([]).append(Grip(axes, control, along, at, near))
