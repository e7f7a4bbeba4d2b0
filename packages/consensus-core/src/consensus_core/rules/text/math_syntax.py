"""Where a formula starts and ends. Prices, shell variables and escaped brackets are not formulas.

A `math` token's visible text is its TeX, without the delimiters.
"""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_IN_DOLLARS = r"(?:\\.|[^\\$`])+?"
_INLINE = re.compile(
    r"\$`(?P<quoted>[^`]+)`\$"
    rf"|(?<!\$)\$\$(?P<display>{_IN_DOLLARS})\$\$(?![$0-9A-Za-z])"
    rf"|(?<![$0-9A-Za-z])\$(?![\s).,;:/?\"'\]])(?P<dollars>{_IN_DOLLARS})(?<!\s)\$(?![$0-9A-Za-z({{])"
    r"|\\\((?P<round>(?:\\[^()]|[^\\`])+)\\\)"
    r"|\\\[(?P<square>(?:\\[^\[\]]|[^\\`])+)\\\]",
    re.DOTALL,
)
_PRICE = re.compile(r"[0-9][0-9.,]*[kKMB]?(?:\*\*|(?<=[,.])\s|[\s/(]+[^\W\d_]{2}|[^\x00-\u2fff])")
_TEX = re.compile(r"\\[A-Za-z]{2}|\^|_\{|\b[A-Za-z]_\w\b| = ")
_PROSE = re.compile(r"[^\W\d]{3}|[^\x00-\u03ff\u2000-\u2bff]|^\s*(?:[0-9]+|e?s)\s*$")
_CLOSERS = {"$$": "$$", "\\[": "\\]"}


def may_hold_math(markdown: str) -> bool:
    """Tell quickly whether the rules here are worth running."""
    return "$" in markdown or "\\(" in markdown or "\\[" in markdown


def formula(tex: str, *, display: bool) -> Token:
    """Make the token for a formula, which stands on a line of its own if it is for `display`."""
    return Token("math", "", 0, content=tex.strip(), block=display)


def inline_math(state: StateInline, silent: bool) -> bool:  # noqa: FBT001
    """Read a formula inside a paragraph."""
    found = state.src[state.pos] in "$\\" and _INLINE.match(state.src, state.pos, state.posMax)
    if not found or not _is_formula(kind := str(found.lastgroup), found[kind]):
        return False
    if not silent:
        token = state.push("math", "", 0)
        token.content, token.block = found[kind].strip(), kind in ("display", "square")
    state.pos = found.end()
    return True


def block_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:  # noqa: FBT001
    """Read a formula on lines of its own, before any of them is taken for a heading or a list."""
    first = state.bMarks[start] + state.tShift[start]
    opener = state.src[first : first + 2]
    if opener not in _CLOSERS or state.is_code_block(start):
        return False
    closer, lines = _CLOSERS[opener], [state.src[first + 2 : state.eMarks[start]]]
    while closer not in lines[-1]:
        line = start + len(lines)
        if line >= end or state.isEmpty(line) or state.sCount[line] < state.blkIndent:
            return False
        lines.append(state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]])
        if lines[-1].startswith(opener) and opener != closer:
            return False
    tex, _, after = "\n".join(lines).partition(closer)
    is_bracketed_text = opener != "$$" and lines[0].strip() and not _TEX.search(tex)
    if after.strip() or not tex.strip() or is_bracketed_text:
        return False
    if not silent:
        token = state.push("math_block", "", 0)
        state.line = start + len(lines)
        token.content, token.map = tex, [start, state.line]
    return True


def _is_formula(kind: str, tex: str) -> bool:
    if not tex.strip() or "](" in tex:
        return False
    if kind == "quoted" or _TEX.search(tex):
        return True
    if kind == "round":
        return not _PROSE.search(tex)
    return kind != "square" and not _PRICE.match(tex)
