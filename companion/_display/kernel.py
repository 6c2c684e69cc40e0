"""What Jupyter knows about the code that is running."""

import sys
from typing import Any


def request() -> dict[str, Any]:
    """The message that Jupyter's kernel is answering. Outside a kernel it is empty."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.kernel.get_parent() if shell and hasattr(shell, "kernel") else {}
