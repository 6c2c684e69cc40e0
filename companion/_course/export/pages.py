"""The files of the site, made by nbconvert."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from bs4 import BeautifulSoup
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbformat.v4 import new_notebook
from pygments.formatters import HtmlFormatter

from companion._course import notebooks
from companion._course.export import drawing, prose
from companion._course.export.answers import without_answers
from companion._course.export.links import bring_along
from companion._course.export.notices import notice
from companion._course.export.stills import stills
from companion._course.outputs import strip_widgets
from companion._course.slides.cells import slide_type

_HERE = Path(__file__).parent


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        attachments = context.get("cell", {}).get("attachments")
        return prose.as_html(source, context["resources"]["file"], attachments)


def site(paths: Sequence[Path], *, answers: bool, sliders: bool = False) -> dict[str, bytes]:
    """Every file of the site, by its path within it."""
    course = {path: _read(path) for path in paths}
    drawn = _draw(course) if sliders else None
    for path, notebook in course.items():
        public = [cell for cell in notebook.cells if slide_type(cell) != "notes"]
        if notes := len(notebook.cells) - len(public):
            notice(path, f"has cells of Slide Type Notes, which were left out: {notes}.")
        notebook.cells = without_answers(public, solutions=answers)
    pages = [_entry(path, notebook) for path, notebook in course.items()]
    exporter = _Exporter(
        template_name="basic",
        raw_template=(_HERE / "page.html.j2").read_text("utf-8"),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    shared = {"pages": pages, "sliders": sliders, "start": pages[0]["file"] if pages else ""}

    files = {file.name: file.read_bytes() for file in (_HERE / "assets").iterdir()}
    files["site.css"] += HtmlFormatter().get_style_defs(".highlight").encode()
    files["index.html"] = exporter.from_notebook_node(new_notebook(), shared)[0].encode()
    for number, (path, notebook) in enumerate(course.items()):
        files |= _add_pictures(notebook, path, drawn)
        html, _ = exporter.from_notebook_node(notebook, shared | {"number": number, "file": path})
        page = BeautifulSoup(html, "html.parser")
        files |= bring_along(page, path, course)
        for table in page.select("main table"):
            table.wrap(page.new_tag("div", attrs={"class": "wide"}))
        files[f"{path.stem}.html"] = str(page).encode()
    return files


def _read(path: Path) -> nbformat.NotebookNode:
    notebook = notebooks.read(path)
    strip_widgets(notebook)
    notebook.nbformat_minor = 5  # has the cell ids that the cells which we add come with
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if any(cell.execution_count is None for cell in code):
        cure = f'Run `companion refresh "{path}"` and export again.'
        notice(path, f"has cells that were not run, and so lack outputs. {cure}")
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
    return notebook


def _draw(course: dict[Path, nbformat.NotebookNode]) -> dict[int, drawing.Drawn]:
    total = sum(len(drawing.explorers_of(cell)) for nb in course.values() for cell in nb.cells)
    print(f"Running the notebooks to draw {total} explorers. Each can take a minute.", flush=True)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))  # each waits for a kernel of its own
    try:
        found = pool.map(drawing.draw, course, (notebook.cells for notebook in course.values()))
        return {key: value for part in found for key, value in part.items()}
    finally:
        pool.shutdown(cancel_futures=True)


def _entry(path: Path, notebook: nbformat.NotebookNode) -> dict[str, str]:
    """A notebook's page, its title, and the question that stands in bold under the title."""
    opening = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title = re.search(r"^# +(.+)", opening, re.M)
    question = re.search(r"^\*\*(.+)\*\*$", opening, re.M)
    plain = re.sub(r"([^\w ]|_)", r"\\\1", path.stem)
    heading = _line(title[1] if title else plain, path)
    return {
        "file": quote(f"{path.stem}.html"),
        "title": heading.decode_contents(),
        "text": heading.get_text(),
        "question": _line(question[1], path).decode_contents() if question else "",
    }


def _line(markdown: str, path: Path) -> Any:
    """A line of Markdown, fit to stand inside a link."""
    line = BeautifulSoup(prose.as_html(f"# {markdown}", path), "html.parser").select("h1")[0]
    for link in line.select("a"):
        link.unwrap()
    return line


def _add_pictures(
    notebook: nbformat.NotebookNode, path: Path, drawn: dict[int, drawing.Drawn] | None
) -> dict[str, bytes]:
    """Replace each explorer by what needs no kernel, and return the files that this needs."""
    files: dict[str, bytes] = {}
    seen = set()
    shown = [(cell, output) for cell in notebook.cells for output in drawing.explorers_of(cell)]
    for number, (cell, output) in enumerate(shown, start=1):
        name, stem = output.metadata.companion.explorer, f"{path.stem}-{number}"
        if drawn and id(output) in drawn:
            opening, frames = drawn[id(output)]
            found = [opening]
            output.metadata.frames = quote(f"frames/{stem}.js")
            files[f"frames/{stem}.js"] = frames.pop("frames.js")
            # A picture is named by its content, so an explorer that shows twice is stored once.
            files |= {f"frames/{file}": content for file, content in frames.items()}
        elif "image/png" in output.data:
            found = stills(cell.source, output, presets=name not in seen)
            seen.add(name)
            if drawn is not None:
                notice(
                    path, f"could not open {name} again, which has no sliders. Run it to see why."
                )
        else:
            continue
        output.metadata.stills = []
        for n, still in enumerate(found):
            file = f"pictures/{stem}-{n}.png"
            files[file] = still.image
            output.metadata.stills.append(
                vars(still) | {"image": quote(file), "height": still.height}
            )
    return files
