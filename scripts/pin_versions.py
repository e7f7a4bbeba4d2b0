"""Pins the installed versions in constraints.txt, and keeps the pins that are for other systems."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

FILE = Path(__file__).parents[1] / "constraints.txt"


def repinned(before: Iterable[str], installed: Iterable[str]) -> list[str]:
    """Give the new lines. A pin whose marker holds here keeps it, and takes the new version."""
    lines, markers = [], {}
    for line in before:
        if marker := Requirement(line).marker:
            if marker.evaluate():
                markers[_name(line)] = f"; {marker}"
            else:
                lines.append(line)
    lines += [line + markers.get(_name(line), "") for line in installed]
    return sorted(lines, key=lambda line: (Requirement(line).name.lower(), line))


def _name(line: str) -> str:
    return canonicalize_name(Requirement(line).name)


if __name__ == "__main__":
    freeze = [sys.executable, "-m", "pip", "freeze", "--exclude-editable"]
    frozen = subprocess.check_output(freeze, text=True).splitlines()
    pins = repinned(FILE.read_text("utf-8").splitlines(), frozen)
    FILE.write_text("".join(f"{line}\n" for line in pins), "utf-8", newline="\n")
