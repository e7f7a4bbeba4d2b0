"""A markdown text's sections, each from a heading to the next one of the same or a higher level."""

from itertools import accumulate

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.text.lines import split_lines
from consensus_core.rules.text.markdown import headings

_LONGEST_TITLE = 200


@attrs.frozen
class Section:
    """A heading, numbered from 1, and the span of its section in the markdown."""

    number: int
    level: int
    title: str
    start: int
    end: int


def outline(markdown: str) -> list[Section]:
    """List the sections in order. A section includes its subsections."""
    starts = [0, *accumulate(map(len, split_lines(markdown)))]
    found: list[Section] = []
    ends = [len(markdown)] * 7
    for number, (line, level, title) in reversed([*enumerate(headings(markdown), 1)]):
        found.append(Section(number, level, title[:_LONGEST_TITLE], starts[line], ends[level]))
        ends[level:] = [starts[line]] * (7 - level)
    return found[::-1]


def find(sections: list[Section], name: str) -> Section:
    """Find a section by its number in the outline, or by its heading's words."""
    wanted = name.strip().lstrip("#").strip().casefold()
    found = [each for each in sections if str(each.number) == wanted]
    found = found or [each for each in sections if each.title.casefold() == wanted]
    if found[1:]:
        numbers = ", ".join(str(each.number) for each in found[:20])
        raise Invalid(f"several sections have that heading; give one of the numbers {numbers}")
    if not found:
        raise Invalid(f"no such Section; give a heading, or one of the {len(sections)} numbers")
    return found[0]
