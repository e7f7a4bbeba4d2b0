"""Cuts a plan's blocks into sentences, and reads what each says about the files that it names."""

import re
from collections.abc import Collection, Iterator, Sequence

import attrs

from consensus_core.rules.builds.blocks import PlanBlock
from consensus_core.rules.builds.cues import CODE, PADDING, PATH, cues
from consensus_core.rules.builds.incidental import is_test
from consensus_core.rules.builds.intents import Intent, read_intents, read_remark
from consensus_core.rules.builds.paths import NameFinder, NameSpan
from consensus_core.rules.builds.repository import PathName
from consensus_core.rules.builds.trees import file_comment, listed_files, marked_files
from consensus_core.rules.text.shortening import clipped

# Each mark is matched first and then looked back on, which is much the quicker.
_SENTENCE_END = re.compile(
    r"[.!?;\n<。\uff01\uff1f\uff1b](?:"
    r"(?<=[^\d][.!?])(?<!\b\w\.\w\.)(?<!\b(?:cf|vs|\u0441\u043c)\.)(?<!\b(?:etc|ggf|vgl)\.)[*_)]*\s+"
    r"|(?<=\d\.)(?<!^\d\.)(?<!^\d\d\.)\s+(?=[A-Z])|(?<=;)\s+|(?<=[。\uff01\uff1f\uff1b])\s*"
    rf"|(?<=\n)(?=\*\*|•)|(?<={PADDING}\n)(?=[A-Z])|(?<=<)br\s*/?>)"
)
_ASIDE = re.compile(r"\([^()]*\)")
_NOTHING = re.compile(r"none|nothing|n/a", re.IGNORECASE)
_NUMBERING = re.compile(r"[*_\s]*\d+(?:\.\d+)*[.)]?\s")
_NOT_CODE = re.compile(
    r"(?:/|\.(?:cfg|conf|csv|html|ini|json|lock|log|md|rst|toml|txt|xml|ya?ml))$"
)
_LONGEST_QUOTE, _LONGEST_REMARK = 400, 40
_CONTROLS = str.maketrans(dict.fromkeys(PATH + CODE + PADDING, " "))


@attrs.frozen(eq=False)
class Sentence:
    """A sentence of a block, as markdown, and how it speaks of each name in it."""

    block: PlanBlock
    text: str
    line: int
    first: bool
    # The sentence with its paths and code replaced by the stand-ins of cues.py.
    masked: str = ""
    names: tuple[tuple[PathName, Intent], ...] = ()
    # The names behind each stand-in for a path in `masked`.
    paths: tuple[tuple[PathName, ...], ...] = ()
    # Which file of a set it is in.
    file: str | None = None

    @property
    def quote(self) -> str:
        """The sentence on one line, or its whole row in a table."""
        row = self.block.parent if self.block.kind == "cell" else None
        words = " ".join((row.text if row else self.text[: 2 * _LONGEST_QUOTE]).split())
        return clipped(words, _LONGEST_QUOTE)


def read_sentences(blocks: Sequence[PlanBlock], finder: NameFinder) -> list[Sentence]:
    """Read a plan's blocks. A table's row has no sentences, since its cells have them."""
    sentences: list[Sentence] = []
    for block in blocks:
        if block.kind == "code":
            naming = list(_code(block, finder))
            sentences += [*naming, *_other_lines(block, {each.line for each in naming})]
        elif block.kind != "row":
            for sentence in _prose(block, list(finder.spans(block.text))):
                if sentences and sentences[-1].names and not sentence.names:
                    sentences[-1] = _with_remark(sentences[-1], sentence)
                sentences.append(sentence)
    return sentences


def _with_remark(sentence: Sentence, remark: Sentence) -> Sentence:
    """Apply "Do not touch it" to the sentence or the cell before it."""
    block, following = sentence.block, remark.block
    joined = block is following or (block.kind == "cell" and block.parent is following.parent)
    intent = read_remark(remark.masked) if joined and len(remark.text) <= _LONGEST_REMARK else None
    if joined and _NOTHING.fullmatch(remark.text) and "T" in cues(following.column):
        intent = Intent.EXAMPLE  # "None", under "Change"
    if not intent:
        return sentence
    stated = (Intent.OBJECT, Intent.PLACE) if intent is Intent.BAN else (Intent.BAN,)
    names = tuple((name, said if said in stated else intent) for name, said in sentence.names)
    return attrs.evolve(sentence, text=f"{sentence.text} {remark.text}", names=names)


