"""A report gives a plan's title once, although most texts open with it too."""

from consensus_core.rules.text.markdown import parse, shown
from consensus_core.rules.text.visible import Span


def repeated(title: str, text: str) -> Span | None:
    """Find the lines, from 0, of a heading that opens a text and says what its title does."""
    tokens = [token for token in parse(text)[:3] if token.type != "front_matter"]
    if not (tokens and tokens[0].type == "heading_open" and tokens[0].map):
        return None
    words = "".join(map(shown, tokens[1].children or ()))
    return Span(*tokens[0].map) if words.casefold().split() == title.casefold().split() else None
