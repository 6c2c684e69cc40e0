"""An author's usual slips, each refused with its cure."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from companion.authoring._explorers.controls import Control, Menu, Slider, Steps, Toggle
from companion.authoring._explorers.grips import Grip

_EXAMPLE = 'Slider(0, 2, 1, step=0.1, label="{}")'


def check_control(name: str, control: Any) -> None:
    """Refuse what is no control, has no label, or cannot hold its own default."""
    if name in ("figure", "rng"):
        raise ValueError(f"The name {name} is taken. Give that control another.")
    if not isinstance(control, Control):
        raise ValueError(
            f"{name} must be a Slider, Steps, Menu or Toggle, but got {control!r}. "
            f"Write, say, {name}={_EXAMPLE.format(name)}."
        )
    if not control.label and isinstance(control, Slider | Menu | Toggle):
        raise ValueError(f'The control {name} has no label. Add one, such as label="{name}".')
    if isinstance(control, Slider):
        low, high, default, step = control.low, control.high, control.default, control.step
        if not low <= default <= high or low == high:
            raise ValueError(
                f"The slider {name} runs from {low:g} to {high:g} and starts at {default:g}. "
                "Give the lowest value, the highest, and then a start between them."
            )
        if not 0 < step <= high - low or (control.whole and default % 1):
            raise ValueError(
                f"The slider {name} cannot go from {low:g} through {default:g} to {high:g} in "
                f"steps of {step:g}. Give another, such as step={(high - low) / 20:g}."
            )
    if isinstance(control, Menu) and (
        not len(control.options) or control.initial() not in control.options
    ):
        raise ValueError(f"{name} needs a list of options, and a default that is one of them.")


def check_parameters(function: Callable[..., Any], who: str, known: Collection[str]) -> None:
    """Refuse a function that needs a value which nobody will give it."""
    for name, parameter in inspect.signature(function).parameters.items():
        starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if name not in known and parameter.default is parameter.empty and not starred:
            raise ValueError(
                f"{who} has a parameter {name}, but there is no control of that name. "
                f"Its parameters can be: {', '.join(known)}."
            )


def check_presets(presets: Any) -> None:
    """Refuse presets that are not names with values."""
    if not isinstance(presets, Mapping) or not all(
        isinstance(name, str) and isinstance(values, Mapping) for name, values in presets.items()
    ):
        raise ValueError('presets must give each button its values, as in {"Far": {"a": 2}}.')
    for taken in presets.keys() & {"Reset", "New sample"}:
        raise ValueError(f"A button is called {taken!r} already. Give that preset another name.")


def check_update(update: Any, name: str, known: Collection[str]) -> None:
    """Refuse a stage's result that is no update."""
    if not callable(update):
        raise ValueError(
            f"{name} must return its update function, but returned {_kind(update)}. "
            "End it with the line: return update"
        )
    check_parameters(update, f"The update of {name}", known)


def check_summary(summary: Any, name: str) -> None:
    """Refuse an update's result that is no sentence."""
    if not isinstance(summary, str):
        raise ValueError(
            f"The update of {name} must return a sentence that says what the picture shows, but "
            f'returned {_kind(summary)}. End it with a line such as: return f"The slope is {{a}}."'
        )


def check_grip(grip: Grip, controls: Mapping[str, Control], known: Collection[str]) -> None:
    """Refuse a grip on anything but a slider."""
    sliders = [
        name
        for name, control in controls.items()
        if isinstance(control, Steps) or not isinstance(control, Menu | Toggle)
    ]
    if grip.control not in sliders:
        raise ValueError(f"A grip needs a slider, and {grip.control!r} is none of {sliders}.")
    for rule in filter(None, (grip.at, grip.near)):
        check_parameters(rule, f"The grip on {grip.control}", known)


def _kind(value: Any) -> str:
    return "nothing" if value is None else f"a value of type {type(value).__name__}"
