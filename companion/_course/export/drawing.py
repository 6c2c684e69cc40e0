"""Run a notebook for what its stored outputs lack: presets, frames, widgets and solutions."""

import pickle
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from companion import explorers
from companion._course import cells
from companion._course.export import inside
from companion._course.export.answers import Help
from companion._course.running import runner_in


async def complete(
    path: Path, code: Sequence[NotebookNode], answers: bool, sliders: bool
) -> dict[str, Help]:
    """Put stills in place of widgets, and give the help for the notebook's own questions.

    The output of each explorer that opens again gains what was `drawn` of it.
    """

    def lacks_something(cell: NotebookNode) -> bool:
        names = {cells.mark(output)["explorer"] for output in cells.explorers_in(cell)}
        # The course's explorer on a lecturer's variables is not worth an hour of their training.
        redrawn = sliders or cells.stands_alone(cell) or not names <= explorers.CATALOG.keys()
        return bool(names and redrawn) or (answers and cells.defines_question(cell))

    widgets = any("ipywidgets" in cells.imports(cell) for cell in code)
    if not (wanted := list(cells.needed(code, code if widgets else filter(lacks_something, code)))):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        async with runner_in(path.parent) as runner:

            async def ask(function: str, argument: Any) -> Any:
                # The reply is a file: an output can be lost among thousands of widgets' messages.
                (file := Path(folder, "reply")).write_bytes(pickle.dumps({}))
                await runner.run(f"_export.{function}({str(file)!r}, {argument})")
                return pickle.loads(file.read_bytes())

            await runner.run(f"import {inside.__name__} as _export; _export.collect_views()")
            for number, cell in wanted:
                try:
                    again = await runner.run(NotebookNode(cell))
                    stills = [(output, runner.still(output)) for output in again.outputs]
                    if any(still is not None for _, still in stills):
                        cell.outputs = [o for one, s in stills for o in ([one] if s is None else s)]
                    drawn = await ask("draw", sliders and not cells.is_private(cell))
                except DeadKernelError:
                    raise ValueError(f"Cell {number} of {path.name} ended its kernel.") from None
                for output, found in zip(cells.explorers_in(cell), drawn, strict=False):
                    print(f"  {path.name}: {cells.mark(output)['explorer']}", flush=True)
                    output.metadata.drawn = found
            return await ask("help_in", "globals()")
