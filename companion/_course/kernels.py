"""Start kernels in the course's Python, and end those that a student has left behind.

As an extension of the Jupyter server, it acts only on a server that ends idle kernels anyway, as
Binder's does. There a closed notebook would hold its memory for ten more minutes.
"""

import asyncio
from contextlib import suppress
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_async
from tornado import web

SPARED = 1  # closed notebooks that keep their kernels: the student may want to look back
SETTLING = 5  # seconds in which the other notebooks of a reloaded page connect again


class ThisPython(KernelSpecManager):
    """Kernels run in the Python that has the course, whatever else is installed as "python3"."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


async def end_those_left_behind(kernels: Any) -> None:
    """Whenever a new kernel has started, end the idle ones that no notebook is connected to.

    Time alone ends none. So a lost connection costs nothing: while it is lost, nothing is opened.
    """
    known: set[str] = set()
    while True:
        await asyncio.sleep(1)
        known, before = set(kernels.list_kernel_ids()), known
        if known - before:
            await asyncio.sleep(SETTLING)
            left = [k for k in kernels.list_kernels() if k["id"] in before and _is_left(k)]
            for kernel in sorted(left, key=lambda k: k["last_activity"], reverse=True)[SPARED:]:
                with suppress(KeyError, web.HTTPError):  # it has ended already
                    await ensure_async(kernels.shutdown_kernel(kernel["id"]))


def _is_left(kernel: dict[str, Any]) -> bool:
    return not kernel["connections"] and kernel["execution_state"] != "busy"


def _load_jupyter_server_extension(server: Any) -> None:
    if server.kernel_manager.cull_idle_timeout > 0:
        server.io_loop.spawn_callback(end_those_left_behind, server.kernel_manager)
