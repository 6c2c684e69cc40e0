"""A folder in which an export replaces only what an earlier export wrote."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

RECORD = ".companion-export.json"  # the digests that each of our files may have
_DRAFT = ".companion-export.partial"


class Folder:
    """A new or empty folder, or that of an earlier export. Any other is refused."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ours: dict[str, str] = {}  # the files that are still as we wrote them
        if not os.path.lexists(path):
            return
        if not path.is_dir():
            raise ValueError(f"{path} is not a folder. Name a new or empty folder.")
        if all(entry.name == _DRAFT for entry in path.iterdir()):
            return
        try:
            record = dict(json.loads((path / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise ValueError(
                f"{path} holds files that no export made, so nothing was written. "
                "Name a new or empty folder."
            ) from None
        for file in path.rglob("*"):
            name = file.relative_to(path).as_posix()
            if name in record and file.is_file() and not file.is_symlink():
                digest = _digest(file.read_bytes())
                if digest in record[name]:
                    self._ours[name] = digest

    def write(self, files: Mapping[str, bytes]) -> None:
        """Put these files in place of the earlier export's. If interrupted, it can be run again."""
        if theirs := sorted({path for name in files if (path := self._in_the_way(name))}):
            raise ValueError(
                f"{', '.join(map(str, theirs[:5]))}: changed or added since the last export, so "
                "nothing was written. Move that elsewhere, or name a new folder."
            )
        final = {name: [_digest(content)] for name, content in files.items()}
        either = {name: [digest, *final.get(name, [])] for name, digest in self._ours.items()}
        self._put(RECORD, json.dumps(final | either).encode())
        for name, content in files.items():
            self._put(name, content)
        for name in self._ours.keys() - files.keys():
            (self.path / name).unlink()
        self._put(RECORD, json.dumps(final, indent=1).encode())

    def _in_the_way(self, name: str) -> Path | None:
        """The user's own file or link that writing `name` would overwrite or pass through."""
        for parent in (self.path / part for part in Path(name).parents[:-1]):
            if parent.is_symlink() or parent.is_file():
                return parent
        file = self.path / name
        return file if os.path.lexists(file) and name not in self._ours else None

    def _put(self, name: str, content: bytes) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / _DRAFT).write_bytes(content)
        (self.path / _DRAFT).replace(self.path / name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
