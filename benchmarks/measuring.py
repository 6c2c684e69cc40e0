"""The clock, the kernel and the tables that the benchmarks share."""

import ast
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from jupyter_client.manager import start_new_kernel

ROOT = Path(__file__).parents[1]
MB = 1e6


class Report:
    """Prints each row as soon as it is measured, and counts the missed targets."""

    def __init__(self, only: str) -> None:
        self.only, self.missed = only, 0

    def wants(self, name: str) -> bool:
        return self.only in name

    def table(self, *headings: str) -> None:
        print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")

    def row(self, *cells: str, met: bool = True) -> None:
        self.missed += not met
        print(f"| {' | '.join(cells)}{'' if met else ' **missed**'} |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def timed(work: Callable[[], Any], at_least: float = 0) -> float:
    """Seconds for one call. A quick call is repeated for `at_least` seconds."""
    calls, start = 0, time.perf_counter()
    while not calls or time.perf_counter() - start < at_least:
        work()
        calls += 1
    return (time.perf_counter() - start) / calls


def side_by_side(*works: Callable[[], Any], rounds: int = 5) -> list[float]:
    """The median time of each. They take turns, so a busy moment slows them alike."""
    times = [[timed(work, 0.1) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


class Kernel:
    """A real Jupyter kernel, so that sending a picture is counted too."""

    def __init__(self, manager: Any, client: Any) -> None:
        self._client, self.pid = client, manager.provisioner.pid

    def run(self, code: str = "", then: str = "None") -> Any:
        """Run a cell, and return the value of the expression `then`. Its text is its id."""
        content = {"code": code, "silent": False, "user_expressions": {"value": f"repr({then})"}}
        request = self._client.session.msg("execute_request", content, metadata={"cellId": code})
        self._client.shell_channel.send(request)
        while (answer := self._client.get_shell_msg())["msg_type"] != "execute_reply":
            pass
        while self._client.iopub_channel.msg_ready():
            self._client.get_iopub_msg()
        reply = answer["content"]
        value = reply.get("user_expressions", {}).get("value", reply)
        if value["status"] != "ok":
            raise RuntimeError("\n".join(value["traceback"]))
        return ast.literal_eval(ast.literal_eval(value["data"]["text/plain"]))

    def peak(self) -> float:
        """The most memory that it has held, in MB. Linux alone reports a true peak."""
        with open(f"/proc/{self.pid}/status") as status:
            line = next(line for line in status if line.startswith("VmHWM"))
        return int(line.split()[1]) * 1024 / MB


@contextmanager
def kernel() -> Iterator[Kernel]:
    manager, client = start_new_kernel(cwd=ROOT, stderr=subprocess.DEVNULL)
    try:
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