def _prose(block: PlanBlock, spans: list[NameSpan]) -> Iterator[Sentence]:
    text, masked = block.text, _mask(block.text, spans)
    if ";" in masked:
        # A semicolon in brackets ends no sentence.
        masked = _ASIDE.sub(lambda aside: aside[0].replace(";", ","), masked)
    named = [span for span in reversed(spans) if span.names]
    start, line = 0, block.line
    for end in [*(mark.end() for mark in _SENTENCE_END.finditer(masked)), len(text)]:
        inside = []
        while named and named[-1].start < end:
            inside.append(named.pop())
        if words := text[start:end].strip():
            part = masked[start:end]
            numbering = _NUMBERING.match(part)
            part = part[numbering.end() :] if numbering else part
            names = tuple(_names(part, inside)) if inside else ()
            paths = tuple(span.names for span in inside if not span.embedded)
            yield Sentence(block, words, line, not start, part, names, paths)
        start, line = end, line + text.count("\n", start, end)


def _names(masked: str, spans: list[NameSpan]) -> Iterator[tuple[PathName, Intent]]:
    intents = iter(read_intents(masked) if PATH in masked else ())
    for span in spans:
        intent = Intent.MENTION if span.embedded else next(intents)
        if intent is Intent.CONTENT:
            intent = Intent.OBJECT if spans[-1].names[0].is_folder else Intent.OPTIONAL
        elif intent is Intent.QUALIFIED:
            written = span.names[0].written
            intent = Intent.PLACE if "/" in written.rstrip("/") else Intent.LOCATION
        elif intent is Intent.BEHAVIOUR:
            written = span.names[0].written
            is_read = _NOT_CODE.search(written) or is_test(written)
            intent = Intent.MENTION if is_read else Intent.LOCATION
        yield from ((name, intent) for name in span.names)


def _mask(text: str, spans: list[NameSpan]) -> str:
    parts, done = [], 0
    if PATH in text or CODE in text or PADDING in text:
        text = text.translate(_CONTROLS)
    for span in spans:
        mark = PATH if span.names and not span.embedded else CODE
        parts += [text[done : span.start], mark.ljust(span.end - span.start, PADDING)]
        done = span.end
    return "".join([*parts, text[done:]])


def _code(block: PlanBlock, finder: NameFinder) -> Iterator[Sentence]:
    lines = block.text.splitlines()
    if marked := marked_files(block.text):
        for offset, path in marked:
            pairs = tuple(
                (name, Intent.OBJECT) for name in finder.names(path) if _is_placed((name,), finder)
            )
            yield Sentence(block, lines[offset].strip(), block.line + offset, True, "", pairs)  # noqa: FBT003
        return
    listed = list(listed_files(block.text))
    for offset, path, note in listed:
        # A tree often starts from the repository's own folder.
        whole, inner = finder.names(path), finder.names(path.partition("/")[2])
        rooted = "/" in path and not finder.index.has_folder_for(path)
        names = inner if rooted and _is_placed(inner, finder) else whole
        intent = _noted(note, exists=any(finder.index.known.intersection(n.paths) for n in names))
        pairs = tuple((name, intent) for name in names)
        yield Sentence(block, lines[offset].strip(" │├└─"), block.line + offset, True, "", pairs)  # noqa: FBT003
    for offset, line in enumerate(() if listed else lines):
        target = finder.names(file_comment(line)) if not offset else ()
        intent = Intent.SUBJECT if target else Intent.MENTION
        if pairs := tuple((name, intent) for name in target or finder.existing(line)):
            yield Sentence(block, line.strip(), block.line + offset, not offset, "", pairs)


def _other_lines(block: PlanBlock, taken: Collection[int]) -> Iterator[Sentence]:
    """Give the lines of code that name no file, since a thread may have agreed a value in one."""
    for line, code in enumerate(block.text.splitlines(), block.line):
        if code.strip() and line not in taken:
            yield Sentence(block, code.strip(), line, first=False)


def _is_placed(names: tuple[PathName, ...], finder: NameFinder) -> bool:
    return any(n.written in n.paths or finder.index.has_folder_for(n.written) for n in names)


def _noted(note: str, *, exists: bool) -> Intent:
    """Read the note beside an entry of a tree. Without one, a file that exists is only shown."""
    letters = cues(note).lstrip("(:&")
    if re.match(r"K|NT|TN", letters):
        return Intent.BAN
    if re.match(r"[vVTD]", letters):
        return Intent.OPTIONAL if "O" in letters else Intent.OBJECT
    return Intent.MENTION if exists else Intent.SUBJECT
