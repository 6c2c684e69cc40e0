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


def draw(file: str, sliders: bool) -> None:
    """Store the pictures of the views that were shown since the last call."""
    views, _SHOWN[:] = _SHOWN[:], []
    Path(file).write_bytes(pickle.dumps([not v.error and frames.of(v, sliders) for v in views]))


def help_in(file: str, names: dict[str, Any]) -> None:
    """Store the hint and the solution of each exercise that has a name."""
    found = {}
    for name, exercise in ((n, e) for n, e in names.items() if isinstance(e, Exercise)):
        ending = f" The answer is {exercise.answer:.6g}." if isinstance(exercise, Number) else ""
        found[name] = f"{exercise.hint()}", f"{exercise.solution()}{ending}"
    Path(file).write_bytes(pickle.dumps(found))
