"""What a revision means for each thread that waited on its writer."""

from collections.abc import Sequence

import attrs

from consensus_core.rules.plans import attribution, links, offers, revising, threads, undoing
from consensus_core.rules.plans.attribution import Attribution
from consensus_core.rules.plans.links import Located
from consensus_core.rules.plans.plans import Cause, Region, Revision
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.threads import PassageChange, Reply, Thread
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text import readable
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.values import recast


@attrs.frozen(kw_only=True)
class Response:
    """How a revision bears on a thread.

    `passage` is where the thread belongs afterwards, and `words` show what was changed for it.
    `touched` means that its own sentences changed, and `exceeds` that something else did too.
    """

    thread: Thread
    cause: Cause
    passage: Span | None
    words: tuple[Words, ...]
    claimed: tuple[Region, ...]
    touched: bool
    exceeds: bool

    @property
    def matters(self) -> bool:
        """Whether anything changed for the thread or beside it."""
        credit = self.cause.credit
        return bool(credit and (credit.asked or credit.beside))


def to_threads(new: Draft, owed: Sequence[Thread], writer: str) -> list[Response]:
    """Work out a revision's response to each of some threads. `writer` is a byline."""
    texts = new.before.text, new.after.text
    return [
        _response(new, each, attribution.attribute(new.diff, each, writer))
        for each in owed
        if not undoing.is_taken_back(each, writer, *texts)
    ]


def to_applied(new: Draft, thread: Thread, writer: str) -> Response:
    """Work out an apply's response to its thread. On the whole plan, all of it is shown."""
    changed = attribution.attribute(new.diff, thread, writer)
    response = _response(new, thread, changed)
    if thread.span:
        return response
    return attrs.evolve(response, words=attribution.shown(new.diff, new.diff.hunks), exceeds=False)


def to_accepted(new: Draft, thread: Thread, writer: str) -> Response:
    """Work out the response of a revision that makes a thread's suggestion, and nothing else."""
    changed, everything = attribution.attribute(new.diff, thread, writer), tuple(new.diff.hunks)
    post = offers.suggestion(thread)
    if post and not attribution.is_agreed(thread, post, writer):
        return _response(new, thread, Attribution(inside=changed.inside, claimed=everything))
    return _response(new, thread, Attribution(inside=changed.inside, asked=everything))


def reported(response: Response, new: Draft, revision: Revision, reply_id: str) -> Thread:
    """Move a thread onto its new words, with a reply that shows them: the reviewer's turn."""
    thread, stamp = response.thread, recast(revision, Stamp)
    if thread.anchor:
        thread = thread.moved_to(new.after, response.passage)
    thread = without_claims(thread, revision.speaker)
    if response.claimed:
        return links.claimed(
            thread, Located(revision, response.claimed, response.words), stamp, reply_id
        )
    change = PassageChange(
        revision=revision.revision, revision_id=revision.id, words=response.words
    )
    did = "Changed this passage" if response.passage else "Removed this passage"
    did = did if response.touched else "Made the suggested change"
    text = f"{did} in revision {revision.revision}."
    return threads.reply(thread, recast(stamp, Reply, id=reply_id, text=text, change=change))


def without_claims(thread: Thread, writer: str) -> Thread:
    """Drop the claims that a writer made ahead, now that their revision has come."""
    return attrs.evolve(thread, claims=tuple(c for c in thread.claims if c.speaker != writer))


def _response(new: Draft, thread: Thread, changed: Attribution) -> Response:
    passage = revising.passage_after(thread, new, changed)
    words = attribution.shown(new.diff, (*changed.asked, *changed.claimed))
    if words and thread.span and passage:
        was, now = new.before.text[slice(*thread.span)], new.after.text[slice(*passage)]
        whole = readable.sides(words)
        # If nothing else in the sentence changed, the passage says it all.
        if was != now and whole.old.count(was) == 1 and whole.old.replace(was, now) == whole.new:
            words = _only(words, whole.old.index(was), len(was)) or words
    return Response(
        thread=thread,
        cause=revising.credited(thread, new, passage, changed),
        passage=passage,
        words=words,
        claimed=attribution.regions(changed.claimed),
        touched=bool(changed.inside),
        exceeds=len(changed.asked) < len(new.diff.hunks),
    )


def _only(words: tuple[Words, ...], start: int, length: int) -> tuple[Words, ...] | None:
    """Trim what stayed around a stretch of the old text, unless a change reaches past it."""
    parts = list(words)
    after = len(readable.sides(words).old) - start - length
    for index, excess in ((0, start), (-1, after)):
        edge = parts[index]
        if excess and (edge.op != "same" or len(edge.text) < excess):
            return None
        kept = edge.text[excess:] if index == 0 else edge.text[: len(edge.text) - excess]
        parts[index] = attrs.evolve(edge, text=kept)
    return tuple(part for part in parts if part.text)
