"""What other scripts need of the parser: emphasis in CJK text, and right-to-left blocks."""

import re
from collections import Counter
from collections.abc import Sequence

from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token

# Hangul, kana, Han, and their punctuation and full-width forms.
_CJK = re.compile(
    "[\u1100-\u11ff\u2e80-\ua4cf\ua960-\ua97f\uac00-\ud7ff\uf900-\ufaff\ufe10-\ufe1f"
    "\ufe30-\ufe6f\uff00-\uffee\U00020000-\U0003ffff]"
)
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]")
_FIRST_LETTERS = re.compile(r"(?<!\S)(?:[^\w\s]|[\d_])*+([^\W\d_])")


class CjkInline(StateInline):
    """Reads `**「…」**` as bold without the space outside it that CommonMark asks for."""

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:  # noqa: FBT001, N802, N803
        """Let a run of asterisks or tildes beside a CJK character open and close."""
        scanned = super().scanDelims(start, canSplitWord)
        end = start + scanned.length
        before = self.src[start - 1] if start else " "
        after = self.src[end] if end < self.posMax else " "
        if canSplitWord and _CJK.search(before + after):
            return Scanned(not after.isspace(), not before.isspace(), scanned.length)
        return scanned


def set_directions(tokens: Sequence[Token]) -> None:
    """Give each block the `dir` of most of its words, so that it may start with a Latin name."""
    open_blocks: list[tuple[Token, Counter[str]]] = []
    for token in tokens:
        if token.nesting > 0:
            open_blocks.append((token, Counter()))
        elif token.nesting < 0:
            opener, words = open_blocks.pop()
            if words:
                opener.attrSet("dir", words.most_common(1)[0][0])
            if open_blocks:
                open_blocks[-1][1].update(words)
        elif token.type == "inline" and open_blocks:
            prose = " ".join(c.content for c in token.children or () if c.type == "text")
            letters = _FIRST_LETTERS.findall(prose)
            open_blocks[-1][1].update("rtl" if RIGHT_TO_LEFT.match(c) else "ltr" for c in letters)
        for child in token.children or ():
            if child.type == "tag" and child.nesting > 0 and token.type == "html_block":
                child.attrs.setdefault("dir", "auto")
