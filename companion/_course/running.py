"""The one way in which slides, export and refresh run cells."""

import asyncio
import re
from collections.abc import AsyncIterator, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook, new_output

from companion._course.cells import WIDGET_VIEW, mark
from companion._course.kernels import ThisPython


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

    def handle_comm_msg(self, outs: Any, msg: Any, cell_index: int) -> None:
        """Keep the widgets' state, but not the pictures on their way to an explorer."""
        super().handle_comm_msg(outs, msg | {"buffers": []}, cell_index)

    def still(self, output: NotebookNode) -> list[NotebookNode] | None:
        """What a widget other than an explorer shows now: its controls' values, and its outputs."""
        view = output.get("data", {}).get(WIDGET_VIEW)
        return None if view is None or mark(output) else self._shown(view["model_id"])

    def _shown(self, model: str) -> list[NotebookNode]:
        state = self.widget_state.get(model := model.removeprefix("IPY_MODEL_"), {})
        if model in self.comm_objects:
            return join_streams(map(from_dict, self.comm_objects[model].outputs))
        if "children" in state or state.get("_model_name") == "PasswordModel":
            return [output for child in state.get("children", []) for output in self._shown(child)]
        chosen = isinstance(index := state.get("index"), int) and state.get("_options_labels")
        value = chosen[index] if chosen else state.get("value", "")
        text = ": ".join(str(part) for part in (state.get("description", ""), value) if part != "")
        kind = "text/html" if state.get("_model_name") == "HTMLModel" else "text/plain"
        return [new_output("display_data", {kind: text})] if text else []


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
    hurry, history = True, ["--HistoryManager.hist_file=:memory:"]
    try:  # A cell's errors come as outputs. The rest of stderr is noise.
        await manager.start_kernel(cwd=str(folder), extra_arguments=history, stderr=DEVNULL)
        async with connected(manager) as runner:
            yield runner
        hurry = False  # a kernel that ends in good order closes the files that its cells wrote
    finally:
        if manager.has_kernel:
            await manager.shutdown_kernel(now=hurry)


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
    """All that a cell printed as one output, however the kernel happened to send it.

    nbclient can do this too, but takes time that grows with the square of a line's length.
    """
    outputs = list(outputs)
    first = {o.name: o for o in reversed(outputs) if o.output_type == "stream"}
    for name, stream in first.items():
        text, erased = "".join(o.text for o in outputs if o.get("name") == name), 1
        while erased:  # a terminal obeys backspaces, and then carriage returns
            text, erased = re.subn(r"[^\n\b]\x08", "", text)
        stream.text = "\n".join(re.split(r"\r(?=.)", line)[-1] for line in text.split("\n"))
    return [o for o in outputs if o.output_type != "stream" or o is first[o.name]]
