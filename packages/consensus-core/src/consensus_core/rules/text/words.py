"""Words, in any script. Where a script writes no spaces, each character counts as one."""

import re

# Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
_PICTURES = "\u2600-\u27bf\U0001f000-\U0001faff"
# Words are defined by what ends them, because \w would break at every combining vowel.
_PUNCTUATION = (
    r"\x00-/:-@\[-^`{-\xbf\xd7\xf7"
    "\u060c\u061b\u061f\u06d4\u0964\u0965\u2000-\u2bff\u2e00-\u2e7f\u3000-\u303f\u30fb"
    "\ufe00-\ufe6f\ufeff\uff00-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
)

_LETTERS = f"[^{_PUNCTUATION}{UNSPACED}{_PICTURES}]+"
WORD = re.compile(f"{_LETTERS}|[{UNSPACED}{_PICTURES}]")
# A pattern for what a reader takes as one: -1,800.5, 12:30, 5%, don't, Retry-After, src/app.py.
JOINED_WORD = (
    rf"(?:(?<!\w)[-+$\u20ac\xa3](?=\d))?{_LETTERS}"
    rf"(?:(?:[-./'\u2019]|_+|(?<=\d)[,:\u202f](?=\d)){_LETTERS})*(?:(?<=\d)%)?"
)
# A pattern with these ranges takes 6 ms to compile, so others than WORD wait for their first use.
_PIECE = rf"(?s){WORD.pattern}|\r\n|[ \t]+|."


def pieces(text: str) -> list[str]:
    """Cut text into words, spaces and single marks, which join back into it."""
    return re.findall(_PIECE, text)


def splits_word(text: str, offset: int) -> bool:
    """Tell whether an offset falls inside a word."""
    return 0 < offset < len(text) and bool(WORD.fullmatch(text, offset - 1, offset + 1))
