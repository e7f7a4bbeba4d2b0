"""Finds a program, and starts it with no shell."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from consensus_core.rules import platforms

if sys.platform == "win32":
    from consensus_core.adapters.processes.windows import Programs

    _PROGRAMS = Programs(
        os.environ, os.path.isfile, lambda file: Path(file).read_text("utf-8", "replace")
    )


def find(name: str) -> str | None:
    """Give the path of the program that `start` would start."""
    if sys.platform == "win32":
        return _PROGRAMS.find(name, str(Path.cwd()))
    return shutil.which(name)


def start(
    command: Sequence[str], folder: str | os.PathLike[str], **options: Any
) -> "subprocess.Popen[bytes]":
    """Start a program in a folder, apart from our terminal. The options are those of `Popen`."""
    if sys.platform == "win32":
        command = _PROGRAMS.command_line(command, str(Path(folder).absolute()))
    return subprocess.Popen(command, cwd=folder, **platforms.detached(), **options)  # noqa: S603
