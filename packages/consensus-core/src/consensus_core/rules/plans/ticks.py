"""The boxes of task lists. Ticking one reports progress, and does not change what was agreed."""

import re
from collections.abc import Iterable

import attrs

from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span

# Some tools write [-] or [~] for a task under way, and a star after an optional task's box.
_BOX = re.compile(r"(?:[ \t>]*(?:[-*+]|[0-9]{1,9}[.)])[ \t]+)+\[([ xX~-])\]\*?(?!\S)")
_ANY_BOX = re.compile(r"\[[ xX~-]\]")


@attrs.frozen
class Progress:
    """How many of a plan's tasks are ticked."""

    done: int
    total: int

    def __str__(self) -> str:
        """Write it as "4 of 9"."""
        return f"{self.done} of {self.total}"


def progress(source: Source) -> Progress | None:
    """Count a text's boxes, if it has any."""
    marks = [source.text[offset] for offset in _marks(source)]
    return Progress(sum(mark in "xX" for mark in marks), len(marks)) if marks else None


def total(parts: Iterable[Progress | None]) -> Progress | None:
    """Add up the progress of several texts."""
    known = [part for part in parts if part]
    return Progress(sum(p.done for p in known), sum(p.total for p in known)) if known else None


def unticked(source: Source) -> str:
    """Give a text with every box empty. Offsets stay as they were."""
    characters = list(source.text)
    for offset in _marks(source):
        characters[offset] = " "
    return "".join(characters)


def same_but_for_ticks(old: Source, new: Source) -> bool:
    """Tell whether two texts differ in nothing but what their boxes hold."""
    if old.text == new.text:
        return True
    # Finding the real boxes needs a parse, and most changes can be told without one.
    alike = _ANY_BOX.sub("[ ]", old.text) == _ANY_BOX.sub("[ ]", new.text)
    return alike and unticked(old) == unticked(new)


def _marks(source: Source) -> list[int]:
    """Find the character inside each box. A box in code is no task."""
    if not _ANY_BOX.search(source.text):
        return []
    document, found = source.document, []
    for block in document.blocks:
        line = source.of_lines(Span(block.first_line, block.first_line + 1))
        # Only indented code shows a list's marker as text.
        if (box := _BOX.match(source.text, *line)) and not _BOX.match(document.text, *block[:2]):
            found.append(box.start(1))
    return found
