"""Read the project's own source."""

import ast


def imports(tree):
    """Each imported name as its parts: ["companion", "_inputs", "checks"]."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = node.module.split(".") if getattr(node, "module", None) else []
            yield from ([*start, *alias.name.split(".")] for alias in node.names)
