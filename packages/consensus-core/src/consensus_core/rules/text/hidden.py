"""Text that an agent reads and that is not drawn. Each piece is a token, for a mark to open.

A `hidden` token has no visible text, so it moves no offset. Its `info` says what kind it is.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from markdown_it.token import Token

# Every link has an address, so this kind of mark is drawn small.
ADDRESS = "address"
# A code block's language is short enough to draw in place of its mark.
LANGUAGE = "language"

# Tag characters spell ASCII unseen, overrides reorder words, and a run of others can carry data.
INVISIBLE = re.compile(
    "[\U000e0000-\U000e007f]+|[\u202d\u202e]"
    "|[\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]{3,}"
)
_REGIONAL_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")
_TAG_CHARACTERS = 0xE0000
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,20}")


def hidden(kind: str, text: str) -> list[Token]:
    """Make the token for some hidden text, or none if it is only spacing."""
    return [Token("hidden", "", 0, content=text.strip(), info=kind)] if text.strip() else []


def of_info(info: str) -> list[Token]:
    """Mark what follows the opening of a code block."""
    return hidden(LANGUAGE if _LANGUAGE_NAME.fullmatch(info.strip()) else "code info", info)


def of_invisible(text: str) -> list[Token]:
    """Spell out the characters that have no shape."""
    runs = INVISIBLE.findall(_REGIONAL_FLAG.sub("", text))
    return hidden("invisible characters", " ".join("".join(map(_spelled, run)) for run in runs))


def with_addresses(children: Sequence[Token]) -> Iterator[Token]:
    """Follow each link and image with a mark for its address and title."""
    due: list[Token] = []
    for index, child in enumerate(children):
        yield child
        if child.type == "image":
            yield from _address(child, "src", "")
        elif child.tag == "a" and child.nesting > 0 and child.markup != "autolink":
            words = children[index + 1] if index + 1 < len(children) else child
            due += _address(child, "href", "" if words.type == "image" else words.content)
        elif child.tag == "a" and child.nesting < 0:
            yield from due
            due = []
    yield from due


def _address(token: Token, attribute: str, words: str) -> list[Token]:
    address = unquote(str(token.attrs.get(attribute, "")))
    if title := token.attrs.get("title"):
        return hidden("title", f"{title} ({address})" if address else str(title))
    return hidden(ADDRESS, "" if address == words else address)


def _spelled(character: str) -> str:
    code = ord(character) - _TAG_CHARACTERS
    return chr(code) if ord(" ") <= code <= ord("~") else f"<U+{ord(character):04X}>"
