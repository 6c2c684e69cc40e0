"""The course's predictions and exercises.

`CATALOG` maps each name to its exercise, which has `check(answer)`, `hint()`, `solution()` and
`answer`. Answers are checked here, in the kernel; nothing is stored or sent.
"""

from importlib import import_module as _import_module
from pkgutil import iter_modules as _iter_modules

from companion.exercises._exercise import CATALOG

# A module named after a notebook, such as _03_tail_bounds, adds its exercises when imported.
for _module in _iter_modules(__path__):
    if _module.name[1].isdigit():
        _import_module(f"{__name__}.{_module.name}")
globals().update(CATALOG)

__all__ = ["CATALOG", *CATALOG]
