"""An export says what it could not publish."""

import sys
from pathlib import Path


def notice(notebook: Path, text: str) -> None:
    print(f"{notebook.name} {text}", file=sys.stderr)
