"""Tying a change to a thread by hand: an agent claims it, and a reviewer links or unlinks it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import attrs

from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.plans import attribution, threads
from consensus_core.rules.plans.plans import Region, Revision, RevisionText
from consensus_core.rules.plans.provenance import Provenance
from consensus_core.rules.plans.threads import (
    ChangeLink,
    PassageChange,
    PendingClaim,
    Reply,
    Thread,
)
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.sentence_diff import SentenceDiff
from consensus_core.rules.text.source import Reading, Source
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.values import recast

_CHANGE_ID = re.compile(r"[0-9]{1,9}(?:-[0-9]{1,9}){5}")
_MOST_PENDING = 20


class Located(NamedTuple):
    """What one revision did towards a change, and how the change reads."""

    revision: Revision
    regions: tuple[Region, ...]
    shown: tuple[Words, ...]


def read_id(change_id: str) -> tuple[int, int, Region]:
    """Take a change's id apart into the two revisions that were compared, and its place in them."""
    if not _CHANGE_ID.fullmatch(change_id):
        raise Invalid("Change must be the Id of a change, as diff gives it")
    start, end, *place = map(int, change_id.split("-"))
    return start, end, Region(*place)


def locate(
    revisions: Sequence[RevisionText], place: Region, known: Reading | None = None
) -> list[Located]:
    """Find what each revision did to a place that differs between the first and the last."""
    history = Provenance(revisions, (), known)
    inside = [(c, h) for c in history.diff.changes for h in c.hunks if place.holds(h.old, h.new)]
    found: defaultdict[Revision, list[Region]] = defaultdict(list)
    for change, hunk in inside:
        for touch in history.touches(change, hunk):
            if touch.region:
                found[touch.revision].append(touch.region)
    if not found:
        raise NotFound("no such change, or it came with an import and cannot be linked")
    shown = attribution.shown(history.diff, [hunk for _, hunk in inside])
    ordered = sorted(found, key=lambda revision: revision.revision)
    return [Located(revision, tuple(found[revision]), shown) for revision in ordered]


def search(
    revisions: Sequence[RevisionText], quote: str, writer: str, known: Reading | None = None
) -> Located | None:
    """Find the latest change by a writer that has some words."""
    for before, revision in reversed([*pairwise(revisions)]):
        if revision.speaker == writer and revision.parent == before.id:
            new = Source.read(revision.text, known)
            diff = SentenceDiff(new.revised(before.text), new)
            if hunks := attribution.matching(diff, quote):
                return Located(revision, attribution.regions(hunks), attribution.shown(diff, hunks))
    return None


def linked(thread: Thread, parts: Sequence[Located], stamp: Stamp, *, link: bool) -> Thread:
    """Record a reviewer's word that a change is for a thread, or is not."""
    for part in parts:
        thread = threads.link(thread, _link(part, stamp, "link" if link else "unlink"))
    return thread


def claimed(thread: Thread, part: Located, stamp: Stamp, reply_id: str) -> Thread:
    """Record a writer's claim, with a reply that shows the change: the reviewer's turn."""
    number = part.revision.revision
    change = PassageChange(
        revision=number, revision_id=part.revision.id, words=part.shown, claimed=True
    )
    text = f"I made this change for this thread, in revision {number}."
    post = recast(stamp, Reply, id=reply_id, text=text, change=change)
    return threads.reply(threads.link(thread, _link(part, stamp, "claim")), post)


def claim_ahead(thread: Thread, quote: str, stamp: Stamp) -> Thread:
    """Keep a claim for its maker's next revision."""
    claims = (*thread.claims, recast(stamp, PendingClaim, quote=quote))
    if len(claims) > _MOST_PENDING:
        raise Invalid(
            f"a thread takes {_MOST_PENDING} claims ahead of a revision; that is the limit"
        )
    return attrs.evolve(thread, claims=claims)


def confirmed(thread: Thread, change: PassageChange, stamp: Stamp) -> Thread:
    """Turn the claims behind a change into links, since a person has read and accepted it."""
    for each in thread.links if stamp.service is None else ():
        if each.kind == "claim" and each.revision_id == change.revision_id:
            agreed = attrs.evolve(each, **attrs.asdict(stamp), kind="link", shown=change.words)
            thread = threads.link(thread, agreed)
    return thread


def _link(part: Located, stamp: Stamp, kind: str) -> ChangeLink:
    return recast(
        stamp,
        ChangeLink,
        kind=kind,
        revision=part.revision.revision,
        revision_id=part.revision.id,
        regions=part.regions,
        shown=part.shown if kind == "link" else (),
    )
