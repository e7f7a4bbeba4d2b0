"""HTML that a browser reads just as it was written, in whatever order a user's tags come.

A browser repairs bad nesting. It moves loose text out of a table, which would shift offsets, and
it lets a stray end tag close the page around the plan. So the repairs are made here first.
"""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple, TypeAlias

from consensus_core.rules.text.raw_html import HEADINGS

Attributes: TypeAlias = Mapping[str, str | int | float]

_SECTIONS = ("thead", "tbody", "tfoot")
_BETWEEN_CELLS = frozenset({"table", "tr", *_SECTIONS})
# The elements that each of these may stand directly in.
_PARENTS = {
    **dict.fromkeys(("caption", *_SECTIONS), ("table",)),
    **dict.fromkeys(("td", "th"), _BETWEEN_CELLS),
    **dict.fromkeys(("dd", "dt"), ("dl",)),
    "tr": ("table", *_SECTIONS),
    "li": ("ul", "ol"),
    "rt": ("ruby",),
}
# A browser stops nesting at 512, and markdown may use a hundred of those.
_DEEPEST = 100


class _Open(NamedTuple):
    tag: str
    # Whether a user wrote it as HTML.
    raw: bool


class Elements:
    """Writes tags and content, and knows which elements are open."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._open: list[_Open] = []
        self._put_off: list[str] = []

    def is_in(self, *tags: str) -> bool:
        """Tell whether one of some elements is open."""
        return any(each.tag in tags for each in self._open[-_DEEPEST:])

    def start(self, tag: str, attributes: Attributes, *, raw: bool = False) -> None:
        """Open an element. A user's tag is left out where it cannot stand."""
        if raw and not self._make_room(tag):
            return
        if tag in HEADINGS and (depth := self._find_raw(*HEADINGS)) is not None:
            self._close_from(depth)
        if tag in ("td", "th") and self._open[-1].tag != "tr":
            self.start("tr", {}, raw=True)
        if tag not in _PARENTS:
            self.write("")
        self._parts.append(start_tag(tag, attributes))
        self._open.append(_Open(tag, raw))

    def end(self, tag: str, *, raw: bool = False) -> None:
        """Close an element and what was left open inside it. A user's tag cannot close ours."""
        if self._open and self._open[-1] == (tag, raw):
            self._parts.append(f"</{self._open.pop().tag}>")
            return
        if raw:
            depth = self._find_raw(tag)
        else:
            ours = (d for d in reversed(range(len(self._open))) if self._open[d] == (tag, False))
            depth = next(ours, None)
        if depth is not None:
            self._close_from(depth)

    def write(self, html: str) -> None:
        """Add content. Between a table's cells, it gets a cell of its own."""
        if self._is_between_cells():
            self.start("td", {}, raw=True)
        if self._put_off and not self.is_in("a"):
            self._parts += self._put_off
            self._put_off = []
        self._parts.append(html)

    def write_spacing(self, spacing: str) -> None:
        """Add spacing, which may stand anywhere."""
        self._parts.append("\n" if self._is_between_cells() else spacing)

    def write_control(self, html: str) -> None:
        """Add something to press, at the next place that is in no link and needs no new cell."""
        self._put_off.append(html)
        if not self._is_between_cells():
            self.write("")

    def finish(self) -> str:
        """Close what is open, and give the HTML."""
        self._close_from(0)
        return "".join([*self._parts, *self._put_off])

    def _is_between_cells(self) -> bool:
        return bool(self._open) and self._open[-1].raw and self._open[-1].tag in _BETWEEN_CELLS

    def _make_room(self, tag: str) -> bool:
        if tag in _PARENTS:
            # The next item or cell ends the last one.
            if (depth := self._find_raw(*_PARENTS[tag])) is not None:
                self._close_from(depth + 1)
            return depth is not None
        is_in_itself = self.is_in(*HEADINGS) if tag in HEADINGS else tag == "a" and self.is_in("a")
        return len(self._open) < _DEEPEST and not is_in_itself

    def _find_raw(self, *tags: str) -> int | None:
        """Find the innermost of some tags of the user's, if none of ours is open inside it."""
        for depth in reversed(range(len(self._open))):
            if not self._open[depth].raw:
                break
            if self._open[depth].tag in tags:
                return depth
        return None

    def _close_from(self, depth: int) -> None:
        self._parts += [f"</{each.tag}>" for each in reversed(self._open[depth:])]
        del self._open[depth:]


def start_tag(tag: str, attributes: Attributes) -> str:
    """Write a start tag, with its values escaped."""
    if not attributes:
        return f"<{tag}>"
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{written}>"
