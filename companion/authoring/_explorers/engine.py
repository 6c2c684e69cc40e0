"""The engine behind every explorer: control -> state -> stage or update -> picture."""

import base64
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from companion._inputs import checks
from companion.authoring._explorers.canvas import FORMATS, Canvas
from companion.authoring._explorers.controls import Control, State, call, rebalance
from companion.authoring._explorers.encoding import captioned
from companion.authoring._explorers.panel import Panel
from companion.authoring._explorers.progress import reporting_to, reporting_to_cell
from companion.authoring._explorers.reruns import close_on_rerun

Update = Callable[..., str]
Stage = Callable[..., Update]


class Undefined(Exception):
    """Raised by an update that has nothing to draw. Its text says why, and is no error."""


def explorer(
    *,
    presets: Mapping[str, State] | None = None,
    shares: Sequence[str] = (),
    **controls: Control,
) -> Callable[[Stage], "Explorer"]:
    """Make an explorer of a function that sets a stage and returns its update.

    The stage receives `figure`, and whichever of `rng` and the controls it names; it is set anew
    when one of those changes. The update receives the controls that it names, moves the animated
    artists and returns the summary. The sliders named in `shares` always sum to 1.
    """
    return lambda stage: Explorer(stage, controls, presets or {}, shares)


class Explorer:
    """Call it to open a view. Any control can be set by keyword."""

    def __init__(
        self,
        stage: Stage,
        controls: Mapping[str, Control],
        presets: Mapping[str, State],
        shares: Sequence[str],
    ) -> None:
        self._stage, self._controls, self.presets = stage, controls, presets
        self._shares = {name: controls[name] for name in shares}
        self._name = stage.__name__
        parameters = inspect.signature(stage).parameters
        self._defaults = {name: control.initial() for name, control in controls.items()}
        # A stage's other parameters, such as a student's own function, are keywords too.
        self._defaults |= {
            name: parameter.default
            for name, parameter in parameters.items()
            if name not in controls and parameter.default is not parameter.empty
        }
        self._staged_by = [name for name in self._defaults if name in parameters]
        if "rng" in parameters:
            self._defaults["seed"] = 0
            self._staged_by.append("seed")
        self.__doc__ = f"{inspect.getdoc(stage)}\n\nKeywords: {', '.join(self._defaults)}."

    def __call__(self, **values: Any) -> "View":
        with reporting_to_cell():
            return View(self, self._state(self._defaults, values))

    def still(self, preset: str | None = None, /, **values: Any) -> "Still":
        """One frame and its summary, with no controls: that of a preset, or of these keywords."""
        if preset is not None:
            values = self.presets[checks.one_of(preset, "preset", self.presets)] | values
        view = self(**values)
        view.close()
        if view.error is not None:
            raise view.error
        return Still(self._name, view.summary, view.image)

    def __repr__(self) -> str:
        return f"Add brackets to open this explorer: explorers.{self._name}()"

    def _state(self, start: State, changes: State, *, check: bool = True) -> State:
        """The state after some changes, with the other controls moved as far as they must."""
        for name in changes.keys() - self._defaults.keys():
            known = ", ".join(self._defaults)
            raise ValueError(f"{self._name} has no control {name!r}. Choose from: {known}.")
        state = start | changes
        if check and "seed" in changes:
            seed = changes["seed"]
            drawn = isinstance(seed, np.random.Generator)
            state["seed"] = int(seed.integers(2**31)) if drawn else checks.count(seed, "seed")
        for name, control in self._controls.items():
            if name not in changes and not all(_same(state[o], start[o]) for o in control.follows):
                state[name] = control.initial()
            if check and name in changes:
                state[name] = control.accept(name, state[name], state)
            state[name] = control.settle(state[name], state)
        if self._shares.keys() & changes.keys():
            state |= rebalance(self._shares, state, changes)
        return state


@dataclass(frozen=True, repr=False)
class Still:
    """A frame that needs no kernel."""

    name: str
    summary: str
    image: bytes

    def __repr__(self) -> str:
        return self.summary

    def _repr_mimebundle_(self, **_: Any) -> Any:
        picture = base64.b64encode(captioned(self.image, self.summary)).decode()
        bundle = {"text/plain": self.summary, "image/png": picture}
        return bundle, {"image/png": {"width": 1000}, "companion": {"still": self.name}}


