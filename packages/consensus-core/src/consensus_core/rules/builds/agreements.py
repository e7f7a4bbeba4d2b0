"""Looks in a build's added lines for the values and names that threads put into the plan."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import attrs

from consensus_core.rules.builds.blocks import read_blocks
from consensus_core.rules.builds.code_terms import CodeTerms, terms_of
from consensus_core.rules.builds.cues import cues, puts_verb_last
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.mentions import Sentence
from consensus_core.rules.builds.prose_values import LONGEST_VALUE, NEAR, NUMBER, find_values
from consensus_core.rules.builds.reading import PlanReading
from consensus_core.rules.builds.results import BuildFlag

_IS_NUMBER = re.compile(rf"(?:{NUMBER})", re.ASCII)
_PARTS = re.compile(r"[^\W\d][\w-]*|\d+(?:\.\d+)*")
# A time or a size is often written in a smaller unit in code.
_UNITS = tuple(
    (re.compile(rf"[\s-]?(?:{unit})(?![a-z])", re.IGNORECASE), factors)
    for unit, factors in (
        ("s|sec(?:ond)?s?|秒|초", (1000,)),
        ("min(?:ute[ns]?|utos?|s)?|分|분|минут", (60, 60_000)),
        ("h|hours?|小时|時間", (60, 3600, 3_600_000)),
        ("days?|天", (24, 86_400)),
        ("ki?b", (1000, 1024)),
        ("mi?b", (1000**2, 1024**2)),
        ("ms|milliseconds?", (Decimal("0.001"),)),
        ("%|percent", (Decimal("0.01"),)),
    )
)


@attrs.frozen
class Agreement:
    """The markdown that a thread changed in the plan, before and after."""

    thread: str
    before: str
    after: str


class _Agreed(NamedTuple):
    """A value, its place in a thread's wording, and the sentences of the plan that have it."""

    value: str
    thread: str
    found: re.Match[str]
    sentences: list[Sentence]


def find_unseen(
    agreed: Sequence[Agreement], reading: PlanReading, files: Sequence[FileDiff]
) -> tuple[BuildFlag, ...]:
    """Flag what was agreed, still stands in the plan, and is in none of the added lines."""
    if not agreed or not _shows_every_line(files):
        return ()
    paths = {wish.name.written for wish in reading.wishes}
    steps = dict(reading.sentences)
    added = "\n".join(line for file in files for _, line in file.added_lines()).lower()
    # Where two threads agreed on one value, the later one is named.
    brought = {each.value: each for each in _standing(agreed, steps)}
    flags = []
    for value, thread, found, sentences in brought.values():
        is_path = re.split("[:#]", value)[0].removeprefix("./") in paths
        following = found.string[found.end() : found.end() + NEAR]
        if not is_path and not _is_seen(value, following, added):
            sentence = _likest(sentences, found)
            flags.append(
                BuildFlag(
                    kind="unseen",
                    key=f"unseen:{value}",
                    value=value,
                    thread=thread,
                    quote=sentence.quote,
                    file=sentence.file,
                    line=sentence.line,
                    step=steps[sentence],
                )
            )
    # The flag on `LIMIT = 60` speaks for 60.
    parts = {(f.thread, term) for f in flags for term in terms_of(f.value or "") if term != f.value}
    return tuple(flag for flag in flags if (flag.thread, flag.value) not in parts)


def _standing(agreed: Sequence[Agreement], sentences: Collection[Sentence]) -> Iterator[_Agreed]:
    """Give the values that threads brought and that the plan still has, in prose or in code."""
    prose: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in (each for each in sentences if each.block.kind != "code"):
        for value, _ in find_values(sentence.text):
            prose[value].append(sentence)
    code = CodeTerms(sentences)
    for each in agreed:
        for value, found in _brought(each):
            if value in prose:
                yield _Agreed(value, each.thread, found, prose[value])
        for found, holders in code.brought(each.before, each.after):
            if len(found[0]) <= LONGEST_VALUE and not _is_ruled_out(found):
                yield _Agreed(found[0], each.thread, found, holders)


