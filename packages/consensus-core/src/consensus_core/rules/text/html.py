"""Markdown as HTML, with passages marked.

Every tag comes from the parser's tokens and all text is escaped, so nothing that a user wrote
can become markup. Labels of our own and hidden text are attributes for CSS to show. So outside
its `math` elements, the text of the HTML is the visible text and nothing else.
"""

import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import zip_longest
from typing import NamedTuple

from markdown_it.token import Token

from consensus_core.rules.text import formulas, hidden
from consensus_core.rules.text.destinations import AddressKind, Destination, Locate
from consensus_core.rules.text.elements import Attributes, Elements, start_tag
from consensus_core.rules.text.markdown import code_language, parse, shown
from consensus_core.rules.text.marked_text import MarkedText
from consensus_core.rules.text.visible import Span

_SAFE_LINK = re.compile(r"(?:https?|mailto):|[^:/?#]*(?:[/?#]|$)", re.IGNORECASE)
_SIZE = frozenset({"width", "height"})
_FOOTNOTE_TAGS = {"footnote_reference_open": "div", "footnote_reference_close": "div"}


class Mark(NamedTuple):
    """A passage of the visible text to mark, with its CSS class and the label that follows it."""

    span: Span
    kind: str
    label: str


def to_html(
    markdown: str,
    marks: Sequence[Mark] = (),
    *,
    locate: Locate | None = None,
    draw: Callable[[str], str | None] | None = None,
) -> str:
    """Render a document. Marks may overlap each other and cross blocks.

    `draw` gives the HTML of a Mermaid diagram's picture, or None if it cannot be drawn.
    """
    return _Page(marks, None, locate, draw).render(markdown)


def to_html_with(
    markdown: str, code: Callable[[str, str], str], *, locate: Locate | None = None
) -> str:
    """Render a document, with `code` writing each code block from its language and its text."""
    return _Page((), code, locate).render(markdown)