class View:
    """An open explorer.

    Attributes
    ----------
    controls : name -> ipywidgets control. Setting its `.value` redraws.
    summary : the frame in words and numbers.
    image : the frame on screen, as PNG bytes.
    error : None, or the exception behind the message on screen.
    """

    def __init__(self, source: Explorer, state: State) -> None:
        self._source, self._opening, self._values = source, state, state
        self._canvas: Canvas | None = Canvas()
        self._update: Update | None = None
        self._staged: list[Any] = []
        self._syncing = False
        self._notice = ""  # why there is nothing to draw
        self.summary, self.image = "", b""
        self.error: Exception | None = None

        self.controls = {name: control.widget() for name, control in source._controls.items()}
        for name, widget in self.controls.items():
            widget.description = source._controls[name].label
            widget.observe(partial(self._moved, name), "value")
        actions: dict[str, Callable[[], None]] = {
            name: partial(self.preset, name) for name in source.presets
        }
        if "seed" in state:
            actions["New sample"] = lambda: self._show(self._values | {"seed": self._seed + 1})
        actions["Reset"] = self.reset
        self._panel = Panel(source._name, self.controls, actions, self._export)
        close_on_rerun(self.close)
        self._show(state)

    def reset(self) -> None:
        """Return to the state in which the view was opened."""
        self._show(self._opening)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the current frame to a .png, .svg or .pdf file."""
        file_format = Path(path).suffix.lower().lstrip(".")
        if file_format not in FORMATS:
            raise ValueError(f"Cannot save {str(path)!r}. End the name in .png, .svg or .pdf.")
        Path(path).write_bytes(self._export(file_format))

    def close(self) -> None:
        """Take the view off the screen and free its memory."""
        if self._canvas is not None:
            for widget in self.controls.values():
                widget.unobserve_all()
            self._panel.close()
            self._canvas = self._update = None
            del self._panel

    def __repr__(self) -> str:
        return self.summary

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The live widget, and a still for readers with no kernel."""
        bundle: dict[str, Any] = {"text/plain": self.summary}
        if self.image:
            bundle["image/png"] = base64.b64encode(captioned(self.image, self.summary)).decode()
        if self._canvas is not None:
            live = {"version_major": 2, "version_minor": 0, "model_id": self._panel.box.model_id}
            bundle["application/vnd.jupyter.widget-view+json"] = live
        return bundle, {"image/png": {"width": 1000}, "companion": {"explorer": self._source._name}}

    @property
    def _seed(self) -> int:
        return self._values["seed"]

    def _open_canvas(self) -> Canvas:
        if self._canvas is None:
            raise ValueError("This view is closed. Run its cell again to open a new one.")
        return self._canvas

    def _export(self, file_format: str) -> bytes:
        return self._open_canvas().export(file_format, self._notice)

    def preset(self, name: str) -> None:
        """Press a preset. It starts from the default controls, so it always shows one moment."""
        source = self._source
        checks.one_of(name, "preset", source.presets)
        defaults = {control: source._defaults[control] for control in source._controls}
        self._show(source._state(self._opening | defaults, source.presets[name]))

    def _moved(self, name: str, _: Any) -> None:
        if self._syncing:
            return
        try:
            control, widget = self._source._controls[name], self.controls[name]
            with reporting_to(self._panel.say):
                changes = control.changes(name, widget)
                state = self._source._state(self._values, changes, check=False)
        except Exception as error:
            self._report(error)
        else:
            self._show(state)

    def _show(self, state: State) -> None:
        """Set every control without letting it call back, then draw once."""
        canvas = self._open_canvas()
        self._values, self._syncing = state, True
        try:
            for name, control in self._source._controls.items():
                control.show(self.controls[name], state[name], state)
                if control.active is not None:
                    self.controls[name].disabled = not call(control.active, state)
            with reporting_to(self._panel.say):
                self.summary, self.image = self._draw(canvas, state)
        except Exception as error:  # a callback's traceback would go to a log that nobody reads
            self._report(error)
        else:
            self.error = None
            self._panel.picture.value = self.image
            self._panel.say(self.summary)
        finally:
            self._syncing = False

    def _draw(self, canvas: Canvas, state: State) -> tuple[str, bytes]:
        staged = [state[name] for name in self._source._staged_by]
        if self._update is None or not all(map(_same, staged, self._staged)):
            self._update = None
            given = state | {"rng": np.random.default_rng(state.get("seed", 0))}
            stage = self._source._stage
            self._update = canvas.stage(lambda figure: call(stage, given | {"figure": figure}))
            self._staged = staged
        try:
            summary, self._notice = call(self._update, state), ""
        except Undefined as reason:
            summary = self._notice = str(reason)
        return summary, canvas.frame(self._notice)

    def _report(self, error: Exception) -> None:
        self.error = error.with_traceback(None) if isinstance(error, ValueError) else error
        cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        self.summary = f"The picture was not updated. {cause}" if self.image else cause
        self._panel.say(self.summary, alert=True)


def _same(new: Any, old: Any) -> bool:
    """Equal, for numbers and words; the very same object, for tables and functions."""
    return new is old or (isinstance(new, str | int | float) and new == old)