def _shows_every_line(files: Sequence[FileDiff]) -> bool:
    # A bare list of files may have no counts either.
    is_list = bool(files) and not any(file.hunks for file in files)
    return not is_list and all(file.complete for file in files)


def _brought(agreement: Agreement) -> Iterator[tuple[str, re.Match[str]]]:
    """Give the values that the new wording has and the old one lacked."""
    old = {value for text in _texts(agreement.before) for value, _ in find_values(text)}
    for text in _texts(agreement.after):
        for value, found in find_values(text):
            if value not in old and not _is_ruled_out(found):
                yield value, found


def _texts(markdown: str) -> list[str]:
    return [block.text for block in read_blocks(markdown) if block.kind != "row"]


def _is_ruled_out(found: re.Match[str]) -> bool:
    """Tell a value that the wording rejects or removes, as in "60, not 600"."""
    before = found.string[max(0, found.start() - NEAR) : found.start()]
    after = found.string[found.end() : found.end() + NEAR]
    if puts_verb_last(before + after):
        return bool(re.match(r"[wL]?(?:[TVU]?N|D)", cues(after[:10])))
    clause = re.split(r"[.;。]\s", before)[-1]
    if re.search(r"\b(?:instead of|rather than|was)\s*$", clause):
        return True
    letters = cues(clause)
    # "From 600 to 60".
    replaced = re.match(r"[VTD].*G$", letters) and re.match(r"w?A", cues(after))
    return bool(replaced or re.search(r"(?:N[UV]?|Dw?)$", letters))


def _likest(sentences: Iterable[Sentence], found: re.Match[str]) -> Sentence:
    """Choose the sentence of the plan that is most like the agreed wording."""
    words = set(found.string[max(0, found.start() - NEAR) : found.end() + NEAR].split())
    return max(sentences, key=lambda sentence: len(words.intersection(sentence.quote.split())))


def _is_seen(value: str, following: str, added: str) -> bool:
    if number := _plain_number(value):
        factors = next((factors for unit, factors in _UNITS if unit.match(following)), ())
        scaled = (f"{(Decimal(number) * factor).normalize():f}" for factor in factors)
        forms = {number, *scaled}
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", value):
            # German and Spanish write 1.800 for 1,800.
            forms.add(value.replace(".", ""))
        return any(_has_number(added, form) for form in forms)
    # Retry-After may be written RETRY_AFTER, max_tries maxTries, and sha256 SHA-256.
    words = re.split(r"(?<=[^\W_])[-_](?=[^\W_])|(?<=[a-z])(?=[A-Z\d])", value)
    if _has(added, "[-_]?".join(re.escape(word.lower()) for word in words), r"[^\W_]", r"[^\W_]"):
        return True
    # Code is seldom written just as the plan has it, so each of its names and numbers will do.
    parts = _PARTS.findall(value)
    if len(parts) > 1 or (parts and parts[0] != value):
        return all(_is_seen(part, "", added) for part in parts)
    return False


def _plain_number(value: str) -> str | None:
    if not _IS_NUMBER.fullmatch(value) or value.count(".") > 1:
        return None
    digits = re.sub(r"[,_\u00a0\u202f]", "", re.sub(r",(?=\d{1,2}$)", ".", value))
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _has_number(added: str, number: str) -> bool:
    whole, _, fraction = number.partition(".")
    digits = re.sub(r"\B(?=(?:\d{3})+$)", "[_,']?", whole)
    # Version 2.5 may be pinned as 2.5.1.
    ending = rf"\.{fraction}0*(?:\.\d+)?" if fraction else r"(?:\.0+)?"
    return _has(added, digits + ending, r"[a-z0-9]|\d[._]", r"\d|[._]\d|,\d{3}\b")


def _has(added: str, pattern: str, before: str, after: str) -> bool:
    """Search for a pattern that does not continue a longer word or number."""
    # A pattern that starts with a look-behind is searched for many times more slowly.
    edge = re.compile(rf"(?:{before})\Z")
    hits = re.finditer(rf"{pattern}(?!{after})", added)
    return any(not edge.search(added, max(0, hit.start() - 2), hit.start()) for hit in hits)
