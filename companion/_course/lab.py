"""`companion lab`: the course in JupyterLab."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from companion._course import notebooks

SETTINGS = Path(__file__).with_name("jupyter")  # binder/postBuild installs the same folder


def lab(directory: Path | None, options: Sequence[str]) -> int:
    """Serve the notebooks in `directory`, first adding those that it lacks."""
    if directory is None:
        directory = notebooks.working_folder()
        if directory == notebooks.folder() and not notebooks.in_clone():
            directory = Path(notebooks.COPY)
    directory = directory.expanduser().resolve()
    added = copy_missing(directory)
    print(f"Your notebooks are in {directory}" + (f" ({added} files added)." if added else "."))
    sys.stdout.flush()

    others = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [others, str(SETTINGS)]))
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # the kernel "python3" is the one with the course
    os.chdir(directory)

    from jupyterlab.labapp import LabApp

    opening = f"--LabApp.default_url=/lab/tree/{notebooks.FIRST}"
    LabApp.launch_instance([f"--ServerApp.root_dir={directory}", opening, *options])
    return 0


def copy_missing(directory: Path) -> int:
    """Copy the course's files that `directory` lacks, and count them. Overwrite nothing."""
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file. Name a folder for the notebooks.")
    source, added = notebooks.folder(), 0
    if directory != source and directory.is_relative_to(source):
        raise ValueError(f"{directory} is inside the course's own notebooks. Name another folder.")
    for file in sorted(source.rglob("*")):
        name = file.relative_to(source)
        hidden = any(part.startswith((".", "__")) for part in name.parts)
        target = directory / name
        if file.is_file() and not hidden and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            # Half a notebook, left by an interruption, would be kept as the student's own.
            partial = target.with_name(f".{target.name}.partial")
            shutil.copyfile(file, partial)
            partial.rename(target)
            added += 1
    return added


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's pre-save hook: keep stills, since a widget does not outlive its kernel."""
    from companion._course.outputs import strip_widgets

    if model.get("type") == "notebook" and model.get("content"):
        strip_widgets(model["content"])
