"""Markdown for the page: the core's HTML, with coloured code and drawn diagrams.

The script finds a passage by counting the HTML's text, so nothing here may add or drop any.
"""

from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from consensus_core import diagrams, offload
from consensus_core.rules.text.html import to_html_with
from consensus_web.page.links import Links

# A lexer can take far longer than its input is long.
_LONGEST_CODE = 20_000
_SHORT = 2_000
_NO_LINKS = Links()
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


def markdown(text: str, links: Links = _NO_LINKS) -> Markup:
    """Render a plan or a reply."""
    return _many(text, links) if len(text) <= _SHORT else _few(text, links)


def render(text: str, links: Links = _NO_LINKS) -> Markup:
    """Render a text that is not worth remembering."""
    offload.check(text)
    html = to_html_with(text, _code, locate=links)
    return Markup(html)  # noqa: S704 (the core escapes all that users wrote)


# Every change anywhere has each open page rendered again.
_many, _few = lru_cache(maxsize=4096)(render), lru_cache(maxsize=32)(render)


def _code(language: str, source: str) -> str:
    block = f'<pre tabindex="0"><code>{_coloured(language.lower(), source)}</code></pre>'
    if language.lower() != "mermaid":
        return block
    if (image := diagrams.image(source)) is None:
        return f'<div class="undrawn">{block}</div>'
    summary = '<summary aria-label="Source of the diagram"></summary>'
    return f'<figure class="diagram">{image}<details>{summary}{block}</details></figure>'


def tokens(language: str, source: str) -> list[tuple[str | None, str]]:
    """Split code into runs of one colour, which together are the whole of it."""
    lexer = _lexer(language) if len(source) <= _LONGEST_CODE else None
    found = [(_colour(kind), text) for kind, text in lexer.get_tokens(source)] if lexer else []
    if "".join(text for _, text in found) != source:
        return [(None, source)]
    runs = groupby(found, key=lambda each: each[0])
    return [(colour, "".join(text for _, text in run)) for colour, run in runs]


def _coloured(language: str, source: str) -> str:
    runs = ((colour, escape(text, quote=False)) for colour, text in tokens(language, source))
    return "".join(f'<span class="code-{c}">{text}</span>' if c else text for c, text in runs)


@lru_cache(maxsize=256)
def _colour(kind: token._TokenType) -> str | None:
    return next((_COLOURS[family] for family in kind.split() if family in _COLOURS), None)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None
