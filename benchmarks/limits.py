"""A student's file, at a tenth of the limits and at the limits."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import MB, Report, kernel, ms

WORKS = {
    "`own_scores`": ("own_scores(file=path)", "threshold", "np.arange(0.1, 0.9, 0.1)"),
    "`own_regression`": ("own_regression(file=path)", "K", "[4, 6, 10]"),
    "`own_regression`, degree 30": ("own_regression(file=path, highest=30)", "K", "[4, 6, 10]"),
}
FILES = [("csv", 100_000), ("csv", 1_000_000), ("xlsx", 25_000), ("xlsx", 250_000)]


def write(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    score, x = rng.random((2, rows))
    label, y = (rng.random(rows) < score).astype(int), np.sin(6 * x) + rng.normal(size=rows)
    table = pd.DataFrame({"label": label, "score": score, "x": x, "y": y}).round(12)
    (table.to_csv if path.suffix == ".csv" else table.to_excel)(path, index=False)


def run(report: Report) -> None:
    report.table("File", "Explorer", "First picture", "A slider step", "Kernel's peak")
    for kind, rows in FILES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"mine.{kind}")
            write(path, rows)
            file = f"{kind}, {rows:,} rows, {path.stat().st_size / MB:.0f} MB"
            for name in filter(report.wants, WORKS if kind == "csv" else list(WORKS)[:1]):
                opening, slider, values = WORKS[name]
                with kernel() as python:
                    python.run(f"from benchmarks.in_kernel import *\npath = {str(path)!r}")
                    first, step = python.run(
                        then=f"open_and_step(lambda: explorers.{opening}, {slider!r}, {values})"
                    )
                    report.row(file, name, f"{first:.1f} s", ms(step), f"{python.peak():.0f} MB")
