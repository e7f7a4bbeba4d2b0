"""A plan's next revision, and what it does to the threads."""

from collections.abc import Sequence
from functools import cached_property

import attrs

from consensus_core.rules import limits
from consensus_core.rules.plans import offers, plans, ticks, undoing
from consensus_core.rules.plans.anchors import carry
from consensus_core.rules.plans.attribution import Attribution, attribute, extent, regions
from consensus_core.rules.plans.plans import Cause, Credit, Lines, Plan, RevisionText
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.alignment import Alignment, WordIndex, align
from consensus_core.rules.text.edits import Edit, apply_edits, lines_of
from consensus_core.rules.text.merge import MergeConflict, merge
from consensus_core.rules.text.pairing import wording
from consensus_core.rules.text.passages import follow, is_unchanged, replacement
from consensus_core.rules.text.sentence_diff import SentenceDiff
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.values import recast


@attrs.frozen
class Draft:
    """A new text, read and aligned with the current one. It is the costly part of a write."""

    text: str
    differs: bool
    alignment: Alignment
    # The markdown that it replaces.
    current: str | None = None

    @cached_property
    def diff(self) -> SentenceDiff:
        """The sentences that it changes."""
        current = _as_markdown(self.before) if self.current is None else self.current
        return SentenceDiff(Source(current, self.before), Source(self.text, self.after))

    @property
    def only_ticks(self) -> bool:
        """Whether it changes nothing but what the boxes of task lists hold."""
        return self.current is not None and ticks.same_but_for_ticks(
            Source(self.current, self.before), Source(self.text, self.after)
        )

    @property
    def before(self) -> Visible:
        """The current text, as it reads."""
        return self.alignment.old.visible

    @property
    def after(self) -> Visible:
        """The new text, as it reads."""
        return self.alignment.new.visible


def draft(current: str, before: Visible, text: str) -> Draft:
    """Prepare to replace `current`, which reads as `before`, with `text`."""
    after = before
    if text != current:
        after = Source(current, before).revised(limits.plan_text(text)).document
    return Draft(text, text != current, align(before, after), current)


def redraft(
    current: str, before: Visible, base: str, change: str | Sequence[Edit]
) -> Draft | tuple[MergeConflict, ...]:
    """Prepare a new text or edits, made from `base`. Give the conflicts if they do not merge."""
    merged = merge(base, current, change if isinstance(change, str) else apply_edits(base, change))
    return merged.conflicts or draft(current, before, merged.text)


def meets_lookalike(edits: Sequence[Edit], earlier: str, current: str, document: Visible) -> bool:
    """Tell whether edits of an earlier text would now change words that only look the same."""
    alignment = align(Source(current, document).revised(earlier).document, document)
    for edit in edits:
        was, now = (
            side.within(*side.visible.on_lines(lines_of(text, edit)))
            for side, text in ((alignment.old, earlier), (alignment.new, current))
        )
        if was and not any(alignment.words[word] in now for word in was):
            return True
    return False


def revise(plan: Plan, new: Draft, revision_id: str, stamp: Stamp) -> tuple[Plan, RevisionText]:
    """Make the draft the plan's next revision.

    A verdict on another text is no longer current, except that an approval outlasts ticks.
    """
    revision = recast(
        stamp,
        RevisionText,
        id=revision_id,
        parent=plan.head,
        revision=plan.revision + 1,
        reason="edit",
        text=new.text,
        origin=plan.origin,
        pictures=plan.pictures,
        files=plan.files,
    )
    plan = plans.at_head(judged_after(plan, new), revision, new.after)
    revision = attrs.evolve(revision, may_tick=plan.was_approved and bool(plan.progress))
    return attrs.evolve(
        plan, revision=revision.revision, head=revision.id, updated=stamp.at
    ), revision


def judged_after(plan: Plan, new: Draft) -> Plan:
    """Say what becomes of a plan's verdict when it, or one of its files, takes a draft."""
    holds = not new.differs or (plan.was_approved and new.only_ticks)
    return plan if holds else plans.outdated(plan)


def carried(threads: Sequence[Thread], alignment: Alignment) -> list[Thread]:
    """Put each thread on its words in the new text, or detach it. No status changes."""
    return [_carried(thread, alignment) for thread in threads]


