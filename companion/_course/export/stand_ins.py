"""What stands in for a kernel: pictures for an explorer, a folded hint for an exercise."""

import base64
import io
import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

from companion import exercises, explorers
from companion.authoring import theme

_EXERCISE = re.compile(r"\bexercises\.(\w+)\.(?:check|hint|solution)\(")


@dataclass
class Still:
    """One frame of an explorer."""

    preset: str  # empty for the frame that the notebook opens on
    settings: str
    summary: str
    image: bytes


def stills(output: NotebookNode, *, presets: bool) -> list[Still]:
    """The frame stored in an explorer's output and, if asked for, one for each of its presets."""
    found = []
    explorer = explorers.CATALOG.get(output.metadata.companion.explorer)
    if explorer is not None:  # a lecturer's own explorer exists only in their notebook
        view = explorer()
        found.append(_still("", view))
        for preset in explorer.presets if presets else ():
            view.preset(preset)
            found.append(_still(preset, view))
        view.close()
    summary = output.data["text/plain"]
    if not found or found[0].summary != summary:  # the cell gave it keywords
        found[:1] = [Still("", "", summary, _without_caption(output.data["image/png"]))]
    return found


def _still(preset: str, view: Any) -> Still:
    if view.error is not None:
        raise view.error
    settings = [
        f"{control.description}: {_shown(control)}"
        for control in view.controls.values()
        if not control.disabled and isinstance(control.value, str | int | float)
    ]
    return Still(preset, " · ".join(settings), view.summary, view.image)


def _shown(control: Any) -> str:
    if isinstance(control.value, bool):
        return "yes" if control.value else "no"
    if isinstance(control.value, str):
        return control.value
    return getattr(control, "label", None) or f"{control.value:,.10g}"


def _without_caption(encoded: str) -> bytes:
    picture = Image.open(io.BytesIO(base64.b64decode(encoded)))
    width, height = theme.SIZE
    file = io.BytesIO()
    picture.crop((0, 0, picture.width, picture.width * height // width)).save(file, "png")
    return file.getvalue()


def without_checker(cell: NotebookNode, *, answers: bool) -> NotebookNode:
    """An exercise's cell as its stub, hint and perhaps solution. Any other cell as it is."""
    names = dict.fromkeys(_EXERCISE.findall(cell.source)) if cell.cell_type == "code" else {}
    asked = [exercises.CATALOG[name] for name in names if name in exercises.CATALOG]
    if not asked:
        if "outputs" in cell and not answers:
            cell.outputs = [output for output in cell.outputs if not _is_solution(output)]
        return cell
    stub = "\n".join(line for line in cell.source.splitlines() if not _EXERCISE.search(line))
    # In a copy that someone worked through, the cell and its output can hold the answer.
    untouched = any(
        output.get("data", {}).get("text/plain", "").startswith("Your turn.")
        for output in cell.outputs
    )
    if not untouched:
        stub = "\n".join(f"{line}\n    ..." for line in re.findall(r"^def .*:$", stub, re.M))
    parts = [f"```python\n{stub.strip()}\n```"] if stub.strip() else []
    for exercise in asked:
        parts.append(_folded("Hint", exercise.hint()))
        if answers:
            parts.append(_folded("Solution", exercise.solution()))
    return new_markdown_cell("\n\n".join(parts), id=cell.get("id", "exercise"))


def _is_solution(output: NotebookNode) -> bool:
    return output.get("metadata", {}).get("companion", {}).get("solution", False)


def _folded(title: str, text: str) -> str:
    body = text.removeprefix(f"**{title}.** ")
    return f'<details class="{title.lower()}"><summary>{title}</summary>\n\n{body}\n\n</details>'
