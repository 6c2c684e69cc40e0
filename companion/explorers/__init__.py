"""The course's interactive figures.

`explorers.soccer(a=0.9)` opens one, and `CATALOG` maps each name to its explorer.
"""

from companion.authoring._catalogue import gather as _gather
from companion.authoring._explorers.engine import Explorer as _Explorer

CATALOG = _gather(__name__, _Explorer)
globals().update(CATALOG)

__all__ = ["CATALOG", *CATALOG]
