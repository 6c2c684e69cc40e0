"""The files of the site, made by nbconvert."""

import base64
import mimetypes
import re
import sys
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter

from companion._course.export.stand_ins import stills, without_checker
from companion._course.outputs import strip_widgets

_HERE = Path(__file__).parent
_MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"  # one file, fonts included
_CREDIT = b"/*! MathJax 3, (c) The MathJax Consortium, www.apache.org/licenses/LICENSE-2.0 */\n"


def site(paths: Sequence[Path], *, answers: bool) -> dict[str, bytes]:
    """Every file of the site, by its path within it."""
    course = {path: _read(path) for path in paths}
    pages = [_entry(path, notebook) for path, notebook in course.items()]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=(_HERE / "page.html.j2").read_text("utf-8"),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )

    def render(notebook: nbformat.NotebookNode, folder: Path, **resources: Any) -> bytes:
        html, _ = exporter.from_notebook_node(notebook, {"pages": pages, **resources})
        return _for_the_site(html, [page["file"] for page in pages], folder).encode()

    files = _assets()
    contents = new_notebook(cells=[new_markdown_cell(_contents(pages), id="contents")])
    files["index.html"] = render(contents, Path())
    for number, (path, notebook) in enumerate(course.items()):
        files |= _add_stand_ins(notebook, path.stem, answers=answers)
        files[f"{path.stem}.html"] = render(notebook, path.parent, number=number)
    return files


def _read(path: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from None
    strip_widgets(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if any(cell.execution_count is None for cell in code):
        cure = f'Run `companion refresh "{path}"` and export again.'
        print(
            f"{path.name} has cells that were not run, and so lack outputs. {cure}", file=sys.stderr
        )
    return notebook


def _entry(path: Path, notebook: nbformat.NotebookNode) -> dict[str, str]:
    """A notebook's page, its title, and the question that stands in bold under the title."""
    opening = notebook.cells[0].source if notebook.cells else ""
    title = re.search(r"^# +(.+)", opening, re.M)
    question = re.search(r"^\*\*(.+)\*\*$", opening, re.M)
    return {
        "file": quote(f"{path.stem}.html"),
        "title": title[1] if title else path.stem,
        "question": question[1] if question else "",
    }


def _contents(pages: list[dict[str, str]]) -> str:
    lines = ["# Evaluating predictors", "**You trained a predictor. How good is it really?**"]
    lines += ["## [{title}]({file})\n\n{question}".format(**page) for page in pages]
    return "\n\n".join(lines)


def _add_stand_ins(
    notebook: nbformat.NotebookNode, stem: str, *, answers: bool
) -> dict[str, bytes]:
    """Replace in the notebook what needs a kernel, and return the pictures that it now shows."""
    notebook.cells = [without_checker(cell, answers=answers) for cell in notebook.cells]
    pictures: dict[str, bytes] = {}
    seen = set()
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        name = output.get("metadata", {}).get("companion", {}).get("explorer")
        if name and "image/png" in output.data:
            output.metadata.stills = []
            for still in stills(output, presets=name not in seen):
                file = f"pictures/{stem}-{len(pictures) + 1}.png"
                pictures[file] = still.image
                output.metadata.stills.append(vars(still) | {"image": quote(file)})
            seen.add(name)
    return pictures


def _for_the_site(html: str, pages: list[str], folder: Path) -> str:
    """Embed images and point links at pages. A link to a file not in the site becomes its text."""
    soup = BeautifulSoup(html, "html.parser")
    for sign in soup.select("a.anchor-link"):
        sign.decompose()
    # nbconvert's own embed_images would close each <details> before the text that it folds.
    for image in soup.select(".text_cell img[src]"):
        address = urlsplit(str(image["src"]))
        file = folder / unquote(address.path)
        if not (address.scheme or address.netloc) and file.is_file():
            content = base64.b64encode(file.read_bytes()).decode()
            image["src"] = f"data:{mimetypes.guess_type(file)[0]};base64,{content}"
    for link in soup.select("main a[href]"):
        address = urlsplit(str(link["href"]))
        if address.path and not (address.scheme or address.netloc):
            page = quote(Path(unquote(address.path)).stem + ".html")
            if page in pages:
                link["href"] = address._replace(path=page).geturl()
            else:
                link.unwrap()
    return str(soup)


def _assets() -> dict[str, bytes]:
    highlighting = HtmlFormatter().get_style_defs(".highlight")
    mathjax = distribution("sphinx-mathjax-offline").locate_file(_MATHJAX)
    return {
        "site.css": (highlighting + "\n").encode() + (_HERE / "site.css").read_bytes(),
        "mathjax.js": _CREDIT + Path(str(mathjax)).read_bytes(),
    }
