"""Sources as a person reads them: by number, where a model cites them by id."""

import re
from collections.abc import Iterable, Mapping

from consensus_core.rules.councils.councils import Speech

_ID = re.compile(r"src-[0-9a-f]{5}\b")


def numbers(speeches: Iterable[Speech]) -> dict[str, str]:
    """Number the sources by id, in the order that they were found, so that no number changes."""
    ids = dict.fromkeys(source.id for speech in speeches for source in speech.sources)
    return {source: str(number) for number, source in enumerate(ids, start=1)}


def numbered(text: str, known: Mapping[str, str]) -> str:
    """Put numbers for the ids in a text. One that no search found is marked as unknown."""
    return _ID.sub(lambda found: known.get(found[0], "unknown source"), text) if known else text
