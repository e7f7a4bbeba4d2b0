"""Markdown for the page: the core's HTML, with coloured code and drawn diagrams.

The script finds a passage by counting the HTML's text, so nothing here may add or drop any.
"""

import base64
import re
from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from consensus_core import weight
from consensus_core.rules.text.html import to_html_with

# Lexers and diagram layouts can take far longer than their input is long.
_LONGEST_CODE = 20_000
_LONGEST_DIAGRAM = 5_000
_SHORT = 2_000
_COLOURS = {
    token.Comment: "comment",
    token.Keyword: "keyword",
    token.String: "string",
    token.Number: "number",
    token.Name.Function: "name",
    token.Name.Class: "name",
    token.Name.Tag: "name",
    token.Generic.Inserted: "inserted",
    token.Generic.Deleted: "deleted",
}


def markdown(text: str) -> Markup:
    """Render a plan or a reply."""
    return _many(text) if len(text) <= _SHORT else _few(text)


def render(text: str) -> Markup:
    """Render a text that is not worth remembering."""
    weight.check(text)
    return Markup(to_html_with(text, _code))  # noqa: S704 (the core escapes all that users wrote)


# Every change anywhere has each open page rendered again.
_many, _few = lru_cache(maxsize=4096)(render), lru_cache(maxsize=32)(render)


def _code(language: str, source: str) -> str:
    block = f'<pre tabindex="0"><code>{_coloured(language.lower(), source)}</code></pre>'
    if language.lower() != "mermaid":
        return block
    if (image := _diagram(source)) is None:
        return f'<div class="undrawn">{block}</div>'
    summary = '<summary aria-label="Source of the diagram"></summary>'
    return f'<figure class="diagram">{image}<details>{summary}{block}</details></figure>'


def _coloured(language: str, source: str) -> str:
    lexer = _lexer(language) if len(source) <= _LONGEST_CODE else None
    tokens = [(_colour(kind), text) for kind, text in lexer.get_tokens(source)] if lexer else []
    if "".join(text for _, text in tokens) != source:
        return escape(source, quote=False)
    parts = []
    for colour, run in groupby(tokens, key=lambda each: each[0]):
        text = escape("".join(text for _, text in run), quote=False)
        parts.append(f'<span class="code-{colour}">{text}</span>' if colour else text)
    return "".join(parts)


@lru_cache(maxsize=256)
def _colour(kind: token._TokenType) -> str | None:
    return next((_COLOURS[family] for family in kind.split() if family in _COLOURS), None)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=64)
def _diagram(source: str) -> str | None:
    """Draw a diagram as an image, in which nothing can run or be fetched."""
    import mmdr  # noqa: PLC0415 (slow to load, and seldom needed)

    try:
        svg: str = mmdr.render(source).svg() if len(source) <= _LONGEST_DIAGRAM else ""
    except Exception:  # noqa: BLE001 (it names no class for bad syntax)
        return None
    box = re.search(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"', svg)
    if box is None:
        return None
    data, (width, height) = base64.b64encode(svg.encode()).decode(), map(float, box.groups())
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return f'<img alt="Diagram" {size} src="data:image/svg+xml;base64,{data}">'
