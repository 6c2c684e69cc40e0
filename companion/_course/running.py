"""The one way in which slides, export and refresh run cells."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from itertools import groupby
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import numpy as np
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook, new_output

from companion._course.cells import WIDGET_VIEW, mark, tagged
from companion._course.kernels import ThisPython

_LIVE_ONLY = "This widget shows only in the notebook."


class _Output(OutputWidget):
    """Collects what an Output widget shows, to be sent to the kernel when the cell has ended.

    Sending while a cell's reply is awaited can use up the signal that the reply has come.
    """

    unsent = False

    def sync_state(self) -> None:
        self.unsent = True

    def send_state(self) -> None:
        if self.unsent:
            super().sync_state()
        self.unsent = False

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.outputs = state.get("outputs", self.outputs)  # as after append_stdout()


class Runner(NotebookClient):
    """Runs one cell after another. An error becomes an output, and stops no later cell."""

    kc: Any

    async def run(self, cell: NotebookNode | str) -> NotebookNode:
        """Replace a cell's outputs. Raises DeadKernelError if it ends the kernel."""
        own = isinstance(cell, str)
        cell = new_code_cell(cell) if isinstance(cell, str) else cell
        if tagged(cell, "skip-execution"):  # nbclient's tag, for a cell that keeps its outputs
            return cell
        # As in JupyterLab, so that two cells with the same text are told apart.
        self.kc.session.metadata = {"cellId": f"run-{len(self.nb.cells)}"}
        self.nb.cells.append(cell)
        cell.outputs, count = [], self.code_cells_executed + 1
        try:
            await self.async_execute_cell(cell, len(self.nb.cells) - 1, count, not own)
        except DeadKernelError:  # which is also what the client makes of Ctrl-C
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            raise
        for widget in self.comm_objects.values():
            widget.send_state()
        cell.outputs = join_streams(cell.outputs)
        return cell

    def still(self, output: NotebookNode) -> list[NotebookNode]:
        """An output without a kernel: of a widget, its controls' values and its own outputs."""
        view = output.get("data", {}).get(WIDGET_VIEW)
        return [output] if view is None or mark(output) else self._shown(view["model_id"])

    def _shown(self, model: str) -> list[NotebookNode]:
        state = self.widget_state.get(model := model.removeprefix("IPY_MODEL_"), {})
        if model in self.comm_objects:
            return join_streams(map(from_dict, self.comm_objects[model].outputs))
        if picture := self.widget_buffers.get(model, {}).get(("value",)):
            kind = f"image/{state.get('format')}".replace("jpg", "jpeg")  # or else, the text shows
            return [new_output("display_data", {kind: picture["data"], "text/plain": _LIVE_ONLY})]
        value = state.get("value", "") if state.get("_model_name") != "PasswordModel" else ""
        if labels := state.get("_options_labels"):
            value = ", ".join(labels[n] for n in np.ravel(state["index"]) if n is not None)
        words = (
            state.get("description", ""),
            " | ".join(filter(None, state.get("titles", ()))),
            value,
        )
        text = ": ".join(str(part) for part in words if part != "")
        kind = "text/html" if "HTML" in state.get("_model_name", "") else "text/plain"
        inside = [output for child in state.get("children", []) for output in self._shown(child)]
        return [new_output("display_data", {kind: text})] * bool(text) + inside


@asynccontextmanager
async def connected(manager: Any) -> AsyncIterator[Runner]:
    """A runner for a kernel that has been started."""
    runner = Runner(new_notebook(), manager, allow_errors=True, record_timing=False)
    runner.startup_timeout = 120
    runner.widget_registry = {"@jupyter-widgets/output": {"OutputModel": _Output}}
    try:
        await runner.async_start_new_kernel_client()
        yield runner
    finally:
        if runner.kc:
            runner.kc.stop_channels()


@asynccontextmanager
async def runner_in(folder: Path) -> AsyncIterator[Runner]:
    """A runner with a kernel of its own. nbclient's way to start one would take over Ctrl-C."""
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=ThisPython())
    if manager.has_trait("transport_encryption"):  # or each kernel warns of its lack
        manager.transport_encryption = "auto"
    history = ["--HistoryManager.hist_file=:memory:"]
    try:  # A cell's errors come as outputs. The rest of stderr is noise.
        await manager.start_kernel(cwd=str(folder), extra_arguments=history, stderr=DEVNULL)
        async with connected(manager) as runner:
            yield runner
    finally:
        if manager.has_kernel:  # one that ends in good order closes the files that its cells wrote
            await manager.shutdown_kernel(now=sys.exception() is not None)


def to_its_end(work: Coroutine[Any, Any, Any]) -> Any:
    """As `asyncio.run`, but also from a notebook's cell, where an event loop runs already."""
    if asyncio._get_running_loop() is None:
        return asyncio.run(work)
    return ThreadPoolExecutor().submit(asyncio.run, work).result()


def failure(cell: NotebookNode) -> str:
    """Why a cell that has run failed, if it did. An explorer shows its error, and raises none."""
    for output in cell.outputs:
        if output.output_type == "error":
            return re.sub(r"\x1b\[[\d;]*m", "", f"{output.ename}: {output.evalue}")
        name = mark(output).get("explorer")
        if name and ("image/png" not in output.data or "error" in mark(output)):
            return f"the explorer {name} failed. {output.data.get('text/plain', '')}"
    return ""


def join_streams(outputs: Iterable[Any]) -> list[Any]:
    """What was printed between two other outputs as one, however the kernel happened to send it.

    nbclient's own way reorders them, and takes time that grows with the square of a line's length.
    """
    joined = []
    for printed, run in groupby(outputs, lambda output: output.output_type == "stream"):
        pieces = list(run)
        joined += [] if printed else pieces
        for name in dict.fromkeys(piece.name for piece in pieces if printed):
            text, erased = "".join(piece.text for piece in pieces if piece.name == name), 1
            while erased:  # a terminal obeys backspaces, and then carriage returns
                text, erased = re.subn(r"[^\n\b]\x08", "", text)
            text = "\n".join(re.split(r"\r(?=.)", line)[-1] for line in text.split("\n"))
            joined.append(new_output("stream", name=name, text=text))
    return joined