class _Page:
    """Turns tokens into elements."""

    def __init__(
        self,
        marks: Sequence[Mark],
        code: Callable[[str, str], str] | None,
        locate: Locate | None,
        draw: Callable[[str], str | None] | None = None,
    ) -> None:
        self._code, self._draw = code, draw
        self._locate: Locate = locate or (lambda _kind, _address: None)
        self._html = Elements()
        self._text = MarkedText(self._html, marks)

    def render(self, markdown: str) -> str:
        for token in parse(markdown):
            if (language := code_language(token)) is not None:
                self._code_block(token, language)
            elif token.children is None:
                self._block(token)
            else:
                for child, after in zip_longest(token.children, token.children[1:]):
                    self._inline(child, after.content if after else "")
            if token.type != "inline":
                self._text.write("\n")
        return self._html.finish()

    def _block(self, token: Token) -> None:
        tag = _FOOTNOTE_TAGS.get(token.type, token.tag)
        if token.hidden:
            pass
        elif token.nesting > 0:
            attributes = _aligned(token)
            if token.type in _FOOTNOTE_TAGS:
                attributes |= {"class": "footnote", "data-label": token.meta["label"]}
            self._html.start(tag, attributes)
            if "checked" in token.meta:
                state = (
                    'checked aria-label="Done"' if token.meta["checked"] else 'aria-label="To do"'
                )
                self._html.write(f'<input type="checkbox" disabled {state}>')
        elif token.nesting < 0:
            self._html.end(tag)
        else:
            self._html.write(f"<{tag}>")

    def _code_block(self, token: Token, language: str) -> None:
        for child in token.children or ():
            if child.type == "hidden":
                self._hidden(child.info, child.content)
        if self._code:
            self._html.write(self._code(language, token.content))
        elif self._draw and language.lower() == "mermaid":
            self._diagram(self._draw(token.content), token.content)
        else:
            self._source(language, token.content)

    def _diagram(self, picture: str | None, source: str) -> None:
        """Write a picture over its folded source, which a mark may be on."""
        if picture is None:
            before, after = '<div class="undrawn">', "</div>"
        else:
            summary = '<summary aria-label="Source of the diagram"></summary>'
            before, after = (
                f'<figure class="diagram">{picture}<details>{summary}',
                "</details></figure>",
            )
        self._html.write(before)
        self._source("mermaid", source)
        self._html.write(after)

    def _source(self, language: str, source: str) -> None:
        self._html.start("pre", {})
        self._element("code", {"class": f"language-{language}"} if language else {}, source)
        self._html.end("pre")

    def _inline(self, child: Token, next_words: str) -> None:
        if child.type == "text":
            self._text.write(child.content)
        elif child.type == "code_inline":
            self._element("code", {}, child.content)
        elif child.type == "math":
            self._formula(child)
        elif child.type == "hidden":
            self._hidden(child.info, child.content)
        elif child.type == "image":
            self._image(child)
        elif child.type == "footnote_ref":
            self._element("sup", {"class": "footnote-ref", "data-label": child.meta["label"]})
        else:
            self._tag(child, next_words)

    def _tag(self, child: Token, next_words: str) -> None:
        raw = child.type == "tag"
        if child.tag in ("br", "hr") and child.type != "softbreak":
            self._html.write(f"<{child.tag}>")
        elif child.nesting > 0:
            is_link = child.tag == "a"
            attributes = self._link(child, "href", next_words) if is_link else _aligned(child)
            self._html.start(child.tag, attributes, raw=raw)
        elif child.nesting < 0:
            self._html.end(child.tag, raw=raw)
        self._text.write(shown(child))

    def _element(self, tag: str, attributes: Attributes, text: str = "") -> None:
        self._html.start(tag, attributes)
        self._text.write(text)
        self._html.end(tag)

    def _formula(self, child: Token) -> None:
        formula = formulas.drawn(child.content, display=child.block)
        kind = "formula display" if child.block else "formula"
        if formula is None:
            self._element("code", {"class": "tex display" if child.block else "tex"}, child.content)
            return
        source = f"<span hidden>{escape(child.content, quote=False)}</span>"
        self._text.write_as(f'<span class="{kind}">{formula.mathml}{source}</span>', child.content)
        if not formula.is_whole:
            self._hidden("formula source", child.content)

    def _image(self, child: Token) -> None:
        if source := self._destination("image", str(child.attrs.get("src", ""))):
            size = {name: value for name, value in child.attrs.items() if name in _SIZE}
            self._html.write(
                start_tag("img", {"src": source.address, "alt": child.content, **size})
            )
            self._hidden("description", child.content)
        elif self._html.is_in("a"):
            self._element("span", {"class": "image", "data-label": child.content})
        else:
            # A link in its place, since fetching an image would tell its host who is reading.
            link = self._link(child, "src", child.content)
            self._element("a", {"class": "image", "data-label": child.content, **link})

    def _hidden(self, kind: str, text: str) -> None:
        """Write a mark that opens with no script: a checkbox, whose state CSS can see."""
        if kind == hidden.LANGUAGE:
            self._element("span", {"class": "language", "data-label": text})
        elif text.strip():
            look = "hidden-text address" if kind == hidden.ADDRESS else "hidden-text"
            self._html.write_control(
                f'<label class="{look}" data-label="{kind}">'
                f'<input type="checkbox" aria-label="Show the hidden {kind}">'
                f'<span data-text="{escape(text)}"></span></label>'
            )

    def _destination(self, kind: AddressKind, address: str) -> Destination | None:
        found = self._locate(kind, address)
        return (Destination(found) if found else None) if isinstance(found, str) else found

    def _link(self, token: Token, attribute: str, words: str) -> dict[str, str | int | float]:
        written = str(token.attrs.get(attribute, ""))
        address, path = (written and self._destination("link", written)) or Destination(written)
        attributes: dict[str, str | int | float] = {}
        if address and _SAFE_LINK.match(address):
            attributes |= {"href": address, "rel": "noreferrer"}
        if path and path != words:
            attributes["data-path"] = path
        return attributes


def _aligned(token: Token) -> dict[str, str | int | float]:
    """Give a token's attributes, with its alignment as a class, since the page allows no style."""
    attributes = dict(token.attrs)
    if side := str(attributes.pop("style", "") or attributes.pop("align", "")):
        attributes["class"] = f"align-{side.removeprefix('text-align:')}"
    return attributes
