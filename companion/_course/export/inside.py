"""What the export asks of a notebook's kernel. This runs there."""

import pickle
from pathlib import Path
from typing import Any

from IPython import get_ipython

from companion._course.export import frames
from companion.authoring import Number
from companion.authoring._explorers.view import View
from companion.authoring._questions.exercise import Exercise

_SHOWN: list[View] = []


def collect_views() -> None:
    def show(view: View, **_: Any) -> Any:
        _SHOWN.append(view)
        return view._repr_mimebundle_()

    get_ipython().display_formatter.mimebundle_formatter.for_type(View, show)


def reply(file: str, sliders: bool, names: dict[str, Any]) -> None:
    """Store the pictures of the views shown since the last call, and each exercise's help."""
    views, _SHOWN[:], found = _SHOWN[:], [], {}
    for name, exercise in ((n, e) for n, e in names.items() if isinstance(e, Exercise)):
        ending = f" The answer is {exercise.answer:.6g}." if isinstance(exercise, Number) else ""
        found[name] = f"{exercise.hint()}", f"{exercise.solution()}{ending}"
    drawn = [not view.error and frames.of(view, sliders) for view in views]
    Path(file).write_bytes(pickle.dumps((drawn, found)))
