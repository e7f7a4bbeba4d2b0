"""The file in which an agent keeps the plan that it proposes."""

import os
import re
from pathlib import Path

from consensus_core import Invalid, write_file
from consensus_core.rules.text.merge import merge
from consensus_tui.agents.rounds import Outcome, read_plan_file

INVITATION = "Review this plan in Consensus: "

_ADDRESS = re.compile(rf"\A> {INVITATION}\S+\n\n|\n> {INVITATION}\S+\n\Z")


def read(file: Path | None) -> str:
    """Read the plan, without the address that `show_address` added. A missing file is empty."""
    return _ADDRESS.sub("", read_plan_file(file)) if file and file.is_file() else ""


def show_address(file: Path | None, url: str) -> None:
    """Put the review's address in the file, for an agent whose prompt shows nothing but the plan.

    It goes at both ends, since a prompt may show either end of a long plan.
    """
    if file and (text := read(file)):
        _replace(file, f"> {INVITATION}{url}\n\n{text}\n> {INVITATION}{url}\n")


def remove_address(file: Path | None) -> None:
    """Give the file back exactly what it held before `show_address`."""
    if file and (text := read(file)) and text != read_plan_file(file):
        _replace(file, text)


def write_back(file: Path, submitted: str, outcome: Outcome) -> bool:
    """Bring the reviewer's edits into the file, unless that would overwrite newer words."""
    now = read(file) or submitted
    merged = merge(outcome.sent, outcome.plan.text, now)
    if outcome.approved and merged.text != outcome.plan.text:
        raise Invalid(f"{file} changed during the review, so what was approved is not what it says")
    if merged.conflicts or merged.text == now:
        return False
    write_file(file, merged.text.encode())
    return True


def _replace(file: Path, text: str) -> None:
    """Keep the file's time, or the agent would refuse to edit it until it had read it again."""
    before = file.stat()
    write_file(file, text.encode())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
