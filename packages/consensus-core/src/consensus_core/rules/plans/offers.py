"""What accepting a thread would agree to: a suggestion, or a change that is made already."""

import re
from collections.abc import Sequence

from consensus_core.rules.plans.threads import ChangeLink, PassageChange, Reply, Thread
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.lines import BOM, with_endings
from consensus_core.rules.text.nearest import occurrences
from consensus_core.rules.text.readable import stacked, suggested
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.values import recast

ACCEPTED_WORDING = "Accepted the suggested wording."

_MARKS = re.compile(r"[\s*_`\\]+")
_AROUND = 16


def suggestion(thread: Thread) -> Reply | None:
    """Find the post whose wording is on offer. Replies such as "fine" do not take it back."""
    offer = _latest(thread, with_changes=not thread.undone)
    return offer if isinstance(offer, Reply) else None


def made_change(thread: Thread) -> PassageChange | None:
    """Find the change that is on offer, if it is still in the text."""
    change = last_change(thread)
    return None if thread.undone else change


def last_change(thread: Thread) -> PassageChange | None:
    """Find the change that was offered last, whether or not it is still in the text."""
    offer = _latest(thread)
    return offer if isinstance(offer, PassageChange) else None


def passage_of(text: str, document: Visible, edit: Edit) -> Span | None:
    """Find the passage that an edit would replace, unless nothing of it is visible."""
    source = Source(text, document)
    old = with_endings(edit.old.removeprefix(BOM), "\n")
    start = max(source.text.find(old), 0)
    passage = source.to_visible(Span(start, start + len(old)))
    return passage if passage.start < passage.end else None


def wording(post: Reply) -> tuple[Words, ...]:
    """Show what a post suggests, as it reads."""
    return stacked(*map(suggested, post.edits))


def still_to_make(edits: Sequence[Edit], earlier: str, current: str) -> list[Edit]:
    """Leave out the edits of an earlier text that someone has made since."""
    before, now = _MARKS.sub("", earlier), _MARKS.sub("", current)

    def is_made(edit: Edit) -> bool:
        old, new = _MARKS.sub("", edit.old), _MARKS.sub("", edit.new)
        if old == new:  # it changes only marks or spacing
            return current.count(edit.new) > earlier.count(edit.new)
        if new in old:  # what it keeps stood there all along, so look at what is gone
            return old not in now and _closed_up(before, old, new) in now
        return now.count(new) > before.count(new) and _lies_inside(old, new, now)

    return [edit for edit in edits if not is_made(edit)]


def _latest(thread: Thread, *, with_changes: bool = True) -> Reply | PassageChange | None:
    offer: Reply | PassageChange | None = None
    events = [*thread.replies, *_standing(thread.links), *thread.applies]
    for event in sorted(events, key=lambda each: each.at):
        if isinstance(event, Reply):
            offer = event if event.edits else (with_changes and event.change) or offer
        elif isinstance(event, ChangeLink) and event.kind == "link" and with_changes:
            offer = recast(event, PassageChange, words=_with_link(offer, event))
        elif isinstance(event, ChangeLink):
            offer = None if event.kind == "unlink" and isinstance(offer, PassageChange) else offer
        else:
            offer = None
    return offer


def _standing(links: Sequence[ChangeLink]) -> list[ChangeLink]:
    """Leave out each link that was taken back, and the unlink that did it."""
    kept: list[ChangeLink] = []
    for link in links:
        same = [e for e in kept if (e.revision_id, e.regions) == (link.revision_id, link.regions)]
        if link.kind == "unlink" and same and all(each.kind == "link" for each in same):
            kept = [each for each in kept if each not in same]
        else:
            kept.append(link)
    return kept


def _with_link(offer: Reply | PassageChange | None, link: ChangeLink) -> tuple[Words, ...]:
    """Add a linked change to what the same revision changed for the thread."""
    if isinstance(offer, PassageChange) and offer.revision_id == link.revision_id:
        return (
            link.shown
            if offer.claimed or offer.words == link.shown
            else stacked(offer.words, link.shown)
        )
    return link.shown


def _closed_up(text: str, old: str, new: str) -> str:
    """Give the few characters that would stand together if `old` became `new`."""
    at = text.find(old)
    return text[max(at - _AROUND, 0) : at] + new + text[at + len(old) :][:_AROUND]


def _lies_inside(old: str, new: str, text: str) -> bool:
    """Tell whether `old` stands nowhere but as a part of `new`."""
    inner = {at + offset for at in occurrences(text, new) for offset in occurrences(new, old)}
    return inner.issuperset(occurrences(text, old))
