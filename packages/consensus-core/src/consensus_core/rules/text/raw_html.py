"""The HTML that GitHub allows, read into tokens. Any other tag is text.

A `tag` token holds only attributes from the lists here, with checked values. The attributes that
are dropped become hidden text, and so do comments.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from html import unescape
from html.entities import html5

from markdown_it.token import Token

from consensus_core.rules.text.hidden import hidden

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = HEADINGS | {
    *("blockquote", "details", "div", "figcaption", "figure", "hr", "p", "pre", "summary"),
    *("dd", "dl", "dt", "li", "ol", "ul"),
    *("caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
}
# A browser would hide or reorder the text in some of these, so they all become a `span`.
_PLAIN_TAGS = frozenset({"abbr", "bdo", "picture", "rp", "span", "time"})
_SAME_AS = {"tt": "code", "samp": "code", "strike": "s", "mark": "b"}
_INLINE_TAGS = {
    *("a", "b", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd", "q", "rt", "ruby", "s"),
    *("small", "strong", "sub", "sup", "var", *_PLAIN_TAGS, *_SAME_AS),
}
_VOID_TAGS = frozenset({"br", "hr", "img", "source", "wbr"})
_ALLOWED = BLOCK_TAGS | _INLINE_TAGS | _VOID_TAGS
# Other tags need an end tag, since `Vec<B>` and "a <table> element" are meant as text.
_ALWAYS_DRAWN = frozenset({"br", "details", "hr", "kbd", "sub", "summary", "sup", "wbr"})
_END_IS_OPTIONAL = frozenset({"dd", "dt", "li", "tbody", "td", "tfoot", "th", "thead", "tr"})
_HOLDERS = frozenset({"dl", "ol", "table", "ul"})

_NUMBER = re.compile(r"[1-9][0-9]?")
_ANYTHING = re.compile(r".*", re.DOTALL)
_SPANS = {"colspan": _NUMBER, "rowspan": _NUMBER}
_PIXELS = re.compile(r"[1-9][0-9]{1,3}")
_ATTRIBUTES = {
    "a": {"href": _ANYTHING, "title": _ANYTHING},
    "details": {"open": re.compile(r"|open|true")},
    "img": {"width": _PIXELS, "height": _PIXELS}
    | dict.fromkeys(("src", "alt", "title"), _ANYTHING),
    "ol": {"start": re.compile(r"[0-9]{1,9}")},
    "td": _SPANS,
    "th": _SPANS,
}
_OF_ANY_BLOCK = {"align": re.compile(r"left|center|right"), "dir": re.compile(r"ltr|rtl|auto")}

_MARKUP = re.compile(
    r"<!--(?P<comment>(?:(?!<!--).)*?)-->"
    r"""|<(?P<end>/?)(?P<name>[a-z][a-z0-9]*)(?P<rest>\s(?:"[^"<]*"|'[^'<]*'|[^<>])*+|/)?>""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""([^\s=]+|=)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]+;)")
_OPENING = re.compile(r"<!--|</?([a-zA-Z0-9]+)")
_END_TAG = re.compile(r"</([a-zA-Z0-9]+)\s*>")


def ended_blocks(markdown: str) -> frozenset[str]:
    """Name the block tags that a document may use across its paragraphs."""
    ended = BLOCK_TAGS.intersection(map(str.lower, _END_TAG.findall(markdown)))
    return ended | _END_IS_OPTIONAL if ended & _HOLDERS else ended


def starts_block(markdown: str, at: int, ended: Collection[str]) -> bool:
    """Tell whether a comment or a block tag that we draw stands at an offset."""
    if not (found := _OPENING.match(markdown, at)):
        return False
    name = (found[1] or "").lower()
    return not name or name in ended or (name in BLOCK_TAGS and name in _ALWAYS_DRAWN)


def of_block(html: str, ended: Collection[str]) -> list[Token]:
    """Read a block of HTML, in which there is no markdown."""
    children, position = [], 0
    for found in _MARKUP.finditer(html):
        children += [text(_decoded(html[position : found.start()])), _unread(found[0])]
        position = found.end()
    return of_inline([*children, text(_decoded(html[position:]))], ended)


def of_inline(children: list[Token], ended: Collection[str] = ()) -> list[Token]:
    """Replace each of the parser's `html_inline` tokens with a tag, hidden text or plain text."""
    markup = {
        index: found
        for index, child in enumerate(children)
        if child.type == "html_inline" and (found := _MARKUP.fullmatch(child.content))
    }
    paired = set(_paired(markup.items()))
    if any(markup[index]["name"].lower() in _HOLDERS for index in paired):
        ended = {*ended, *_END_IS_OPTIONAL}
    read: list[Token] = []
    for index, child in enumerate(children):
        found = markup.get(index)
        if found is None:
            read.append(text(child.content) if child.type == "html_inline" else child)
        elif found["name"] is None:
            read += hidden("comment", found["comment"])
        elif index in paired or _stands_alone(found, ended):
            read += _tag(found)
        else:
            read.append(text(child.content))
    return read


def text(content: str) -> Token:
    """Make a token of plain text."""
    return Token("text", "", 0, content=content)


def _unread(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _paired(markup: Iterable[tuple[int, re.Match[str]]]) -> Iterator[int]:
    """Give the index of each allowed tag that has its other half."""
    unended: defaultdict[str, list[int]] = defaultdict(list)
    for index, found in markup:
        if (name := (found["name"] or "").lower()) not in _ALLOWED:
            continue
        if not found["end"]:
            unended[name].append(index)
        elif unended[name]:
            yield from (unended[name].pop(), index)


def _stands_alone(found: re.Match[str], ended: Collection[str]) -> bool:
    name = found["name"].lower()
    is_picture = name in ("img", "source") and "src" in (found["rest"] or "").lower()
    return is_picture or name in _ALWAYS_DRAWN or name in ended


def _tag(found: re.Match[str]) -> list[Token]:
    name, rest = found["name"].lower(), (found["rest"] or "").removesuffix("/")
    allowed = _ATTRIBUTES.get(name, {}) | (_OF_ANY_BLOCK if name in BLOCK_TAGS else {})
    kept: dict[str, str | int | float] = {}
    dropped = []
    for attribute in _ATTRIBUTE.finditer(rest):
        key, value = attribute[1].lower(), _decoded("".join(attribute.groups("")[1:]))
        if (
            not found["end"]
            and key in allowed
            and key not in kept
            and allowed[key].fullmatch(value)
        ):
            kept[key] = value
        else:
            dropped.append(attribute[0])
    marks = hidden("attributes", " ".join(dropped))
    if name == "img" and not found["end"]:
        return [Token("image", "img", 0, attrs=kept, content=str(kept.pop("alt", ""))), *marks]
    if name in ("img", "source", "wbr"):
        return marks
    name = "span" if name in _PLAIN_TAGS else _SAME_AS.get(name, name)
    tag = Token("tag", name, 0 if name in _VOID_TAGS else -1 if found["end"] else 1, attrs=kept)
    # The mark stays outside a fold or a link, where it can be seen and pressed.
    return [tag, *marks] if name in ("td", "th", "li", "summary", "p") else [*marks, tag]


def _decoded(html: str) -> str:
    return _ENTITY.sub(lambda e: html5.get(e[1], e[0]) if e[1][0] != "#" else unescape(e[0]), html)
