"""Finds a plan's steps, in whichever form it writes them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import attrs

from consensus_core.rules.builds.blocks import PlanBlock
from consensus_core.rules.builds.cues import cues
from consensus_core.rules.builds.labels import Topic

_NUMBERED = re.compile(
    r"[\W_]*(?:(?P<word>[^\W\d_]{1,12}?)\s?#?)??(?P<number>\d{1,4}(?:\.\d{1,3})*[a-z]?|[一二三四五六七八九十])"
    r"(?P<suffix>步|단계|阶段)?(?:[*_]*\s*(?P<mark>[:\uff1a.)、—\u2013-])(?!\d)[*_]*\s*|[*_]*\s+|[*_]*$)"
)
_HAN_NUMBERS = {digit: str(value) for value, digit in enumerate("一二三四五六七八九十", 1)}
_NO_STEPS = frozenset(Topic) - {Topic.STEPS, Topic.FILES, Topic.OPTIONS}


@attrs.frozen
class Numbering:
    """How a title starts, as in "Task 2.1: ". `cue` is that of its word, and `rest` follows it."""

    word: str
    cue: str
    number: str
    rest: str


def numbering(title: str) -> Numbering | None:
    """Read the number at the start of a title."""
    found = _NUMBERED.match(title)
    if not found:
        return None
    word = (found["word"] or "").lower()
    cue = "s" if found["suffix"] else cues(word) if len(word) > 1 else "w" * len(word)
    if word and cue not in ("s", "p") and not (found["mark"] or len(word) == 1):
        return None
    number = _HAN_NUMBERS.get(found["number"], found["number"])
    return Numbering(word, cue, number, title[found.end() :])


def find_steps(
    blocks: Sequence[PlanBlock],
    topics: Mapping[PlanBlock, Topic | None],
    naming: Collection[PlanBlock],
) -> list[PlanBlock]:
    """Choose the blocks that start steps. `naming` holds those that may ask for a file.

    The forms are tried from the most explicit to the least, and the first that names a file is
    taken. A plan in prose has none of them.
    """
    holders = {holder for block in naming for holder in (block, *block.ancestors())}
    numbers = {
        block: found
        for block in blocks
        if block.kind in ("heading", "item", "paragraph") and (found := numbering(block.text))
    }
    if titled := _titled(numbers, topics):
        return _innermost(titled, blocks, numbers)
    parts = [b for b, n in numbers.items() if b.task and "." in n.number and not n.word]
    if parts := [b for b in parts if topics[b] not in (Topic.BANS, Topic.NOT_PLANNED)]:
        return _outermost(parts)
    candidates = [block for block in blocks if topics[block] not in _NO_STEPS]
    work = [block for block in candidates if topics[block] is not Topic.FILES]
    forms = [
        form
        for among in (work, candidates)
        for form in _forms(among, numbers, topics, holders)
        if form
    ]
    explicit = [
        form for form in forms if form[0].number is not None or form[0].task or form[0] in numbers
    ]
    best = next((form for form in forms if holders.intersection(form)), [])
    if explicit and (not best or topics[best[0]] is Topic.FILES):
        best = explicit[0]
    elif not best:
        best = next((form for form in forms if topics[form[0]] is Topic.STEPS), [])
    return _innermost(best, blocks, numbers)


def _titled(
    numbers: Mapping[PlanBlock, Numbering], topics: Mapping[PlanBlock, Topic | None]
) -> list[PlanBlock]:
    """Find "Step 1" and "Task 2". In another language, headings that share a word will do."""

    def among(cue: str, fits: Callable[[PlanBlock], bool]) -> list[PlanBlock]:
        return [b for b, n in numbers.items() if n.cue == cue and fits(b)]

    def stands_out(block: PlanBlock) -> bool:
        return block.kind == "heading" or block.task or block.text.startswith("**")

    def is_open(block: PlanBlock) -> bool:
        return topics[block] not in _NO_STEPS

    def is_coded(block: PlanBlock) -> bool:
        # "U1." starts a step only among steps, since "R1." elsewhere is a requirement.
        return len(numbers[block].word) == 1 and topics[block] is Topic.STEPS

    alike = among("w", lambda b: is_open(b) and (b.kind == "heading" or b.task or is_coded(b)))
    words = Counter(numbers[block].word for block in alike)
    forms = (
        among("s", lambda b: is_open(b) and b.kind == "heading"),
        among("s", lambda b: is_open(b) and stands_out(b)),
        [block for block in alike if words[numbers[block].word] > 1],
        among("p", lambda b: is_open(b) and stands_out(b)),
        among("s", lambda b: is_open(b) and not any(a.kind == "item" for a in b.ancestors())),
    )
    return _outermost(next(filter(None, forms), []))


def _forms(
    blocks: Sequence[PlanBlock],
    numbers: Mapping[PlanBlock, Numbering],
    topics: Mapping[PlanBlock, Topic | None],
    holders: Collection[PlanBlock],
) -> Iterator[list[PlanBlock]]:
    """Give the steps as each form would have them: numbered headings first, and bullets last."""
    # A heading such as "3. Steps" introduces the steps, and is not one.
    headings = [
        block
        for block in blocks
        if (block.kind == "heading" or (block.kind == "paragraph" and block.text.startswith("**")))
        and topics[block] is (topics[block.parent] if block.parent else None)
    ]
    items = [block for block in blocks if block.kind == "item"]
    yield _outermost([b for b in headings if b in numbers and not numbers[b].word])
    yield _outermost([block for block in items if block.task or block.number is not None])
    tables = {
        b.parent for b in blocks if b.kind == "row" and (b in holders or topics[b] is Topic.STEPS)
    }
    yield [block for block in blocks if block.kind == "row" and block.parent in tables]
    sections = [block for block in headings if block.kind == "heading" and block.parent]
    parents = {block.parent for block in sections}
    sections = [
        b for b in sections if b not in parents and (b in holders or topics[b] is Topic.STEPS)
    ]
    yield sections if len(sections) > 1 else []
    lists = {b.parent for b in items if b in holders or topics[b] is Topic.STEPS}
    yield _outermost([block for block in items if block.parent in lists])


def _outermost(blocks: Sequence[PlanBlock]) -> list[PlanBlock]:
    chosen = set(blocks)
    return [block for block in blocks if chosen.isdisjoint(block.ancestors())]


def _innermost(
    steps: Sequence[PlanBlock], blocks: Sequence[PlanBlock], numbers: Mapping[PlanBlock, Numbering]
) -> list[PlanBlock]:
    """Replace a heading with its numbered parts: "2" with "2.1", or a phase with its list."""
    groups = {step for step in steps if step.kind == "heading" and step in numbers}
    parts: dict[PlanBlock, list[PlanBlock]] = {}
    for block in blocks if groups else ():
        if block not in numbers and block.number is None:
            continue
        group = next((holder for holder in block.ancestors() if holder in groups), None)
        if group and (
            (block in numbers and numbers[block].number.startswith(f"{numbers[group].number}."))
            or (numbers[group].cue == "p" and block.number is not None)
        ):
            parts.setdefault(group, []).append(block)
    return [part for step in steps for part in _outermost(parts.get(step, [step]))]
