"""The export's files. tests/browser/test_site.py opens the whole site."""

import html
import json
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from companion import cli, exercises, explorers
from companion._course import notebooks
from companion._course.export.folder import RECORD, Folder
from companion._course.export.pages import site

MODEL = notebooks.folder() / "03_tail_bounds.ipynb"
FILES = {"index.html": b"first", "pictures/a.png": b"a"}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != RECORD
    }


def page_of(folder, *cells, answers=False):
    path = folder / "01_mine.ipynb"
    nbformat.write(new_notebook(cells=list(cells)), path)
    files = site([path], answers=answers)
    return BeautifulSoup(files["01_mine.html"], "html.parser"), files


def ran(source, data, metadata=None):
    output = new_output("execute_result", data, metadata=metadata or {}, execution_count=1)
    return new_code_cell(source, outputs=[output], execution_count=1)


def test_an_export_without_answers_replaces_one_with_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(MODEL, 4)
    notebook.cells = [cell for cell in notebook.cells if "explorers." not in cell.source]
    nbformat.write(notebook, notebooks.FIRST)  # this folder is now a copy of the course

    def text():
        return html.unescape(b"".join(contents(tmp_path / "site").values()).decode())

    reason = exercises.three_sigma_alarm.solution().removeprefix("**Solution.** ")[:40]
    assert cli.main(["export", "site", "--answers"]) == 0
    assert reason in text()
    assert cli.main(["export", "site"]) == 0
    assert reason not in text()
    assert 'class="solution"' not in text()
    assert 'class="hint"' in text()


@pytest.mark.parametrize("name", ["thesis.txt", ".hidden", RECORD])
def test_a_folder_that_no_export_made_is_refused(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert cli.main(["export", str(tmp_path)]) == 1
    assert "no export made" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_is_refused(tmp_path):
    (tmp_path / "site").write_text("mine")
    with pytest.raises(ValueError, match="not a folder"):
        Folder(tmp_path / "site")


def test_a_second_export_removes_its_stale_files_and_keeps_the_users(tmp_path):
    Folder(tmp_path).write(FILES)
    (tmp_path / "pictures/mine.png").write_bytes(b"mine")
    Folder(tmp_path).write({"index.html": b"second"})
    assert contents(tmp_path) == {"index.html": b"second", "pictures/mine.png": b"mine"}


@pytest.mark.parametrize("name", ["index.html", "new.html", "folder"])
def test_a_file_that_the_user_edited_or_added_is_not_overwritten(tmp_path, name):
    Folder(tmp_path).write(FILES)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"{name}: changed or added"):
        Folder(tmp_path).write(dict.fromkeys(["index.html", "new.html", "folder/b"], b"second"))
    assert contents(tmp_path) == before


def test_the_record_cannot_name_a_file_outside(tmp_path):
    Folder(tmp_path / "site").write(FILES)
    shutil.copy(tmp_path / "site/index.html", tmp_path / "kept.html")
    record = json.loads((tmp_path / "site" / RECORD).read_text())
    (tmp_path / "site" / RECORD).write_text(
        json.dumps(record | {"../kept.html": record["index.html"]})
    )
    Folder(tmp_path / "site").write(FILES)
    assert (tmp_path / "kept.html").exists()


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("steps", range(4))
def test_an_interrupted_export_can_be_run_again(tmp_path, monkeypatch, steps, earlier):
    if earlier:
        Folder(tmp_path).write(dict.fromkeys(FILES, b"old"))
    replace, left = Path.replace, iter(range(steps))

    def until_interrupted(draft, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", until_interrupted)
        Folder(tmp_path).write(FILES)
    Folder(tmp_path).write(FILES)
    assert contents(tmp_path) == FILES


def test_a_copy_that_was_worked_through_gives_no_answer_away(tmp_path):
    solution = exercises.chebyshev_bound.solution()
    page, _ = page_of(
        tmp_path,
        ran(
            "def f(variance, a):\n    return 'SECRET'\n\nexercises.chebyshev_bound.check(f)",
            {"text/plain": "Correct. SECRET"},
        ),
        ran("exercises.slow_requests.check('SECRET')", {"text/plain": "Correct. SECRET"}),
        ran("mine.solution()", {"text/plain": "SECRET"}, solution._repr_mimebundle_()[1]),
    )
    assert "SECRET" not in str(page)
    assert "def f(variance, a):" in page.get_text()


def test_an_explorer_keeps_the_keywords_of_its_cell(tmp_path):
    view = explorers.soccer(a=1.5)
    page, files = page_of(tmp_path, ran("explorers.soccer(a=1.5)", *view._repr_mimebundle_()))
    assert page.figcaption.get_text() == view.summary
    assert [preset.summary.get_text() for preset in page.select(".preset")] == list(
        explorers.soccer.presets
    )
    for name, content in [("shown.png", files[page.img["src"]]), ("live.png", view.image)]:
        (tmp_path / name).write_bytes(content)
    with Image.open(tmp_path / "shown.png") as shown, Image.open(tmp_path / "live.png") as live:
        assert shown.size == live.size
    view.close()


def test_a_lecturers_links_images_and_folded_text_survive(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "my dot.png")
    text = (
        "[here](01_mine.ipynb#Top) [gone](../notes.md) [web](https://example.org/a.ipynb)\n\n"
        "![A dot](my%20dot.png)\n\n<details><summary>Proof</summary>\n\nObvious.\n\n</details>"
    )
    page, _ = page_of(tmp_path, new_markdown_cell(text))
    links = [link["href"] for link in page.select(".text_cell a")]
    assert links == ["01_mine.html#Top", "https://example.org/a.ipynb"]
    assert page.img["src"].startswith("data:image/png;base64,")
    assert "Obvious." in page.details.get_text()


def test_cells_that_were_not_run_are_reported(tmp_path, capsys):
    page_of(tmp_path, new_code_cell("explorers.soccer()"))
    assert "companion refresh" in capsys.readouterr().err


def test_a_damaged_notebook_is_named(tmp_path):
    (tmp_path / "01_mine.ipynb").write_text("{")
    with pytest.raises(ValueError, match="01_mine.ipynb cannot be read"):
        site([tmp_path / "01_mine.ipynb"], answers=False)
