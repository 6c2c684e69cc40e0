"""The notebooks as students get them: able to run, but without notes and typed answers."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from companion import exercises
from companion._course import cells, markup, notebooks
from companion._course.export.private import without_paths
from companion._course.notebooks import notice

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_METADATA = {"tags", "jupyter", "slideshow", "companion", "editable", "deletable", "scrolled"}


def contents(folder: Path, publish_hidden: bool) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files that students see, and the edition of each notebook among them."""
    course = notebooks.to_publish(folder)
    for notebook in course.values():
        notebook.cells = [cell for cell in notebook.cells if not _left_out(cell)]
    refused = [f"{path.name} ({why})" for path, n in course.items() if (why := _secret(n.cells))]
    if refused and not publish_hidden:
        raise ValueError(
            f"Nothing was written, because of {', '.join(refused)}. Code must be published to run "
            "in a browser, so students could read it. Remove those cells, or add --publish-hidden."
        )
    files, editions = {}, {}

    def bring(name: str) -> str:
        if (file := (folder / name).resolve()) not in map(Path.resolve, course):
            files[name := markup.public(folder, name)] = file.read_bytes()
            if file.suffix.lower() == ".svg":  # JupyterLite shows none with a sign such as →
                files[name] = files[name].decode("utf-8-sig").encode("ascii", "xmlcharrefreplace")
        return name

    for path, notebook in course.items():
        say = partial(notice, path)
        cells.strip_widgets(notebook)
        for cell in notebook.cells:
            _tidy(cell)
        notebook.cells = without_paths(notebook.cells, folder, say)
        if count := _clear_answers(notebook.cells):
            say(f"has cells with typed answers, which were cleared: {count}.")
        for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
            links = markup.render(cell.source, cell.get("attachments")).select("a[href], [src]")
            for remark in markup.relink(links, folder, bring):
                say(f"is not complete: {remark}")
        sources = json.dumps([cell.source for cell in notebook.cells])
        editions[path.name] = edition = hashlib.sha256(sources.encode()).hexdigest()[:8]
        notebook.metadata = {"kernelspec": _KERNEL, "companion": {"edition": edition}}
        # Not nbformat's lists of lines, on which JupyterLite's table of contents fails.
        files[path.name] = json.dumps(notebook).encode()
    return files, editions


def _left_out(cell: NotebookNode) -> bool:
    hidden_text = cell.cell_type != "code" and cells.is_private(cell)
    return hidden_text or cell.cell_type == "raw" or cells.tagged(cell, "server-only")


def _secret(found: Sequence[NotebookNode]) -> str:
    if any(map(cells.defines_question, found)):
        return "questions of its own"
    hidden = (cell for cell in found if cells.hides(cell, "input"))
    return "hidden code, or code in notes" * any(cell.source.strip() for cell in hidden)


def _tidy(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        cell.outputs = [
            output
            for output in ([] if cells.hides(cell, "output") else cell.outputs)
            if output.output_type != "error" and output.get("name") != "stderr"
            if not cells.mark(output).get("solution")
        ]
    else:
        cell.source = markup.uncommented(cell.source)
        pasted, text = cell.pop("attachments", {}), unquote(cell.source)
        cell.attachments = {n: file for n, file in pasted.items() if f"attachment:{n}" in text}
    cell.metadata = {key: value for key, value in cell.metadata.items() if key in _METADATA}


def _clear_answers(found: Sequence[NotebookNode]) -> int:
    """Make each exercise's cell blank again, and count the cells that this changed."""
    before = [cell.source for cell in found]
    own = [name for cell in found if cells.defines_question(cell) for name in cells.bindings(cell)]
    for cell, used, homes in list(cells.attempts(found, [*exercises.CATALOG, *own])):
        hinted = any("hint" in cells.mark(output) for output in cell.get("outputs", []))
        if cells.defines_question(cell) or not (used or hinted):  # a question is published whole
            continue
        lines = {name: cells.first_line(home, name) for name, home in homes.items()}
        stubs = {name: f"{line}\n    return ...\n\n" for name, line in lines.items() if line}
        for home in homes.values():
            if home is not cell and not cells.defines_question(home):
                home.source = "\n".join(_set_up(home))
        if set_up := list(_set_up(cell)):
            set_up.append("")
        cell.source = "\n".join([*set_up, *stubs.values(), *_checks(cell, stubs)])
        cell.outputs = [
            o
            for o in cell.outputs
            if o.get("data", {}).get("text/plain", "").startswith("Your turn")
        ]
    changed = [cell for cell, source in zip(found, before, strict=True) if cell.source != source]
    for cell in changed:
        cell.outputs, cell.execution_count = [], None
    return len(changed)


def _set_up(cell: NotebookNode) -> Iterator[str]:
    """The lines that cannot be an answer: they import, load a data set, or name a thing."""
    for statement in cells.statements(cell):
        text = ast.unparse(statement)
        given = re.fullmatch(r"\w+ = (datasets\.\w+\(\)|\w+\.Model\(\d+\)|exercises\.\w+)", text)
        if given or isinstance(statement, ast.Import | ast.ImportFrom):
            typed = re.search(rf"(?m)^{re.escape(text)}  #.*", cell.source)
            yield typed[0] if typed else text


def _checks(cell: NotebookNode, stubs: dict[str, str]) -> Iterator[str]:
    for node in (node for line in cells.statements(cell) for node in ast.walk(line)):
        match node:
            case ast.Call(ast.Attribute(owner, "check"), arguments, keywords):
                given = [*arguments, *(keyword.value for keyword in keywords)]
                name = next((n.id for n in given if isinstance(n, ast.Name) and n.id in stubs), "")
                yield "{}.check({})".format(ast.unparse(owner), name or '""')
            case ast.Call(ast.Attribute(_, "hint" | "solution")):
                yield ast.unparse(node)
