"""Cutting a text to a length."""


def shortened(text: str, characters: int) -> str:
    """Cut a text, and say so."""
    rest = len(text) - characters
    return f"{text[:characters]}\n… and {rest:,} more characters" if rest > 0 else text
