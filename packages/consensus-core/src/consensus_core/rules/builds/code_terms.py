"""Finds the names and numbers that a thread put into a plan's code spans and code blocks.

A thread keeps its wording as it reads, with no backticks. So the plan says which terms are code,
and a term's neighbours say whether it is the one that the thread wrote.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from consensus_core.rules.builds.cues import cues
from consensus_core.rules.builds.mentions import Sentence

# A date, a time and a version are one term each.
_TERM = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?(?::\d\d)+(?!\d)|0[box]\w+|\d+(?:[._]\d+)*"
    r"|[A-Za-z_]\w*(?:-\w+|(?<=\d)\.\d+)*",
    re.ASCII,
)
_DISTINCTIVE = re.compile(r"\d|[A-Za-z][-_][A-Za-z]|[a-z][A-Z]")
_SPAN = re.compile(r"`([^`\n]+)`")
# A line up to its comment. A command at a prompt and a diff's old line are not to be built.
_CODE_LINE = re.compile(r"(?!\$ |-[^- ]|-  )(.*?)(?:(?:^|\s)(?:#|//)(?:\s|$)|$)")
# How far before a code span its words are read.
_NEAR = 20
# A term is compared with no more of its places than this, which keeps long code linear.
_MOST_PLACES = 50


class _Term(NamedTuple):
    found: re.Match[str]
    neighbours: tuple[str | None, str | None]


class _Place(NamedTuple):
    term: _Term
    sentence: Sentence
    # Whether the term is a whole code span.
    alone: bool


class CodeTerms:
    """The terms in a plan's code, apart from its paths, comments, commands and examples."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._places: defaultdict[str, list[_Place]] = defaultdict(list)
        for sentence in sentences:
            for place in _places(sentence):
                if len(places := self._places[place.term.found[0]]) < _MOST_PLACES:
                    places.append(place)

    def brought(self, before: str, after: str) -> Iterator[tuple[re.Match[str], list[Sentence]]]:
        """Give each term that a new wording added to the code, and the sentences that hold it."""
        old, new = list(_terms(before)), list(_terms(after))
        had, has = ({term.found[0] for term in terms} for terms in (old, new))
        gaps = {term.neighbours for term in old if term.found[0] not in has}
        for term in (term for term in new if term.found[0] not in had):
            # Code in a plan is often a sketch, so a plain word counts only where it was chosen.
            chosen = term.neighbours in gaps or _DISTINCTIVE.search(term.found[0])
            if sentences := [
                place.sentence
                for place in self._places.get(term.found[0], ())
                if (chosen or place.alone) and _is_same_place(term, place.term)
            ]:
                yield term.found, sentences


def terms_of(code: str) -> list[str]:
    """List the names and numbers in some code."""
    return _TERM.findall(code)


def _terms(text: str) -> Iterator[_Term]:
    for line in text.split("\n"):
        found = list(_TERM.finditer(line))
        words = [None, *(each[0] for each in found), None]
        yield from (_Term(each, (words[at], words[at + 2])) for at, each in enumerate(found))


def _places(sentence: Sentence) -> Iterator[_Place]:
    of_paths = {term for name, _ in sentence.names for term in terms_of(name.written)}
    is_block = sentence.block.kind == "code"
    for line in sentence.text.split("\n"):
        code = {at: piece[1] for piece in _code(line, sentence) for at in range(*piece.span(1))}
        for term in _terms(line) if code else ():
            word = term.found[0]
            if term.found.start() in code and word not in of_paths:
                yield _Place(
                    term, sentence, not is_block and code[term.found.start()] in (word, f"{word}()")
                )


def _code(line: str, sentence: Sentence) -> Iterator[re.Match[str]]:
    if sentence.block.kind == "code":
        yield from filter(None, [_CODE_LINE.match(line)])
        return
    paths = {name.written for name, _ in sentence.names}
    for span in _SPAN.finditer(line):
        lead = cues(line[max(0, span.start() - _NEAR) : span.start()])
        if not lead.endswith(("Q", "R")) and re.split("[:#]", span[1])[0] not in paths:
            yield span


def _is_same_place(agreed: _Term, planned: _Term) -> bool:
    """Compare neighbours. A line or a wording may end at the term, and then has none to compare."""
    pairs = zip(agreed.neighbours, planned.neighbours, strict=True)
    same = [ours == theirs for ours, theirs in pairs if ours and theirs]
    # Another thread may since have changed the next number.
    return all(same) or (any(same) and agreed.found[0][0].isdigit())
