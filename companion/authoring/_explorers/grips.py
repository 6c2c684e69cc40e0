"""Places in a picture at which a slider can be dragged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes


@dataclass(frozen=True)
class Grip:
    """What `grip` declares."""

    control: str
    along: Literal["x", "y"]
    at: Callable[..., float] | None
    near: Callable[..., float] | None


GRIPS: WeakKeyDictionary[Axes, list[Grip]] = WeakKeyDictionary()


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
    GRIPS.setdefault(axes, []).append(Grip(control, along, at, near))
