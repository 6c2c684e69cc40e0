"""Run a notebook, so that every view in it stores its frames: a lecturer's own too."""

import base64
import tempfile
from itertools import count
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from companion._course.export import frames
from companion._course.export.stills import Still, still_of

Drawn = tuple[Still, dict[str, bytes]]  # the opening frame, and the files of all frames


def explorers_of(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs of a cell that are explorers."""
    outputs = cell.get("outputs", [])
    return [o for o in outputs if "explorer" in o.get("metadata", {}).get("companion", {})]


def draw(path: Path, cells: list[NotebookNode]) -> dict[int, Drawn]:
    """The frames of each stored explorer that opens again, by the `id` of its output."""
    from nbclient import NotebookClient

    last = max((n for n, cell in enumerate(cells) if explorers_of(cell)), default=-1)
    code = [cell for cell in cells[: last + 1] if cell.cell_type == "code"]
    if not code:
        return {}

    def report(cell: NotebookNode, **_: Any) -> None:
        for output in explorers_of(cell):
            print(f"  {path.name}: drew {output.metadata.companion.explorer}", flush=True)

    drawn = {}
    with tempfile.TemporaryDirectory() as folder:
        first = f"from {__name__} import store_each_view; store_each_view({folder!r})"
        run = new_notebook(cells=[new_code_cell(s) for s in (first, *(c.source for c in code))])
        NotebookClient(
            run,
            kernel_name="python3",
            allow_errors=True,
            store_widget_state=False,
            on_cell_executed=report,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": path.parent}},
        ).execute()
        for cell, again in zip(code, run.cells[1:], strict=True):
            for stored, output in zip(explorers_of(cell), explorers_of(again), strict=False):
                if found := output.metadata.companion.get("drawn"):
                    still = Still("", found.settings, found.summary, base64.b64decode(found.image))
                    files = {file.name: file.read_bytes() for file in Path(found.folder).iterdir()}
                    drawn[id(stored)] = still, files
    return drawn


def store_each_view(folder: str) -> None:
    """In the kernel: from now on, a view that is shown stores its frames below `folder`."""
    from IPython import get_ipython

    from companion.authoring._explorers.view import View

    numbers = count()

    def show(view: View, **_: Any) -> Any:
        place, still = Path(folder, str(next(numbers))), still_of(view)
        frames.store(view, place)
        drawn = vars(still) | {
            "image": base64.b64encode(still.image).decode(),
            "folder": str(place),
        }
        return {"text/plain": view.summary}, {"companion": {"explorer": view.name, "drawn": drawn}}

    get_ipython().display_formatter.mimebundle_formatter.for_type(View, show)
