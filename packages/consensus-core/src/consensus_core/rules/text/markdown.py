"""The one markdown parser. Visible text, HTML and the terminal read its tokens, so offsets agree.

docs/markdown.md describes the dialect. In the tokens that `parse` gives, all that the author wrote
is among the children of a leaf. Beside the parser's own kinds, a child may be a `tag` (allowed
HTML), `math` (a formula) or `hidden` (text that is not drawn). An `img` tag is an `image`.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.gfm import gfm_plugin

from consensus_core.rules.text import hidden, math_syntax, raw_html
from consensus_core.rules.text.lines import BOM, split_lines
from consensus_core.rules.text.tables import whole_table
from consensus_core.rules.text.writing_systems import RIGHT_TO_LEFT, CjkInline, set_directions

CODE_BLOCKS = frozenset({"fence", "code_block", "front_matter"})

# Fifty levels of a list. What lies deeper is read as paragraphs, with its markers as text.
_BLOCK_NESTING = 100
# Each level is one more pass over a run of open brackets.
_INLINE_NESTING = 10
_SPACING_TAGS = raw_html.BLOCK_TAGS | {"br"}
_WITH_TEXT = frozenset({"text", "text_special", "code_inline", "math"})
_ASCII = re.compile(r"[\x00-\x7f]+")
_PRE = re.compile(r"<pre\b.*?(?:</pre>|\Z)", re.IGNORECASE | re.DOTALL)
_INTERRUPTS = ["paragraph", "reference", "blockquote"]


def parse(markdown: str) -> list[Token]:
    """Parse a whole document."""
    markdown = markdown.removeprefix(BOM)
    tokens, env = _blocks(markdown)
    # Tables and generated lists say the same thing over and over.
    inline = cache(lambda content: _inline(content, env))
    lines = cache(lambda: split_lines(markdown))
    for index, token in enumerate(tokens):
        if token.nesting:
            if token.type == "ordered_list_open":
                _keep_numbers(tokens, index)
        elif token.type == "inline" and tokens[index - 1].type == "alert_title_open":
            # "Note" is our word and not the author's, so it is no text to comment on.
            tokens[index - 1].attrSet("data-label", token.content)
        elif token.type == "inline":
            token.children = inline(token.content)
        elif token.type == "html_block":
            token.children = [
                *hidden.with_addresses(raw_html.of_block(token.content, env["ended"]))
            ]
        elif token.type == "definition":
            token.children = _definitions(tokens, index, lines())
        elif token.type == "math_block" or (token.type == "fence" and token.info == "math"):
            token.children = [math_syntax.formula(token.content, display=True)]
        elif token.type in CODE_BLOCKS:
            info = lines()[0].lstrip("- ") if token.type == "front_matter" else token.info
            token.children = [*hidden.of_info(info), raw_html.text(token.content)]
    _read_unicode(markdown, tokens)
    return tokens


def line_kinds(markdown: str) -> dict[int, Literal["code", "table"]]:
    """Find the lines, from 0, that are in a code block or a table. It parses no inlines."""
    kinds: dict[int, Literal["code", "table"]] = {}
    for token in _blocks(markdown.removeprefix(BOM))[0]:
        if token.map and (token.type in CODE_BLOCKS or token.type == "math_block"):
            kinds |= dict.fromkeys(range(*token.map), "code")
        elif token.map and token.type == "table_open":
            kinds |= dict.fromkeys(range(*token.map), "table")
        elif token.map and token.type == "html_block":
            kinds |= dict.fromkeys(_preformatted(token.content, token.map[0]), "code")
    return kinds


def _preformatted(html: str, first: int) -> Iterator[int]:
    """Number the lines of each `pre` that has several, in some HTML that starts on a line."""
    counted = 0
    for found in _PRE.finditer(html):
        first, counted = first + html.count("\n", counted, found.start()), found.start()
        if more := found[0].rstrip("\n").count("\n"):
            yield from range(first, first + more + 1)


def labels(markdown: str) -> set[str]:
    """List the labels of the links and footnotes that a text defines."""
    env = _blocks(markdown)[1] if "]:" in markdown else {}
    footnotes = env.get("footnotes", {}).get("refs", ())
    return {*(f"[{label}]" for label in env.get("references", ())), *footnotes}


def headings(markdown: str) -> Iterator[tuple[int, int, str]]:
    """Give each heading's line from 0, level and markdown. Skip those in quotes and lists."""
    tokens = _blocks(markdown.removeprefix(BOM))[0]
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and token.level == 0:
            yield token.map[0], int(token.tag[1]), tokens[index + 1].content


