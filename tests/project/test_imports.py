"""Imports point one way: notebooks -> explorers and exercises -> mathematics."""

import ast
import subprocess
import sys

import pytest

from tests.contents import ROOT

PACKAGE = ROOT / "companion"
COMMANDS = {"cli.py", "__main__.py"}
DISPLAY = {"matplotlib", "ipywidgets", "IPython", "PIL"}
FORBIDDEN = {
    ".": DISPLAY | {"explorers", "exercises", "_course", "cli"},
    "explorers": {"exercises", "_course", "cli", "pyplot"},
    "exercises": DISPLAY | {"explorers", "_course", "cli"},
}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name in [getattr(node, "module", None) or "", *(a.name for a in node.names)]:
                yield from name.split(".")


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_no_layer_imports_from_above_or_prints(layer):
    paths = [path for path in (PACKAGE / layer).glob("*.py") if path.name not in COMMANDS]
    assert paths
    for path in paths:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        assert not set(imported(tree)) & (FORBIDDEN[layer] | {"sklearn"}), path.name
        assert "print" not in {getattr(node, "id", "") for node in ast.walk(tree)}, path.name


def test_the_heavy_libraries_load_only_when_needed():
    heavy = "{'pandas', 'scipy.special', 'sklearn'}"
    program = (
        f"import sys, companion.explorers, companion.exercises; print({heavy} & {{*sys.modules}})"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT
    )
    assert result.stdout == "set()\n", result.stderr
