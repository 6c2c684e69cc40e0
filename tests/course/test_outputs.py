"""`companion refresh` stores outputs, and nbval holds a notebook to them."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from companion.cli import main
from tests.contents import ROOT


@pytest.fixture
def notebook(tmp_path):
    cells = [
        nbformat.v4.new_code_cell(
            "from companion import explorers\nprint(f'{1 / 5 / 0.9**2:.3f}')"
        ),
        nbformat.v4.new_code_cell("explorers.soccer()"),
    ]
    path = tmp_path / "soccer.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    assert main(["refresh", str(path)]) == 0
    return path


def nbval(path):
    """Run pytest on one notebook, with the project's own settings."""
    shutil.copy(ROOT / "pyproject.toml", path.parent)
    command = [sys.executable, "-m", "pytest", "-q", path.name]
    return subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")


def test_a_second_refresh_changes_nothing(notebook, capsys):
    before = notebook.read_bytes(), notebook.stat().st_mtime_ns
    assert b"image/png" in before[0] and b"widget-view" not in before[0]
    assert main(["refresh", str(notebook)]) == 0
    assert (notebook.read_bytes(), notebook.stat().st_mtime_ns) == before
    assert "soccer.ipynb: unchanged" in capsys.readouterr().out


def test_a_notebook_that_fails_is_left_as_it_was(notebook, capsys):
    notebook.write_bytes(notebook.read_bytes().replace(b"1 / 5", b"1 / 0"))
    before = notebook.read_bytes()
    assert main(["refresh", str(notebook)]) == 1
    assert notebook.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_nbval_fails_on_a_changed_number_in_a_print_or_a_summary(notebook):
    assert "2 passed" in nbval(notebook).stdout
    changed = notebook.read_bytes().replace(b"0.247", b"0.248").replace(b"24.7%", b"24.8%")
    notebook.write_bytes(changed)
    run = nbval(notebook)
    assert run.returncode == 1
    assert "2 failed" in run.stdout
