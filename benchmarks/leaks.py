"""Memory that an explorer keeps after a long drag, or after its cell is run again and again."""

import psutil

from benchmarks.measuring import MB, Kernel, Report, kernel
from companion import explorers


def growth(python: Kernel, cells: list[str]) -> float:
    process = psutil.Process(python.pid)
    before = process.memory_info().rss
    for cell in cells:
        python.run(cell)
    return (process.memory_info().rss - before) / MB


def run(report: Report) -> None:
    report.table("Explorer", "1,000 steps (under 30 MB)", "50 runs of its cell (under 30 MB)")
    for name in filter(report.wants, explorers.CATALOG):
        with kernel() as python:
            python.run("from benchmarks.in_kernel import explorers, wander")
            python.run(f"view = explorers.{name}()\nview")
            # Messages are read between cells. A thousand unread pictures would count as a leak.
            steps = growth(python, [f"wander(view, 100, {seed})" for seed in range(10)])
            runs = growth(python, [f"explorers.{name}()"] * 50)
        report.row(f"`{name}`", f"{steps:.0f} MB", f"{runs:.0f} MB", met=max(steps, runs) < 30)
