"""`companion lab`: the course in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import flags as server_flags
from jupyterlab.labapp import LabApp

from companion._course import cells, editions, notebooks

SETTINGS = Path(__file__).with_name("jupyter")  # binder/postBuild installs the same folder

_OLDER = """
These notebooks come from an older release, and lack the corrections made since:
  {names}
They still work, and stay as they are. To get a new one beside yours, rename yours and start again.
To get them all in a folder beside this one (in a clone, `python start.py lab`):
  companion lab "{beside}"
"""


def lab(directory: Path | None, options: Sequence[str]) -> int:
    """Serve the notebooks in `directory`, first adding those that it lacks."""
    if directory is None:
        directory = notebooks.working_folder()
        if directory == notebooks.folder() and not notebooks.in_clone():
            directory = Path(notebooks.COPY)
    directory = directory.expanduser().resolve()
    added = copy_missing(directory)
    print(f"Your notebooks are in {directory} ({added} files added, none changed).", flush=True)
    if older := editions.older(directory):
        print(_OLDER.format(names="\n  ".join(older), beside=f"{directory}-new"), flush=True)

    others = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [others, str(SETTINGS)]))
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # the kernel "python3" is the one with the course
    ours = [
        f"--ServerApp.root_dir={directory}",
        f"--LabApp.default_url=/lab/tree/{notebooks.FIRST}",
        "--allow-root",  # in a container or a new WSL, root is the only user
    ]
    LabApp.launch_instance([*ours, *(option for option in options if option not in ours)])
    return 0


def split_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Our words and JupyterLab's: in `--port 9000 --no-browser mine`, only `mine` is ours."""
    flags = {*LabApp().flags, *server_flags}
    ours: list[str] = []
    options: list[str] = []
    is_value = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or is_value else ours).append(word)
        is_value = is_option and "=" not in word and word.lstrip("-") not in flags
    return ours, options


def copy_missing(directory: Path) -> int:
    """Copy the course's files that `directory` lacks, and count them. Overwrite nothing."""
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file. Name a folder for the notebooks.")
    source, added = notebooks.folder(), []
    if directory != source and directory.is_relative_to(source):
        raise ValueError(f"{directory} is inside the course's own notebooks. Name another folder.")
    directory.mkdir(parents=True, exist_ok=True)
    for file in sorted(source.rglob("*")):
        name = file.relative_to(source)
        hidden = any(part.startswith((".", "__")) for part in name.parts)
        target = directory / name
        if file.is_file() and not hidden and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            # Half a notebook, left by an interruption, would be kept as the student's own.
            notebooks.write_whole(target, file.read_bytes())
            added.append(file)
    editions.record(directory, added)
    return len(added)


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's pre-save hook: keep stills, since a widget does not outlive its kernel."""
    if model.get("type") == "notebook" and model.get("content"):
        cells.strip_widgets(model["content"])
