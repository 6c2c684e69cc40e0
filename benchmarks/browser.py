"""From a key press to the new picture, in JupyterLab in Chromium."""

import tempfile
from statistics import median
from typing import Any

import nbformat

from benchmarks.measuring import ROOT, Report, ms
from drivers import chromium, jupyterlab

# The clock starts at the key and stops when a new picture in the cell has loaded and is decoded.
STOPWATCH = """cell => { window.latency = new Promise(resolve => {
    let start;
    addEventListener("keydown", key => { start = key.timeStamp }, {capture: true, once: true});
    cell.addEventListener("load", async event => {
        await event.target.decode();
        resolve((performance.now() - start) / 1000);
    }, {capture: true, once: true});
    setTimeout(() => resolve(null), 3000);
}) }"""


def latency(cell: Any, presses: int = 10) -> float:
    """The median over presses that each move the first slider to a new value."""
    handle, page = jupyterlab.sliders(cell).first, cell.page
    handle.focus()
    page.wait_for_timeout(500)
    key, times = jupyterlab.inward_key(handle), []
    end = handle.get_attribute("aria-valuemax" if key == "ArrowRight" else "aria-valuemin")
    while len(times) < presses and handle.get_attribute("aria-valuenow") != end:
        cell.evaluate(STOPWATCH)
        page.keyboard.press(key)
        times.append(page.evaluate("window.latency"))
        page.wait_for_timeout(150)
    return median(time for time in times if time is not None)  # None: the same picture as before


def run(report: Report) -> None:
    report.table("Explorer", "Key to picture", "Yardstick", "Floor", "Times faster")
    rows = []
    with (
        tempfile.TemporaryDirectory() as home,
        chromium.launch() as browser,
        jupyterlab.serve(home) as lab,
    ):
        for path in sorted(lab.folder.glob("*.ipynb")):
            if path.name < "01" or not report.wants(path.name):
                continue
            # The yardstick and the floor join the real notebook, so all three share its weight.
            content = nbformat.read(path, 4)
            setup = (
                f"import sys; sys.path.append({str(ROOT)!r})\nfrom benchmarks import in_kernel\n"
            )
            for widget in ("yardstick", "floor"):
                content.cells.append(nbformat.v4.new_code_cell(f"{setup}in_kernel.{widget}()"))
            nbformat.write(content, path)
            page = chromium.new_page(browser, [], width=1280, height=900)
            notebook = lab.open(page, path.name)
            notebook.run_all()
            usual, floor = (latency(notebook.cell(len(content.cells) - back)) for back in (2, 1))
            for name, index in dict(reversed(notebook.explorer_cells())).items():
                ours = latency(notebook.explorer(index))
                rows.append((ours, usual, floor, usual / ours))
                report.row(f"`{name}`", ms(ours), ms(usual), ms(floor), f"{usual / ours:.1f}")
            page.context.close()
            lab.close_kernels()
    *times, ratio = map(median, zip(*rows, strict=True))
    report.row("**Median**", *map(ms, times), f"{ratio:.1f} (target 4)", met=ratio >= 4)
