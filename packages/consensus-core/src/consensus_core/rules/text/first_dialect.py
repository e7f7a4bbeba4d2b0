"""The visible text that Consensus 0.1.0 gave, in which the anchors that it wrote are counted.

It had no formulas and little HTML, and it dropped a row's extra cells and very deep blocks.
Never change what this reads.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.gfm import gfm_plugin

from consensus_core.rules.text.lines import BOM
from consensus_core.rules.text.visible import Visible, of_blocks

_BLOCK_NESTING, _INLINE_NESTING = 100, 10
_RAW = re.compile(
    r"<!--(?:(?!<!--).)*?-->|</?(?:(details|summary|br)|kbd|sub|sup)(?:\s[^<>]*)?/?>",
    re.IGNORECASE | re.DOTALL,
)
_RAW_BLOCK = re.compile(r"<!--|</?(?:details|summary)\b", re.IGNORECASE)


def first_visible(markdown: str) -> Visible:
    """Read markdown as 0.1.0 did."""
    env: EnvType = {}
    tokens = _parser(_BLOCK_NESTING).parse(markdown.removeprefix(BOM), env)
    return of_blocks(tokens, lambda token: "".join(_texts(token, env)))


def _texts(token: Token, env: EnvType) -> Iterator[str]:
    if token.type == "html_block":
        yield _without_tags(token.content)
    elif token.type != "inline":
        yield token.content
    else:
        parser = _parser(_INLINE_NESTING)
        for child in parser.inline.parse(token.content, parser, env, []):
            if child.type == "html_inline" and _RAW.fullmatch(child.content):
                yield _without_tags(child.content)
            elif child.type != "image":
                yield "\n" if child.type in ("softbreak", "hardbreak") else child.content


def _without_tags(html: str) -> str:
    return _RAW.sub(lambda tag: "\n" if tag[1] else "", html)


@cache
def _parser(nesting: int) -> MarkdownIt:
    def known_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:  # noqa: FBT001
        is_known = _RAW_BLOCK.match(state.src, state.bMarks[start] + state.tShift[start])
        return bool(is_known) and html_block(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": nesting}).use(gfm_plugin, front_matter=True)
    parser.disable(["inline", "text_join", "footnote_tail"])
    parser.block.ruler.at(
        "html_block", known_html, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    return parser
