"""Every notebook shows its pictures before it is run, and nbval compares all of its cells."""

import re

import nbformat
import pytest

from tests.contents import NOTEBOOKS, cells


@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_the_stored_outputs_need_no_kernel(notebook):
    nbformat.validate(NOTEBOOKS[notebook])
    assert "widgets" not in NOTEBOOKS[notebook].metadata
    for count, cell in enumerate(cells(notebook, "code"), start=1):
        assert cell.execution_count == count  # nbval compares nothing in a cell without one
        assert "NBVAL" not in cell.source
        assert not any(tag.startswith("nbval") for tag in cell.metadata.get("tags", []))
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert not any("widget" in kind for kind in output.get("data", {}))
        if re.search(r"^explorers\.\w+\(", cell.source, re.MULTILINE):
            assert set(cell.outputs[-1].data) == {"image/png", "text/plain"}
