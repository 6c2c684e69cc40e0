"""Sliders in JupyterLab in Chromium, near and behind a slow link, beside an earlier release."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.hand import Hand
from benchmarks.measuring import ROOT, Report, ms
from companion import explorers
from drivers import chromium, jupyterlab
from drivers.proxy import Proxy, distant

RELEASE = "525561e"  # the last that drew each frame only when the slider was there
Figures = dict[str, float]


def unpack_release(folder: Path) -> list[str]:
    """Put the release's package in a folder, and name its explorers."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "companion"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    code = "".join(path.read_text("utf-8") for path in folder.glob("companion/explorers/*.py"))
    return [name for name in explorers.CATALOG if f"\ndef {name}(" in code]


def seat(lab: Any, browser: Any, proxy: Proxy, package: Path) -> Hand:
    """A notebook whose kernel imports `companion` from this folder."""
    setup = f"""
import sys; sys.path[:0] = {[str(package), str(ROOT)]}
from companion import explorers
from benchmarks import in_kernel
assert explorers.__file__.startswith({str(package)!r})
"""
    kernel = {"name": "python3", "display_name": "Python 3"}
    content = new_notebook(cells=[new_code_cell(setup), new_code_cell()])
    content.metadata.kernelspec = kernel
    nbformat.write(content, lab.folder / f"{package.name}.ipynb")
    with proxy.lifted():
        page = chromium.new_page(browser, [], width=1280, height=900)
        notebook = lab.open(page, f"{package.name}.ipynb", proxy)
        notebook.run_all()
    return Hand(notebook, proxy)


def measure(hand: Hand, proxy: Proxy, name: str, *, ahead: bool) -> Figures:
    hand.open(f"explorers.{name}()")
    hand.forget()
    found = {"hover": hand.hover()} if ahead else {}
    with proxy.lifted():
        hand.forget()
        found["near drag"] = hand.drag()
        hand.forget()
        found["near key"] = hand.press()
        hand.forget()
        hand.wait_for_quiet()
    hand.forget()
    found["cold"] = hand.drag()
    if ahead:
        hand.forget()
        found["cell"] = hand.focus()
    found["key"] = hand.press()
    if ahead:
        hand.wait_for_quiet()
        found["fetched"] = hand.drag()
        hand.forget()
    return found


def run(report: Report) -> None:
    names = [n for n in explorers.CATALOG if report.wants(n) and not n.startswith("own_")]
    columns = "Key", "Release", "Drag, fetched", "Drag, cold", "Release", "Near: key", "Release"
    report.table("Explorer", *columns, "Near: drag", "Release", "Hover", "A cell")
    now: dict[str, Figures] = {}
    then: dict[str, Figures] = {}
    usual, empty = [], []
    with (
        tempfile.TemporaryDirectory() as home,
        chromium.launch() as browser,
        jupyterlab.serve(home) as lab,
        distant(lab.url) as proxy,
    ):
        released = unpack_release(Path(home, "release"))
        ours, theirs = (seat(lab, browser, proxy, path) for path in (ROOT, Path(home, "release")))
        for number, name in enumerate(names):
            if number % 8 == 0:
                ours.open("in_kernel.yardstick()")
                usual.append(ours.press())
                empty.append(ours.run_a_cell())
            now[name] = measure(ours, proxy, name, ahead=True)
            if name in released:
                then[name] = measure(theirs, proxy, name, ahead=False)
            report.row(f"`{name}`", *_cells(now[name], then.get(name, {})))
    _verdicts(report, now, then, median(usual), median(empty))


def _cells(now: Figures, then: Figures) -> list[str]:
    def shown(figures: Figures, what: str) -> str:
        if what not in figures:
            return ""
        return ms(figures[what]) if "key" in what else f"{figures[what]:.1f}/s"

    pairs = [
        shown(side, w) for w in ("key", "cold", "near key", "near drag") for side in (now, then)
    ]
    last = f"{now['hover']:.0f} kB", ms(now["cell"])
    return [*pairs[:2], shown(now, "fetched"), *pairs[2:], *last]


def _verdicts(
    report: Report, now: dict[str, Figures], then: dict[str, Figures], usual: float, empty: float
) -> None:
    def middle(side: dict[str, Figures], what: str) -> float:
        return median(figures[what] for figures in side.values())

    report.table(f"Median of {len(now)}", "Here", "Beside", "Times better", "Target")
    key = middle(now, "key")
    cells = ms(key), ms(usual), f"{usual / key:.1f}", "10"
    report.row("Key to picture, against `interact`", *cells, met=usual / key >= 10)
    for title, ours, theirs, target in [
        ("Key to picture", "key", "key", 6),
        ("Pictures a second, fetched", "fetched", "cold", 4),
        ("Pictures a second, from cold", "cold", "cold", 2),
        ("No delay: key to picture", "near key", "near key", 1),
        ("No delay: pictures a second, first drag", "near drag", "near drag", 1),
    ] * bool(then):
        power, show = (-1, ms) if "key" in ours else (1, "{:.1f}".format)
        ratio = median((now[n][ours] / max(then[n][theirs], 1e-9)) ** power for n in then)
        cells = show(middle(now, ours)), show(middle(then, theirs)), f"{ratio:.1f}", f"{target}"
        report.row(f"{title}, against {RELEASE}", *cells, met=ratio >= target)
    if then:
        drags = {name: now[name]["near drag"] / max(then[name]["near drag"], 1e-9) for name in then}
        worst = min(drags, key=drags.__getitem__)
        cells = *(f"{side[worst]['near drag']:.1f}" for side in (now, then)), f"{drags[worst]:.2f}"
        report.row(f"No delay: the same in `{worst}`, which gains least", *cells, "")
    report.table("The cost of fetching", "Median", "Most", "Target")
    most = max(figures["hover"] for figures in now.values())
    cells = f"{middle(now, 'hover'):.0f} kB", f"{most:.0f} kB", "under 200 kB"
    report.row("A pointer on a slider", *cells, met=most < 200)
    most = max(figures["cell"] for figures in now.values()) - empty
    cells = ms(middle(now, "cell") - empty), ms(most), "six frames: under 400 ms"
    report.row("A cell waits longer by", *cells, met=most < 0.4)
