"""`companion refresh` stores outputs and loses nothing, and nbval holds a notebook to them."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from companion._course import notebooks
from companion._course.running import join_streams
from companion.cli import main
from tests.contents import ROOT
from tests.course.test_present import until

EXPLORER = """
from companion import authoring

@authoring.explorer()
def mine(figure):
    return lambda: f"The bound is {BOUND:.1%}."

mine()
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and signals")


def written(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def refresh(path):
    return main(["refresh", str(path)])


def test_nbval_fails_on_a_changed_number_in_a_print_or_a_summary(tmp_path):
    path = written(tmp_path / "a.ipynb", "BOUND = 1 / 5 / 0.9**2\nprint(f'{BOUND:.3f}')", EXPLORER)
    assert refresh(path) == 0
    assert b"image/png" in path.read_bytes() and b"widget-view" not in path.read_bytes()
    changed = path.read_bytes().replace(b"0.247", b"0.248").replace(b"24.7%", b"24.8%")
    notebook = nbformat.read(path, 4)
    for cell in nbformat.reads(changed.decode(), 4).cells:
        notebook.cells.append(nbformat.from_dict(cell | {"id": f"changed-{cell.id}"}))
    nbformat.write(notebook, path)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)  # the project's own settings
    command = [sys.executable, "-m", "pytest", "-q", path.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 1 and run.stdout.startswith("..FF")


@posix
def test_a_link_and_a_mode_stay_and_a_second_refresh_changes_nothing(tmp_path, capfd):
    path, link = written(tmp_path / "a.ipynb", "print('x' * 2_000_000)"), tmp_path / "link.ipynb"
    path.chmod(0o640)
    link.symlink_to(path)
    assert refresh(link) == 0
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert nbformat.read(path, 4).cells[0].outputs[0].text == "x" * 2_000_000 + "\n"
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert refresh(path) == 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert capfd.readouterr() == ("link.ipynb: refreshed\na.ipynb: unchanged\n", "")


@pytest.mark.parametrize(
    ("source", "message"),
    [("1 / 0", "ZeroDivisionError"), (EXPLORER, "explorer mine failed"), ("os._exit(1)", "died")],
    ids=["cell", "explorer", "kernel"],
)
def test_a_notebook_that_fails_is_left_as_it_was(tmp_path, capsys, source, message):
    path = written(tmp_path / "a.ipynb", "import os", source)
    before = path.read_bytes()
    assert refresh(path) == 1
    assert path.read_bytes() == before
    assert message in capsys.readouterr().err


def test_what_was_saved_during_the_run_is_kept(tmp_path, capsys):
    path = written(tmp_path / "a.ipynb", "with open('a.ipynb', 'w') as file: file.write('saved')")
    assert refresh(path) == 1
    assert path.read_text() == "saved" and "saved while it ran" in capsys.readouterr().err


@pytest.mark.parametrize("content", ["{}", "[]", "", '{"nbformat": 4, "cells": [{}]}'])
def test_a_file_that_is_no_notebook_is_named(tmp_path, capsys, content):
    (tmp_path / "a.ipynb").write_text(content)
    assert refresh(tmp_path / "a.ipynb") == 1
    assert "a.ipynb is not a notebook" in capsys.readouterr().err


def test_a_full_disk_leaves_the_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.ipynb"
    path.write_text("mine")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        notebooks.write_whole(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "mine"


@posix
def test_ctrl_c_ends_the_kernel_and_says_nothing(tmp_path):
    path = written(
        tmp_path / "a.ipynb", "open('running', 'w').close()\nimport time\ntime.sleep(60)"
    )
    before = path.read_bytes()
    command = [sys.executable, "-m", "companion", "refresh", path, path]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        until((tmp_path / "running").exists)
        (kernel,) = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[1] == ""
    assert process.returncode == 130 and not kernel.is_running()
    assert path.read_bytes() == before


def test_printed_text_is_stored_as_a_terminal_shows_it():
    pieces = ["10%\r20", "%\rdone\r\n", "ab\bc\n"]
    outputs = [new_output("stream", name="stdout", text=text) for text in pieces]
    between = new_output("display_data", {"text/plain": "between"})
    joined = join_streams([*outputs, between, outputs[-1]])
    assert [output.get("text", output) for output in joined] == ["done\r\nac\n", between, "ac\n"]


def test_a_cell_that_is_not_to_run_keeps_its_outputs(tmp_path):
    outputs = [new_output("stream", name="stdout", text="a day's work")]
    cell = new_code_cell("1 / 0", outputs=outputs, metadata={"tags": ["skip-execution"]})
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "a.ipynb")
    assert refresh(tmp_path / "a.ipynb") == 0
    assert nbformat.read(tmp_path / "a.ipynb", 4).cells[0].outputs == outputs
