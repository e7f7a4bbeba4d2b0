"""Plain sentences for refusals that shared checks word by an argument's name."""

from collections.abc import Iterator
from contextlib import contextmanager

from consensus_core.rules import limits
from consensus_core.rules.errors import ConsensusError


@contextmanager
def plainly(sentence: str) -> Iterator[None]:
    """Give whatever a block refuses this sentence for people."""
    try:
        yield
    except ConsensusError as refusal:
        refusal.plain = sentence
        raise


def label(text: str, argument: str, words: str) -> str:
    """Trim and check a name, which people know by some `words`."""
    with plainly(f"{words} must have 1 to {limits.NAME_CHARACTERS} characters"):
        return limits.label(text, argument)


def check_range(number: float, least: int, most: int, argument: str, words: str) -> None:
    """Refuse a number outside its limits, which people know by some `words`."""
    with plainly(f"{words} must be from {least} to {most:,}"):
        limits.check_range(number, least, most, argument)
