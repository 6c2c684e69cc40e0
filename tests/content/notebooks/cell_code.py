"""Run a notebook's own cells, so that a test of its advice tests the code that students copy."""

import io
from contextlib import redirect_stdout

from tests.contents import cells


def run_cells(notebook, *openings):
    """Run the imports and the first cell with each of these texts, and give their names."""
    code, names = [cell.source for cell in cells(notebook, "code")], {}
    with redirect_stdout(io.StringIO()):
        for text in ("import ", *openings):
            exec(next(source for source in code if text in source), names)
    return names
