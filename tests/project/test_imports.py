"""Imports point one way: notebooks -> content -> authoring and subject -> inputs and numerics."""

import ast
import subprocess
import sys

import pytest

from tests.contents import ROOT
from tests.project.sources import imports

PACKAGE = ROOT / "companion"
COMMANDS = {"cli.py", "__main__.py", "_sandbox.py"}
DISPLAY = {"matplotlib", "ipywidgets", "anywidget", "IPython", "PIL"}
ABOVE = {"explorers", "exercises", "_course", "cli"}
FORBIDDEN = {
    "*.py": ABOVE | DISPLAY | {"authoring"},
    "_inputs/*.py": ABOVE | DISPLAY | {"authoring"},
    "_numerics/*.py": ABOVE | DISPLAY | {"authoring"},
    "_tables/*.py": ABOVE | DISPLAY | {"authoring"},
    "authoring/**/*.py": ABOVE,
    "explorers/*.py": (ABOVE - {"explorers"}) | {"pyplot", "ipywidgets"},
    "exercises/*.py": (ABOVE - {"exercises"}) | DISPLAY,
}


def trees(folder, pattern):
    found = {path: ast.parse(path.read_text("utf-8")) for path in folder.glob(pattern)}
    assert found
    return found.items()


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_no_layer_imports_from_above_or_prints(layer):
    for path, tree in trees(PACKAGE, layer):
        if path.name not in COMMANDS:
            assert not {part for name in imports(tree) for part in name} & FORBIDDEN[layer], path
            assert "print" not in {getattr(node, "id", "") for node in ast.walk(tree)}, path


def test_only_three_helpers_use_the_subject():
    subject = {path.stem for path in PACKAGE.glob("[a-z]*.py")}
    upward = {
        path.stem: name[1:]
        for folder in ("_inputs", "_numerics", "_display", "_tables")
        for path, tree in trees(PACKAGE, f"{folder}/*.py")
        for name in imports(tree)
        if name[0] == "companion" and name[1] in subject
    }
    assert {helper: ".".join(name) for helper, name in upward.items()} == {
        "losses": "metrics.rank",
        "binomial": "distributions.gaussian_cutoff",
        "polynomial_folds": "polynomial",
    }


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_module_uses_the_private_names_of_another():
    modules = {path.stem for path in PACKAGE.rglob("*")}
    theirs = {"_replace", "_asdict"}  # a named tuple's, which are public
    used = []
    for path, tree in trees(PACKAGE, "**/*.py"):
        nodes = list(ast.walk(tree))
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        own |= {getattr(node, "attr", None) or getattr(node, "id", None) for node in stored}
        names = [name[-1] for name in imports(tree) if name[-1] not in modules]
        names += [
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute)
            and node.attr not in own | theirs
            and ast.unparse(node.value) not in ("self", "cls", "super()")
        ]
        used += [f"{path.name}: {name}" for name in names if is_private(name)]
    assert used == []


def test_the_benchmarks_do_not_import_the_tests():
    for path, tree in trees(ROOT, "benchmarks/*.py"):
        assert "tests" not in {name[0] for name in imports(tree)}, path


def test_the_heavy_libraries_load_only_when_needed():
    heavy = "{'pandas', 'scipy.special', 'sklearn'}"
    program = (
        f"import sys, companion.explorers, companion.exercises; print({heavy} & {{*sys.modules}})"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT
    )
    assert result.stdout == "set()\n", result.stderr
