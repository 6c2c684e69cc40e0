"""What an explorer is: a stage, its controls and presets, and the states that they allow."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from companion._display.progress import reporting_to_cell
from companion._inputs import checks
from companion.authoring._explorers import slips
from companion.authoring._explorers.controls import Control, State, rebalance, same
from companion.authoring._explorers.drawing import Drawing, Update
from companion.authoring._explorers.encoding import as_output
from companion.authoring._explorers.view import View

Stage = Callable[..., Update]


def explorer(
    *misplaced: Any,
    presets: Mapping[str, State] | None = None,
    shares: Sequence[str] = (),
    **controls: Control,
) -> Callable[[Stage], "Explorer"]:
    """Make an explorer of a function that sets a stage and returns its update.

    The stage receives `figure`, and whichever of `rng` and the controls it names; it is set anew
    when one of those changes. The update receives the controls that it names, changes the figure
    and returns the summary. The sliders named in `shares` always sum to 1.
    """
    if misplaced:
        raise ValueError(
            'Give each control a name: @explorer(a=Slider(0, 2, 1, step=0.1, label="a")).'
        )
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
        self.name, self.stage, self.controls = stage.__name__, stage, controls
        self.presets = presets
        for name, control in controls.items():
            slips.check_control(name, control)
        self._limited_last = sorted(
            controls.items(), key=lambda item: getattr(item[1], "at_most", None) is not None
        )
        self._shares = {name: controls[checks.one_of(name, "shares", controls)] for name in shares}
        parameters = inspect.signature(stage).parameters
        self.defaults = {name: control.initial() for name, control in controls.items()}
        # A stage's other parameters, such as a student's own function, are keywords too.
        self.defaults |= {
            name: parameter.default
            for name, parameter in parameters.items()
            if name not in controls and parameter.default is not parameter.empty
        }
        self.staged_by = [name for name in self.defaults if name in parameters]
        if "rng" in parameters:
            self.defaults["seed"] = 0
            self.staged_by.append("seed")
        slips.check_parameters(stage, self.name, ["figure", "rng", *controls, "seed"])
        slips.check_presets(presets)
        for values in presets.values():
            self._check_names(values)
        self._introduce()

    def __call__(self, *, presets: Mapping[str, State] | None = None, **values: Any) -> View:
        with reporting_to_cell():
            opening = self.state(self.defaults, values)
            if presets is None:  # each is a claim about one moment, so it starts from the defaults
                start = opening | {name: self.defaults[name] for name in self.controls}
                return View(self, opening, self.presets, start, given=list(values))
            slips.check_presets(presets)
            for changes in presets.values():
                self.state(opening, changes)
            return View(self, opening, presets, opening, given=[])

    def still(self, preset: str | None = None, /, **values: Any) -> "Still":
        """One frame and its summary, with no controls: that of a preset, or of these keywords."""
        if preset is not None:
            values = self.presets[checks.one_of(preset, "preset", self.presets)] | values
        frame = Drawing(self).frame(self.state(self.defaults, values))
        return Still(self.name, frame.summary, frame.image)

    def state(self, start: State, changes: State, *, check: bool = True) -> State:
        """The state after some changes, with the other controls moved as far as they must."""
        self._check_names(changes)
        state = start | changes
        if check and "seed" in changes:
            seed = changes["seed"]
            drawn = isinstance(seed, np.random.Generator)
            state["seed"] = int(seed.integers(2**31)) if drawn else checks.count(seed, "seed")
        for name, control in self._limited_last:
            if name not in changes and not all(same(state[o], start[o]) for o in control.follows):
                state[name] = control.initial()
            if check and name in changes:
                state[name] = control.accept(name, state[name], state)
            state[name] = control.settle(state[name], state)
        if self._shares.keys() & changes.keys():
            state |= rebalance(self._shares, state, changes)
        return state

    def __repr__(self) -> str:
        ours = self.stage.__module__.startswith("companion.")
        return f"Add brackets to open this explorer: {'explorers.' * ours}{self.name}()"

    def _check_names(self, values: State) -> None:
        for name in values.keys() - self.defaults.keys():
            known = ", ".join(self.defaults)
            raise ValueError(f"{self.name} has no control {name!r}. Choose from: {known}.")

    def _introduce(self) -> None:
        """Have `name?` show the keywords, and `name??` the figure's source."""
        self.__wrapped__ = self.stage
        keyword = inspect.Parameter.KEYWORD_ONLY
        self.__signature__ = inspect.Signature(
            [
                inspect.Parameter(name, keyword, default=default)
                for name, default in (self.defaults | {"presets": None}).items()
            ]
        )
        lines = [f"{name}: {control.describe()}" for name, control in self.controls.items()]
        lines.append('presets: buttons of your own, as {"Name": {keyword: value}}')
        self.__doc__ = "\n".join([inspect.getdoc(self.stage) or "An explorer.", "", *lines])


@dataclass(frozen=True, repr=False)
class Still:
    """A frame that needs no kernel."""

    name: str
    summary: str
    image: bytes

    def __repr__(self) -> str:
        return self.summary

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return as_output(self.image, self.summary, still=self.name)