def shown(child: Token) -> str:
    """Give the text that one child of a leaf puts before the reader."""
    if child.type in _WITH_TEXT:
        return child.content
    if child.type in ("softbreak", "hardbreak") or child.tag in _SPACING_TAGS:
        return "\n"
    return ""


def code_language(token: Token) -> str | None:
    """Name a code block's language, or give "" if it has none. Give None for any other token."""
    if token.type not in CODE_BLOCKS or token.info == "math":
        return None
    return "yaml" if token.type == "front_matter" else token.info.strip().partition(" ")[0]


def _blocks(markdown: str) -> tuple[list[Token], EnvType]:
    env: EnvType = {"ended": raw_html.ended_blocks(markdown)}
    # The parser drops what lies past its own limit, so ours comes first.
    parser = _parser(2 * _BLOCK_NESTING, math="$$" in markdown or "\\[" in markdown)
    return parser.parse(markdown, env), env


@cache
def _parser(nesting: int, *, math: bool) -> MarkdownIt:
    options = {"maxNesting": nesting, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).use(gfm_plugin, front_matter=True)
    # We parse inlines ourselves, and footnotes stay where they were written.
    parser.disable(["inline", "text_join", "footnote_tail"])
    rules = parser.block.ruler
    rules.at("html_block", _known_html_block, {"alt": _INTERRUPTS})
    rules.at("table", _table_or_too_deep, {"alt": ["paragraph", "reference"]})
    if math:
        rules.before("fence", "math", math_syntax.block_math, {"alt": _INTERRUPTS})
        parser.inline.ruler.before("escape", "math", math_syntax.inline_math)
    return parser


def _table_or_too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:  # noqa: FBT001
    rule = paragraph if state.level >= _BLOCK_NESTING and not silent else whole_table
    return rule(state, start, end, silent)


def _known_html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:  # noqa: FBT001
    """Let only what we render start an HTML block, so that a stray `<style>` swallows nothing."""
    first = state.bMarks[start] + state.tShift[start]
    return (
        state.src.startswith("<", first)
        and raw_html.starts_block(state.src, first, state.env["ended"])
        and html_block(state, start, end, silent)
    )


def _inline(content: str, env: EnvType) -> list[Token]:
    parser = _parser(_INLINE_NESTING, math=math_syntax.may_hold_math(content))
    state = (StateInline if content.isascii() else CjkInline)(content, parser, env, [])
    parser.inline.tokenize(state)
    for rule in parser.inline.ruler2.getRules(""):
        rule(state)
    children = raw_html.of_inline(state.tokens) if "<" in content else state.tokens
    return list(hidden.with_addresses(children)) if "[" in content or "<" in content else children


def _definitions(tokens: list[Token], index: int, lines: list[str]) -> list[Token]:
    """Give the first of some link definitions one mark for them all."""
    if index and tokens[index - 1].type == "definition":
        return []
    run = takewhile(
        lambda t: t.type == "definition", map(tokens.__getitem__, range(index, len(tokens)))
    )
    written = (line.strip() for token in run for line in lines[slice(*token.map or (0, 0))])
    return hidden.hidden("link definition", "\n".join(written))


def _keep_numbers(tokens: list[Token], opened: int) -> None:
    """Draw an item's number as it is written, unless it only repeats the list's first number."""
    level, first = tokens[opened].level, int(tokens[opened].attrs.get("start", 1))
    due, index = first, opened + 1
    while (token := tokens[index]).type != "ordered_list_close" or token.level != level:
        if token.type == "list_item_open" and token.level == level + 1:
            if int(token.info) not in (first, due):
                token.attrs["value"] = due = int(token.info)
            due += 1
        index += 1


def _read_unicode(markdown: str, tokens: list[Token]) -> None:
    unusual = "" if markdown.isascii() else _ASCII.sub("", markdown)
    if RIGHT_TO_LEFT.search(unusual):
        set_directions(tokens)
    if hidden.INVISIBLE.search(unusual) or "&#" in markdown:
        for token in tokens:
            if marks := hidden.of_invisible("".join(c.content for c in token.children or ())):
                token.children = [*(token.children or ()), *marks]
