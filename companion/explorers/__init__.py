"""The course's interactive figures.

`explorers.soccer(a=0.9)` opens one, and `CATALOG` maps each name to its explorer.
"""

from importlib import import_module as _import_module
from pkgutil import iter_modules as _iter_modules

from companion.explorers._engine import CATALOG

# A module named after a notebook, such as _03_tail_bounds, adds its explorers when imported.
for _module in _iter_modules(__path__):
    if _module.name[1].isdigit():
        _import_module(f"{__name__}.{_module.name}")
globals().update(CATALOG)

__all__ = ["CATALOG", *CATALOG]
