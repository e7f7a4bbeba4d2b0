"""Cutting a text to a length."""


def shortened(text: str, characters: int) -> str:
    """Cut a text, and say so."""
    rest = len(text) - characters
    return f"{text[:characters]}\n… and {rest:,} more characters" if rest > 0 else text


def clipped(text: str, characters: int) -> str:
    """Cut a line, and end it with an ellipsis."""
    return text if len(text) <= characters else f"{text[:characters]}…"
