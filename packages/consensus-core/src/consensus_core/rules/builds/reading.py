"""Reads a plan for its steps, and for what it wants done with each file that it names."""

import re
from collections import defaultdict
from collections.abc import Sequence

import attrs

from consensus_core.rules.builds.blocks import PlanBlock, read_blocks
from consensus_core.rules.builds.cues import cues, puts_verb_last
from consensus_core.rules.builds.labels import Topic, topic_of
from consensus_core.rules.builds.mentions import Sentence, read_sentences
from consensus_core.rules.builds.paths import NameFinder
from consensus_core.rules.builds.repository import PathIndex
from consensus_core.rules.builds.steps import find_steps, numbering
from consensus_core.rules.builds.wishes import FileWish, read_wishes, settle

_LONGEST_TITLE = 200


@attrs.frozen
class PlanStep:
    """A step as the plan writes it."""

    number: int
    label: str
    title: str
    line: int
    file: str | None = None


@attrs.frozen
class PlanReading:
    """A plan's steps, its wishes, and its sentences with the number of the step of each."""

    steps: tuple[PlanStep, ...]
    wishes: tuple[FileWish, ...]
    sentences: tuple[tuple[Sentence, int | None], ...]


def read_plan(plan: str, index: PathIndex, file: str | None = None) -> PlanReading:
    """Read a plan, or one `file` of a set, against the paths of its repository."""
    blocks, finder = read_blocks(plan), NameFinder(index)
    topics = _topics(blocks)
    sentences = read_sentences(blocks, finder)
    sentences = [attrs.evolve(each, file=file) for each in sentences] if file else sentences
    named = [w for s in sentences for w in read_wishes(s, topics[s.block], index)]
    starts = find_steps(blocks, topics, {w.sentence.block for w in named if w.wish == "change"})
    owners = _owners(blocks, starts)
    wishes = settle(named, owners, index)
    # A sentence outside the steps is a step of its own if it asks for something that they do not.
    requests = [wish for wish in wishes if wish.wish == "change"]
    asked = {wish.name.shown for wish in requests if wish.sentence.block in owners}
    asking = {wish.sentence for wish in requests if wish.name.shown not in asked}
    further = [
        s
        for s in sentences
        if s.block not in owners
        and s.block.kind != "code"
        and topics[s.block] is not Topic.FILES
        and (s in asking or (not starts and _is_instruction(s, topics[s.block])))
    ]
    steps = _numbered(starts, further, blocks)
    numbers = dict(zip([*starts, *further], (step.number for step in steps), strict=True))
    step_of = {s: numbers.get(owners.get(s.block, s)) for s in sentences}
    return PlanReading(
        tuple(steps),
        tuple(attrs.evolve(wish, step=step_of[wish.sentence]) for wish in wishes),
        tuple(step_of.items()),
    )


def _topics(blocks: Sequence[PlanBlock]) -> dict[PlanBlock, Topic | None]:
    """Give each block the topic of its nearest label."""
    topics: dict[PlanBlock, Topic | None] = {}
    parents = {block.parent for block in blocks}
    tops = [block for block in blocks if block.kind == "heading" and not block.parent]
    for block in blocks:
        outer, own = topics[block.parent] if block.parent else None, None
        if block.kind == "cell":
            own = topic_of(block.column)
        elif block.kind == "heading" or (block in parents and block.kind != "row"):
            # The plan's title is about the product, and a step's is about its work.
            titled = (found := numbering(block.text)) and (
                found.word or re.match("[VTDQ].", cues(found.rest))
            )
            is_title = tops == [block] and block is blocks[0]
            own = None if titled or block.task or block.number else topic_of(block.text)
            own = None if is_title and own is not Topic.BANS else own
        if (
            outer in (Topic.BANS, Topic.NOT_PLANNED, Topic.EXAMPLES)
            and own is not Topic.NOT_PLANNED
        ):
            own = own if own is Topic.BANS else None
        if (
            outer is Topic.BACKGROUND
            and own is Topic.FILES
            and not re.search("[vVTD]", cues(block.text))
        ):
            own = None
        topics[block] = own or outer
    return topics


def _owners(blocks: Sequence[PlanBlock], starts: Sequence[PlanBlock]) -> dict[PlanBlock, PlanBlock]:
    """Give each block of a step the block that starts the step."""
    owners, running = {start: start for start in starts}, None
    for block in blocks:
        if block in owners:
            # A bold title acts as a heading: what follows is part of its step, indented or not.
            running = block if block.text.startswith("**") and numbering(block.text) else None
        elif block.parent in owners:
            owners[block] = owners[block.parent]
        elif block.kind == "heading":
            running = None
        elif running:
            owners[block] = running
    return owners


def _is_instruction(sentence: Sentence, topic: Topic | None) -> bool:
    """Tell a sentence of prose that starts with a verb, or in Japanese or Korean ends with one."""
    if sentence.block.kind not in ("paragraph", "item") or topic not in (None, Topic.STEPS):
        return False
    letters = cues(sentence.masked)
    return bool(
        re.match(r"[B,]*[VTD].", letters[::-1] if puts_verb_last(sentence.text) else letters)
    )


def _numbered(
    starts: Sequence[PlanBlock], further: Sequence[Sentence], blocks: Sequence[PlanBlock]
) -> list[PlanStep]:
    cells: defaultdict[PlanBlock | None, list[str]] = defaultdict(list)
    for block in blocks:
        if block.kind == "cell":
            cells[block.parent].append(block.plain)
    written = [(*_label_and_title(start, cells[start]), start.line) for start in starts]
    labels = [label for label, _, _ in written]
    own = all(map(str.isdecimal, labels)) and len(set(map(int, labels))) == len(labels)
    numbers = list(map(int, labels)) if own else list(range(1, len(labels) + 1))
    written += [("", " ".join(re.sub(r"`|\*\*", "", s.text).split()), s.line) for s in further]
    after = max(numbers, default=0) + 1
    numbers += range(after, after + len(further))
    return [
        PlanStep(number, label, title[:_LONGEST_TITLE], line)
        for number, (label, title, line) in zip(numbers, written, strict=True)
    ]


def _label_and_title(start: PlanBlock, cells: Sequence[str]) -> tuple[str, str]:
    if cells:
        found = numbering(cells[0])
        words = [found.rest, *cells[1:]] if found else cells
        return found.number if found else "", " — ".join(filter(None, words))
    found = numbering(start.plain)
    if found and (start.number is None or found.cue == "s"):
        return found.number, found.rest or start.plain
    return "" if start.number is None else str(start.number), start.plain
