"""A plan as it was last read, and what is said above its text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import attrs

from consensus_core import Client, SignOff, ThreadView, answers
from consensus_core.rules.plans.placing import Placed, placed
from consensus_core.rules.text.alignment import Alignment, align
from consensus_core.rules.text.passages import follow
from consensus_core.rules.text.visible import Span, visible
from consensus_tui.app.drafts import Passage
from consensus_tui.app.open_set import OpenSet
from consensus_tui.app.overview import Overview
from consensus_tui.render.document import RenderedDocument, prose, read
from consensus_tui.render.phrases import counted, when
from consensus_tui.render.presence import presence_lines
from consensus_tui.render.styled_text import Line, Mark, StyledText, joined, label, wrap
from consensus_tui.shared.changes import Unreviewed, place, tally


@attrs.frozen
class OpenPlan:
    """`shift` leads from the text of the reading before, if that was another."""

    whole: answers.WholePlan
    rendered: RenderedDocument
    shift: Alignment | None = None
    set: OpenSet | None = None

    @classmethod
    def of(cls, plan: str, earlier: Self | None, client: Client) -> Self:
        """Read a plan. Its text is parsed only if it has changed."""
        whole = client.read_plan(id=plan)
        in_set = OpenSet.of(whole, client)
        if earlier and earlier.whole.text == whole.text:
            return cls(whole, earlier.rendered, set=in_set)
        rendered = read(whole.text)
        return cls(
            whole,
            rendered,
            align(earlier.rendered.document, rendered.document) if earlier else None,
            in_set,
        )

    @property
    def judged(self) -> answers.WholePlan:
        """What a verdict is given on: the plan; or its set, with the threads of every file."""
        return self.set.whole if self.set else self.whole

    @property
    def basis(self) -> object:
        """All that the plan's unreviewed changes depend on."""
        whole = self.whole
        files = self.set.listing.files if self.set and whole.plan.files else ()
        links = {thread.id: thread.links for thread in whole.threads if thread.links}
        return whole.revision, whole.baseline, links, [each.changes for each in files]

    @property
    def threads(self) -> list[ThreadView]:
        """In the order of the text. One with no passage comes first, or last if it is done."""
        end = len(self.rendered.document.text)
        return sorted(
            self.whole.threads,
            key=lambda each: each.span.start if each.span else end if each.applied else -1,
        )

    def passage(self, span: Span) -> Passage:
        """Note some words, so that they can be found in a later revision."""
        words = self.rendered.document.text[slice(*span)]
        return Passage(revision=self.whole.revision, start=span.start, end=span.end, words=words)

    def carried(self, span: Span | None) -> Span | None:
        """Find a passage of the reading before in this one."""
        return follow(self.shift, span) if self.shift and span else span


class Changes(NamedTuple):
    """What changed since the baseline, placed in the text that was read."""

    unreviewed: Unreviewed
    basis: object
    placed: Sequence[Placed] = ()

    @classmethod
    def of(cls, reading: OpenPlan, client: Client) -> Self:
        """Ask the server what the caller has yet to review."""
        unreviewed = Unreviewed.of(reading.whole, client)
        if not unreviewed.diff.changes:
            return cls(unreviewed, reading.basis)
        old = client.read_revision(id=reading.whole.id, revision=unreviewed.diff.from_).revision
        # A picture has no words, and the changes in a set's files are not in this text.
        own = [each for each in unreviewed.diff.changes if not (each.file or each.picture)]
        found = placed(own, align(visible(old.text), reading.rendered.document))
        return cls(unreviewed, reading.basis, sorted(found, key=lambda each: each.span))

    @property
    def start(self) -> int:
        """The baseline."""
        return self.unreviewed.diff.from_

    @property
    def total(self) -> int:
        """How many there are, with those that have no place in the text."""
        return len(self.unreviewed.diff.changes)

    def is_for(self, reading: OpenPlan) -> bool:
        """Tell whether a later reading of the plan would give the same changes."""
        return self.basis == reading.basis

    @property
    def marks(self) -> list[Mark]:
        """The words that are new."""
        return [(span, "new") for each in self.placed for span in each.added]

    @property
    def flags(self) -> list[tuple[Span, StyledText]]:
        """A sign for the gutter beside each change. A line takes the first, so warnings lead."""
        flags = []
        for change, (start, end), _ in sorted(self.placed, key=_urgency):
            sign = StyledText("+" if start < end else "-", "good")
            if change.unasked:
                sign = StyledText("?" if change.standing == "claimed" else "!", "warning strong")
            # What was removed is flagged beside the character before it.
            flags.append((Span(start, end) if start < end else Span(end - 1, end or 1), sign))
        return flags


def _urgency(each: Placed) -> tuple[bool, bool]:
    return not each.change.unasked, each.change.standing == "claimed"


def notices(
    reading: OpenPlan, changes: Changes | None, overview: Overview, width: int
) -> Iterator[Line]:
    """Say what a reader should know before the text."""
    whole, in_set = reading.whole, reading.set
    lines = list(in_set.place(whole.set, whole.id, width - 2)) if in_set and whole.set else []
    lines += presence_lines(reading.judged.plan.working_copy, reading.judged.listening, width - 2)
    lines += _verdicts(reading.judged.plan, overview, width - 2, " of the set" * bool(whole.set))
    if changes and changes.total:
        count = StyledText(f"{counted(changes.total, 'change')} since revision {changes.start}")
        warning = StyledText(tally(changes.unreviewed.flagged), "warning")
        lines += wrap(joined([count, warning]), width - 2)
        for each in changes.unreviewed.diff.changes:
            if each.picture and not each.file:
                lines += wrap([label(place(each), "warning")], width - 2)
    if not whole.text.strip():
        lines += wrap([StyledText("Nothing is written here yet.", "muted")], width - 2)
    yield from ([StyledText("▌ ", "accent"), *line] for line in lines)
    if lines:
        yield []
    if in_set and whole.plan.files:
        yield from in_set.overview(width)


def _verdicts(plan: answers.Summary, overview: Overview, width: int, of: str) -> Iterator[Line]:
    def verdict(given: SignOff) -> Iterator[Line]:
        approved = given.verdict == "approve"
        verb = "approved" if approved else "sent back"
        did = f" {verb} revision {given.revision}{of} {when(given.at)}."
        stale = StyledText(
            " The text has changed since." * (approved and not given.current), "warning"
        )
        yield from wrap([label(overview.who(given), "strong"), StyledText(did), stale], width)
        yield from prose(given.note, width)

    given = [plan.sign_off, *(each.sign_off for each in plan.reviewers)]
    for each in {each.at: each for each in given if each}.values():
        yield from verdict(each)
    if awaited := ", ".join(each.display for each in plan.reviewers if each.awaited):
        yield from wrap([label(f"It waits for {awaited}.")], width)
