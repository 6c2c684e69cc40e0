"""What stands in for an explorer with no kernel: its picture, and one for each preset."""

import ast
import base64
import io
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from companion import explorers
from companion.authoring import theme


@dataclass
class Still:
    """One frame of an explorer."""

    preset: str  # empty for the frame that the notebook opens on
    settings: str
    summary: str
    image: bytes

    @property
    def height(self) -> int:
        """At a width of 1000."""
        width, height = Image.open(io.BytesIO(self.image)).size
        return 1000 * height // width


def stills(source: str, output: NotebookNode, *, presets: bool) -> list[Still]:
    """The frame stored in an explorer's output and, if asked for, one for each of its presets."""
    summary = output.data["text/plain"]
    stored = Still("", "", summary, _without_caption(output.data["image/png"]))
    view = _reopened(source, output.metadata.companion.explorer)
    if view is None:
        return [stored]
    found = [still_of(view) if view.summary == summary else stored]
    for preset in view.presets if presets else ():
        view.preset(preset)
        found.append(still_of(view, preset))
    view.close()
    return found


def _reopened(source: str, name: str) -> Any:
    """The view of a cell that gives plain values to one of the course's explorers, or None."""
    with suppress(SyntaxError, ValueError, IndexError):
        match ast.parse(source).body[-1]:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("explorers"), called), [], keywords)):
                given = {str(word.arg): ast.literal_eval(word.value) for word in keywords}
                if called == name and name in explorers.CATALOG and "file" not in given:
                    return explorers.CATALOG[name](**given)
    return None


def still_of(view: Any, preset: str = "") -> Still:
    """The frame that a view shows now."""
    if view.error is not None:
        raise view.error
    return Still(preset, settings(view.controls.values()), view.summary, view.image)


def settings(controls: Any) -> str:
    """The controls that apply, as a line of text."""
    return " · ".join(
        f"{control.description}: {shown(control)}"
        for control in controls
        if applies(control) and isinstance(control.value, str | int | float) and shown(control)
    )


def applies(control: Any) -> bool:
    """Whether the reader can set it now. A preview or a hidden control they never can."""
    return not getattr(control, "disabled", True) and control.layout.display != "none"


def shown(control: Any) -> str:
    """A control's value as the reader sees it."""
    if isinstance(control.value, bool):
        return "yes" if control.value else "no"
    if label := getattr(control, "label", None):
        return label
    return control.value if isinstance(control.value, str) else f"{control.value:,.10g}"


def _without_caption(encoded: str) -> bytes:
    picture = Image.open(io.BytesIO(base64.b64decode(encoded)))
    width, height = theme.SIZE
    file = io.BytesIO()
    picture.crop((0, 0, picture.width, picture.width * height // width)).save(file, "png")
    return file.getvalue()
