"""The children of one of the core's leaves, as styled text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markdown_it.token import Token

from consensus_core.rules.plans.addresses import is_relative, local_path
from consensus_core.rules.text import formulas, hidden
from consensus_core.rules.text.markdown import shown
from consensus_core.rules.text.visible import Span
from consensus_tui.render.offsets import Counter
from consensus_tui.render.styled_text import Line, StyledText, label, safe

# The look of a mark for hidden text, by which a click finds one.
HIDDEN = "hidden-mark"

_WEB_LINK = re.compile(r"(?:https?|mailto):[!-~]+")
_LOOKS = {"b": "strong", "dt": "strong", "caption": "strong", "del": "s", "pre": "code"}
_LOOKS |= dict.fromkeys(("i", "cite", "dfn", "var", "ins"), "em")
_DEEPEST_LIST = 8
_BREAK = StyledText("\n")


class Link(NamedTuple):
    """A relative link's words, and its address as it is written."""

    span: Span
    address: str


class Inlines:
    """Styles text and counts it. Hidden text is a mark, which shows the text if it is `opened`."""

    def __init__(self, counter: Counter, *, opened: bool) -> None:
        self._counter, self._opened = counter, opened
        self.formulas: list[Span] = []
        self.links: list[Link] = []
        self._unclosed: Link | None = None
        self.has_hidden = False
        # How many of each tag are open.
        self._tags: dict[str, int] = {}
        # For each open HTML list: the number of its next item, if it has numbers.
        self._numbers: list[int | None] = []

    def styled(self, children: Iterable[Token], look: str = "") -> Line:
        """Draw some children, with a line of its own for each block of HTML among them."""
        line, link = Line(), None
        self._tags = {look: 1}
        for child in children:
            if child.nesting and (count := self._tags.pop(child.tag, 0) + child.nesting) > 0:
                self._tags[child.tag] = count
            if child.tag == "a":
                self._note_link(child)
                link = _address(child, "href")
            for part in self._text(child):
                if part.text != " " or "pre" in self._tags or _wants_space(line):
                    line.append(part._replace(link=link) if link else part)
            if child.type == "tag" and shown(child) and child.tag != "br":
                _end_line(line)
            line += self._ornament(child)
        while line and line[-1].text.isspace():
            line.pop()
        return line

    def _note_link(self, tag: Token) -> None:
        if opened := self._unclosed:
            start = opened.span.start
            self.links.append(Link(Span(start, max(start, self._counter.end)), opened.address))
        at, address = self._counter.next, str(tag.attrs.get("href", ""))
        self._unclosed = Link(Span(at, at), address) if address and is_relative(address) else None

    def _text(self, child: Token) -> Line:
        tags = [*self._tags, "code"] if child.type in ("code_inline", "math") else self._tags
        look = " ".join(_LOOKS.get(tag, tag) for tag in tags)
        start, verbatim = self._counter.next, "pre" in tags and child.type == "text"
        parts = list(self._counter.styled(shown(child), look, verbatim=verbatim))
        formula = child.type == "math" and formulas.drawn(child.content, display=child.block)
        if not formula:
            return parts
        self.formulas.append(span := Span(start, self._counter.end))
        plain = formula.plain if child.block else formula.plain.replace("\n", "; ")
        source = [] if formula.is_whole else self._mark("formula source", child.content)
        return [StyledText(safe(plain), look, start, stands_for=span), *source]

    def _ornament(self, child: Token) -> Line:
        """Draw what has no visible text of its own."""
        if child.type == "hidden":
            return self._mark(child.info, child.content)
        if child.type == "image":
            name = label(f"[image: {words}]" if (words := _picture(child)) else "[image]", "a")
            return [name._replace(link=_address(child, "src"))]
        if child.type == "footnote_ref":
            return [label(f"[{child.meta['label']}]", "muted")]
        if child.tag in ("ol", "ul", "li"):
            return self._list(child)
        return [_BREAK] if child.tag == "br" and child.type != "softbreak" else []

    def _list(self, tag: Token) -> Line:
        if tag.tag != "li":
            first = int(tag.attrs.get("start", 1)) if tag.tag == "ol" else None
            kept = self._numbers[-_DEEPEST_LIST:]
            self._numbers = [*kept, first] if tag.nesting > 0 else self._numbers[:-1]
            return []
        if tag.nesting < 0 or not self._numbers:
            return []
        if (number := self._numbers[-1]) is not None:
            self._numbers[-1] = number + 1
        indent = "  " * (len(self._numbers) - 1)
        return [StyledText(indent + ("• " if number is None else f"{number}. "), "accent")]

    def _mark(self, kind: str, text: str) -> Line:
        if kind == hidden.LANGUAGE:
            return [label(text, "muted")]
        self.has_hidden = True
        if kind == hidden.ADDRESS:
            return [label(f" ({text})" if self._opened else "↗", f"muted {HIDDEN}")]
        return [label(f"[{kind}: {text}]" if self._opened else f"[{kind}…]", f"warning {HIDDEN}")]


def _wants_space(line: Line) -> bool:
    return bool(line) and not line[-1].text[-1:].isspace()


def _end_line(line: Line) -> None:
    while line and line[-1].text == " ":
        line.pop()
    if _wants_space(line):
        line.append(_BREAK)


def _picture(image: Token) -> str:
    """Name a picture by its description, and by its path if it is a file beside the plan."""
    path = local_path(str(image.attrs.get("src", "")))
    return ", ".join(dict.fromkeys(filter(None, (image.content, path))))


def _address(token: Token, attribute: str) -> str | None:
    address = str(token.attrs.get(attribute, ""))
    return address if _WEB_LINK.fullmatch(address) else None
