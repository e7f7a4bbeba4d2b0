"""What a plan's threads agreed, as it bears on a build."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import attrs

from consensus_core.rules.builds.results import CheckedStep
from consensus_core.rules.plans.decisions import agreed_change
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.readable import sides
from consensus_core.rules.wire import SPARSE

_TERM = re.compile(r"\w+(?:[-.]\w+)*")
_VALUE = re.compile(r"\d|_|[a-z][A-Z]|-[A-Z]")
_NOT_WORD = re.compile(r"[\W_]+")


@attrs.frozen(kw_only=True)
class ThreadBrief:
    """A thread in brief: the words or line that it began on, its comment, and what it agreed."""

    id: str
    state: ThreadState
    by: str
    quote: str | None
    comment: str
    wording: str | None
    outcome: str | None
    # The file of a set that it is on.
    file: str | None = attrs.field(default=None, metadata=SPARSE)

    @classmethod
    def of(cls, thread: Thread, file: str | None = None) -> Self:
        """Boil a thread down."""
        words, line = agreed_change(thread), thread.line_anchor
        return cls(
            id=thread.id,
            state=thread.state,
            by=thread.replies[0].speaker,
            quote=thread.quoted.text if thread.quoted else line.code if line else None,
            comment=thread.replies[0].text,
            wording=sides(words).new if words else None,
            outcome=thread.applied.outcome if thread.applied else None,
            file=file,
        )


def settled(threads: Iterable[Thread], revision: int) -> list[Thread]:
    """List the threads on the plan's text that had been applied by a revision."""
    return [
        thread
        for thread in threads
        if not thread.is_on_build and any((a.revision or 0) <= revision for a in thread.applies)
    ]


def wordings(threads: Iterable[Thread], revision: int) -> tuple[tuple[str, Edit], ...]:
    """List the wording that threads put into a revision, each with its thread's id."""
    return tuple((t.id, each) for t in settled(threads, revision) for each in _agreed(t, revision))


def shaping(
    threads: Iterable[Thread],
    revision: int,
    text: str,
    steps: Sequence[CheckedStep],
    chosen: Sequence[CheckedStep],
    code: str,
) -> Iterator[Thread]:
    """Give the threads that are on some steps of a plan, or that agreed a value in some code."""
    lines, terms = text.split("\n"), {*_TERM.findall(code)}
    passages = []
    for step in chosen:
        later = [each.line for each in steps if each.line > step.line]
        headings = (n for n, x in enumerate(lines, 1) if n > step.line and x.startswith("#"))
        end = min(later, default=None) or next(headings, len(lines) + 1)
        passages.append(_squeezed("\n".join(lines[step.line - 1 : end - 1])))
    whole = _squeezed(text)
    for thread in settled(threads, revision):
        agreed = list(_agreed(thread, revision))
        brought = {
            term
            for each in agreed
            for term in {*_TERM.findall(each.new)} - {*_TERM.findall(each.old)}
            if _VALUE.search(term)
        }
        if brought & terms or any(
            quote and whole.count(quote) == passage.count(quote) == 1
            for quote in map(_squeezed, _quotes(thread, agreed))
            for passage in passages
        ):
            yield thread


def _quotes(thread: Thread, agreed: Iterable[Edit]) -> Iterator[str]:
    if anchor := thread.anchor:
        yield from (anchor.text, anchor.text + anchor.suffix.split("\n")[0])
        yield anchor.prefix.split("\n")[-1] + anchor.text
    yield from (each.new for each in agreed)


def _agreed(thread: Thread, revision: int) -> Iterator[Edit]:
    shown = [each.shown for each in thread.applies if (each.revision or 0) <= revision]
    yield from map(sides, dict.fromkeys(filter(None, [*shown, agreed_change(thread)])))
    # Only a suggestion has the markdown, whose backticks tell a name from a word.
    if any(shown) or agreed_change(thread):
        yield from next((reply.edits for reply in reversed(thread.replies) if reply.edits), ())


def _squeezed(text: str) -> str:
    """Drop marks and spacing, so that markdown and the text as it reads compare equal."""
    return _NOT_WORD.sub("", text)