def answered_passage(thread: Thread, new: Draft) -> Span | None:
    """Find a thread's passage after a change made for it, which may have replaced every word."""
    return passage_after(thread, new, attribute(new.diff, thread, ""))


def passage_after(thread: Thread, new: Draft, changed: Attribution) -> Span | None:
    """Find a thread's passage, or else the words that its own sentences have in its place."""
    if thread.span is None:
        return _place(thread, new.alignment)
    written = [hunk for hunk in changed.inside if hunk.new.start < hunk.new.end]
    followed = _place(thread, new.alignment)
    if not written:
        return followed
    room = new.diff.new.to_visible(extent(written)[1])
    # Outside its own sentences, only its very words count. A word or two in common is chance.
    if followed and (
        followed.overlaps(room) or _text(new.after, followed) == _text(new.before, thread.span)
    ):
        return followed
    if (hole := replacement(new.alignment, thread.span)) and hole.overlaps(room):
        return _clipped(hole, room, new.alignment.new)
    # Its sentence moved, or was rebuilt. But a sentence that only lost words has lost the passage.
    words, had = new.alignment.new, wording(new.diff.old.text[slice(*extent(written)[0])])
    gained = [word for word in words.within(*room) if words.keys[word] not in had]
    return words.span(range(gained[0], gained[-1] + 1)) if gained else None


def cause(thread: Thread, new: Draft, passage: Span | None) -> Cause:
    """Record that a thread asked for a change, which left it on `passage`."""
    return credited(thread, new, passage, attribute(new.diff, thread, ""))


def credited(thread: Thread, new: Draft, passage: Span | None, changed: Attribution) -> Cause:
    """Record what a revision changed for a thread and beside it, and where that left it."""
    return Cause(
        thread=thread.id,
        old_lines=thread.span and Lines.of(new.before.source_lines(thread.span)),
        new_lines=passage and Lines.of(new.after.source_lines(passage)),
        credit=Credit(asked=regions(changed.asked), beside=regions(changed.beside)),
    )


def _text(document: Visible, span: Span) -> str:
    return document.text[span.start : span.end]


def _clipped(passage: Span, room: Span, words: WordIndex) -> Span:
    """Cut a passage down to some room. A cut falls at a word, and not at the room's full stop."""
    inside = words.within(max(passage.start, room.start), min(passage.end, room.end))
    start, end = words.span(inside) if inside else room
    return Span(
        passage.start if passage.start >= room.start else start,
        passage.end if passage.end <= room.end else end,
    )


def _carried(thread: Thread, alignment: Alignment) -> Thread:
    if thread.span and is_unchanged(alignment, thread.span) and not thread.links:
        return thread.moved_to(alignment.new.visible, follow(alignment, thread.span))
    change = offers.last_change(thread)
    if words := change.words if change else thread.applied and thread.applied.shown:
        undone = undoing.is_undone(words, alignment.old.visible.text, alignment.new.visible.text)
        thread = thread if undone is None else attrs.evolve(thread, undone=undone)
    return (
        thread.moved_to(alignment.new.visible, _place(thread, alignment))
        if thread.anchor
        else thread
    )


def _place(thread: Thread, alignment: Alignment) -> Span | None:
    """Follow a thread's passage. If words that it was on before have come back, return to them."""
    if thread.anchor is None:
        return None
    span, text = carry(alignment, thread.anchor, thread.span), alignment.new.visible.text
    is_intact = span and text[slice(*span)] == thread.anchor.text
    for earlier in reversed(thread.former):
        back = carry(alignment, earlier, None)
        if back and not (span and is_intact and not back.overlaps(span)):
            return back
    if span is None and thread.span and (hole := replacement(alignment, thread.span)):
        wordings = [each.text for each in (*thread.former, thread.quoted) if each]
        return hole if text[slice(*hole)] in wordings else None
    return span


def _as_markdown(document: Visible) -> str:
    """Stand in for markdown that is not known, with each block on its own first line."""
    lines = {block.first_line: document.text[block.start : block.end] for block in document.blocks}
    return "\n".join(lines.get(number, "") for number in range(max(lines, default=0) + 1))
