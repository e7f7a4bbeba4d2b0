"""The changes that a person has yet to review, laid out for the text and for each card."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import attrs

from consensus_core import Client, Summary, answers, offload
from consensus_core.rules.plans import cards, offers, placing
from consensus_core.rules.plans.anchors import Found
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.threads import PassageChange, Thread
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.visible import visible


class Mark(NamedTuple):
    """A change, its place in the text, and the words that it added. Offsets are in UTF-16."""

    change: Change
    place: Found
    added: list[tuple[int, int]]


class Unreviewed(NamedTuple):
    """The changes from revision `start` to the one that is shown."""

    start: int
    marks: Sequence[Mark] = ()

    @property
    def changes(self) -> list[Change]:
        """The changes, in the order of the text."""
        return [mark.change for mark in self.marks]


class CardChanges(NamedTuple):
    """What a card shows beyond its posts.

    `tied` are the thread's changes that no post shows, and `beside` the flagged ones next to its
    passage. `linked` is a change that Accept would agree to, if nothing else on the card shows it.
    """

    tied: list[Change]
    beside: list[Change]
    linked: PassageChange | None


@attrs.frozen
class Request:
    """A plan, known by all that its unreviewed changes depend on."""

    client: Client = attrs.field(eq=False)
    plan: str
    revision: int
    head: str
    viewer: tuple[str, str]
    baseline: int | None
    links: tuple[tuple[str, int], ...]

    @classmethod
    def of(cls, client: Client, whole: answers.WholePlan) -> Self:
        """Describe a plan as it was read."""
        viewer = whole.me.id, whole.me.speaker
        links = tuple((each.id, len(each.links)) for each in whole.threads if each.links)
        return cls(client, whole.id, whole.revision, whole.plan.head, viewer, whole.baseline, links)


def unreviewed(client: Client, whole: answers.WholePlan) -> Unreviewed:
    """Ask what changed since the caller's baseline, up to the revision that was read."""
    if whole.revision == (whole.baseline or 1):
        return Unreviewed(whole.revision)
    return _unreviewed(Request.of(client, whole))


# Every event has each open page rendered again, and comparing revisions is slow.
@lru_cache(maxsize=32)
def _unreviewed(request: Request) -> Unreviewed:
    client, plan = request.client, request.plan
    diff = client.unreviewed(id=plan, to=request.revision)
    texts = [client.read_revision(id=plan, revision=n).revision.text for n in (diff.from_, diff.to)]
    offload.check(texts)
    old, new = map(visible, texts)
    # The changes in a set's files have no place in the set's own text.
    own = [change for change in diff.changes if not change.file]
    marks = [
        Mark(change, Found.at(new, span), [(new.utf16(a), new.utf16(b)) for a, b in added])
        for change, span, added in placing.placed(own, align(old, new))
    ]
    return Unreviewed(diff.from_, marks)


def with_reviewers(plan: Summary) -> Summary:
    """Put back who was asked, and their verdicts, which a summary gives only as its reviewers."""
    asked = tuple(each.id for each in plan.reviewers if each.asked)
    given = [attrs.evolve(r.sign_off, account=r.id) for r in plan.reviewers if r.sign_off]
    return attrs.evolve(plan, asked=asked).with_sign_offs(*given)


def on_card(thread: Thread, changes: Sequence[Change], caused: Sequence[int]) -> CardChanges:
    """Pick the changes that belong on a thread's card, and are not there already.

    `caused` has the revisions that the thread's applies made.
    """
    posts = cards.posted(thread)
    tied, beside = cards.related(thread, changes, posts)
    last = thread.applied if thread.state == "applied" else None
    if last and not last.shown and last.revision in caused:  # the card has that whole revision
        tied = [each for each in tied if each.linked]
    offer = offers.made_change(thread)
    is_shown = offer and cards.shows([*posts, *(each.shown for each in tied)], offer.words)
    return CardChanges(tied, beside, None if is_shown else offer)
