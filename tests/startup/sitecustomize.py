"""`start.py test` has each of the tests' hundred Python processes run this first, to save time."""

import atexit
import gc
import sys

sys.modules.setdefault("rfc3987_syntax", None)  # seconds to load, and unused: see companion/cli.py
atexit.register(gc.freeze)  # a process that is ending need not look for garbage
