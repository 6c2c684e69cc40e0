"""Long work shows one line to a person, and none to a program that stores the outputs."""

from types import SimpleNamespace

import IPython
import IPython.display
import pytest

from companion import authoring, compare, polynomial
from companion._display import progress
from companion.selection import select


@pytest.fixture
def cell(monkeypatch):
    """A kernel in which all work counts as long."""
    cell = SimpleNamespace(request={"content": {"allow_stdin": True}}, lines=[])

    def display(data, **_):
        cell.lines.append(shown := [data])
        return SimpleNamespace(update=lambda data, **_: shown.append(data))

    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: cell.request))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    monkeypatch.setattr(IPython.display, "display", display)
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(progress, "_PAUSE", 0)
    return cell


def work(degree=1):
    select({d: polynomial.Model(d) for d in (0, degree)}, range(9), range(9), cv=3)


def test_nested_loops_share_one_line_that_ends_empty(cell):
    work()
    (line,) = cell.lines
    assert line[-2:] == [{"text/plain": "Done so far: 2 of 3 folds, and 1 of 2 models"}, {}]


def test_an_error_clears_the_line(cell):
    with pytest.raises(ValueError, match="Degree 8"):
        work(8)
    work()
    assert [line[-1] for line in cell.lines] == [{}, {}]


def test_a_loop_that_a_traceback_keeps_open_does_not_take_the_next_cells_line(cell):
    with pytest.raises(ValueError, match="Degree 28") as kept:
        compare.methods(polynomial.Model(1), polynomial.Model(28), range(40), range(40))
    cell.request["header"] = {"msg_id": "second"}
    work()
    assert kept and len(cell.lines) == 2
    assert cell.lines[1][-2] == {"text/plain": "Done so far: 2 of 3 folds, and 1 of 2 models"}


def test_quick_work_and_stored_runs_show_nothing(cell, monkeypatch):
    cell.request["content"]["allow_stdin"] = False
    work()
    cell.request["content"]["allow_stdin"] = True
    monkeypatch.setattr(progress, "_PATIENCE", 1e6)
    work()
    assert cell.lines == []


def test_in_an_open_explorer_the_count_goes_under_the_picture(cell):
    @authoring.explorer(degree=authoring.Slider(1, 2, 1, label="degree"))
    def slow(figure):
        return lambda degree: work(degree) or "Done."

    view, said = slow(), []
    view._panel.screen.observe(lambda change: said.append(change.new["summary"]), "frame")
    view.controls["degree"].value = 2
    assert said[-2:] == ["Done so far: 2 of 3 folds, and 1 of 2 models", "Done."]
    assert [line[-1] for line in cell.lines] == [{}]  # that of the opening
