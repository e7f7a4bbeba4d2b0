"""Two histories of one plan, made one. Nothing is removed."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from heapq import merge
from typing import Any

import attrs

from consensus_core.rules.builds import rounds
from consensus_core.rules.exchange import contents, fields
from consensus_core.rules.exchange.fields import Clash, Side
from consensus_core.rules.exchange.history import History
from consensus_core.rules.ids import derived_id
from consensus_core.rules.plans import plans, revising
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Plan, RevisionText, SetFile, SignOff
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.stamps import SYSTEM
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.merge import MergeConflict
from consensus_core.rules.text.visible import Visible, visible


@attrs.frozen(kw_only=True)
class Diverged:
    """A plan changed on both sides since revision `at`. At a conflict the later words stay."""

    id: str
    title: str
    at: int | None
    conflicts: tuple[MergeConflict, ...]


@attrs.frozen
class Union:
    """A plan as it was here, and with the file's history merged in."""

    before: History
    after: History
    diverged: Diverged | None
    clashes: tuple[Clash, ...] = ()


def unite_all(ours: Sequence[History], theirs: Sequence[History], now: datetime) -> list[Union]:
    """Merge many plans. A set's files go first, because merging may renumber their revisions."""
    here = {history.plan.id: history for history in ours}
    unions = {h.plan.id: unite(here[h.plan.id], h, now) for h in theirs if not h.plan.files}
    ids = {(h.plan.id, r.revision): r.id for h in theirs for r in h.revisions}
    numbers = {(plan, r.id): r.revision for plan, u in unions.items() for r in u.after.revisions}

    def renumbered(pin: SetFile) -> SetFile:
        number = numbers.get((pin.id, ids.get((pin.id, pin.revision), "")), pin.revision)
        return attrs.evolve(pin, revision=number)

    return [
        unions.get(h.plan.id) or unite(here[h.plan.id], h.repinned(renumbered), now) for h in theirs
    ]


def unite(ours: History, theirs: History, now: datetime) -> Union:
    """Merge `theirs` into `ours`."""
    revisions = {revision.id: revision for revision in ours.revisions}
    number = ours.plan.revision
    for revision in theirs.revisions:
        if revision.id not in revisions:
            number += 1
            revisions[revision.id] = attrs.evolve(revision, revision=number)
    here, there = revisions[ours.plan.head], revisions[theirs.plan.head]
    both, diverged = None, None
    if there.id in contents.ancestry(here, revisions):
        leader, content = ours, here
    elif here.id in contents.ancestry(there, revisions):
        leader, content = theirs, there
    else:
        leader, later, other = (theirs, there, here) if there.at > here.at else (ours, here, there)
        base = contents.base_of(here, there, revisions)
        both = contents.merged(base, later, other)
        content = both.revision
    head = [*revisions.values()][-1]
    if both or head.id != content.id:
        head = RevisionText(
            id=derived_id("rev", here.id, there.id, head.id),
            parent=here.id,
            merged=there.id,
            revision=number + 1,
            by=SYSTEM,
            at=now,
            reason="merge",
            text=content.text,
            origin=content.origin,
            pictures=content.pictures,
            files=content.files,
        )
        revisions[head.id] = head
    numbers = {revision.revision: revisions[revision.id].revision for revision in theirs.revisions}
    theirs_lead = leader is theirs
    theirs = _renumbered(theirs, lambda old: numbers.get(old, old))
    document = leader.document if head.text == leader.text else visible(head.text)
    plan, clashes = _with_fields(_plan(ours, theirs, head), ours.plan, theirs.plan)
    # A set's file may be renamed with no revision, so the plan's own origin comes first.
    origin = leader.plan.origin if head.origin == leader.revisions[-1].origin else head.origin
    plan = plans.at_head(attrs.evolve(plan, origin=origin), head, document)
    if both:
        at = base.revision if base else None
        diverged = Diverged(id=plan.id, title=plan.title, at=at, conflicts=both.conflicts)
        clashes += both.clashes
    threads = _threads(ours, theirs, document, theirs_lead=theirs_lead)
    builds = rounds.united(ours.builds, theirs.builds)
    last = {each.log: each for each in builds}
    threads = tuple(rounds.summed_up(t, last[t.id]) if t.id in last else t for t in threads)
    pictures = {**theirs.pictures, **ours.pictures}
    after = History(plan, tuple(revisions.values()), threads, document, pictures, builds)
    return Union(ours, after, diverged, clashes)


def _with_fields(plan: Plan, ours: Plan, theirs: Plan) -> tuple[Plan, tuple[Clash, ...]]:
    """Merge the title and the state, each on its own."""
    sides = (ours, theirs)
    title = fields.merged("title", *(Side(p.title, p.title_changes, p.updated) for p in sides))
    plan = attrs.evolve(plan, title=title.value, title_changes=title.changes)
    if not (ours.state and theirs.state):
        return plan, title.clashes
    state = fields.merged(
        "state", *(Side(p.state or "", p.state_changes, p.updated) for p in sides)
    )
    plan = attrs.evolve(plan, state=state.value, state_changes=state.changes)
    return plan, title.clashes + state.clashes


def _renumbered(history: History, number: Callable[[int], int]) -> History:
    """Make all that names a revision by its number use ours."""

    def renumber(value: Any) -> Any:
        return value and attrs.evolve(value, revision=value.revision and number(value.revision))

    threads = (
        attrs.evolve(
            thread,
            quoted=renumber(thread.quoted),
            build=renumber(thread.build),
            untouched=thread.untouched and number(thread.untouched),
            applies=tuple(map(renumber, thread.applies)),
            links=tuple(map(renumber, thread.links)),
            replies=tuple(
                attrs.evolve(
                    r, change=renumber(r.change), made_from=r.made_from and number(r.made_from)
                )
                for r in thread.replies
            ),
        )
        for thread in history.threads
    )
    plan = history.plan.with_sign_offs(*map(renumber, history.plan.sign_offs))
    plan = attrs.evolve(plan, review=renumber(plan.review), went_ahead=renumber(plan.went_ahead))
    builds = tuple(map(renumber, history.builds))
    return attrs.evolve(history, plan=plan, threads=tuple(threads), builds=builds)


def _verdicts(ours: History, theirs: History, head: RevisionText) -> list[SignOff]:
    """Unite the verdicts. One still holds if the sides that match the merged plan all say so."""
    verdicts: dict[tuple[datetime, str], SignOff] = {}
    standing: dict[tuple[datetime, str], bool] = {}
    for side in (theirs, ours):
        content = (side.text, side.plan.pictures, side.plan.files)
        for verdict in side.plan.sign_offs:
            key = verdict.at, verdict.verdict
            verdicts[key] = verdict
            if content == (head.text, head.pictures, head.files):
                standing[key] = verdict.current and standing.get(key, True)
    return [attrs.evolve(verdicts[k], current=standing.get(k, False)) for k in sorted(verdicts)]


def _plan(ours: History, theirs: History, head: RevisionText) -> Plan:
    plan = ours.plan.with_sign_offs(*_verdicts(ours, theirs, head))
    builds = filter(None, (ours.plan.went_ahead, theirs.plan.went_ahead))
    # Of two copies of one record, the one that is no longer current is the later.
    went_ahead = max(builds, key=lambda each: (each.at, not each.current), default=None)
    reviews = [
        review
        for review in (ours.plan.review, theirs.plan.review)
        if review and not (plan.sign_off and plan.sign_off.at > review.at)
        if not (went_ahead and went_ahead.at > review.at)
    ]
    if went_ahead and (reviews or (plan.sign_off and plan.sign_off.at > went_ahead.at)):
        went_ahead = attrs.evolve(went_ahead, current=False)
    return attrs.evolve(
        plan,
        revision=head.revision,
        head=head.id,
        updated=max(plan.updated, theirs.plan.updated, head.at),
        review=max(reviews, key=lambda review: review.at, default=None),
        went_ahead=went_ahead,
    )


def _threads(
    ours: History, theirs: History, document: Visible, *, theirs_lead: bool
) -> tuple[Thread, ...]:
    def carried(side: History) -> dict[str, Thread]:
        threads: Iterable[Thread] = side.threads
        if side.document != document:
            threads = revising.carried(side.threads, align(side.document, document))
        return {thread.id: thread for thread in threads}

    threads = carried(ours)
    for thread in carried(theirs).values():
        mine = threads.get(thread.id)
        threads[thread.id] = _thread(mine, thread, theirs_lead=theirs_lead) if mine else thread
    return tuple(threads.values())


def _thread(ours: Thread, theirs: Thread, *, theirs_lead: bool) -> Thread:
    posts = {reply.id: reply for reply in ours.replies}
    arrived = [reply for reply in theirs.replies if reply.id not in posts]
    replies = [*merge(ours.replies, arrived, key=lambda reply: (reply.at, reply.id))]
    # A resolve accepted the last reply that its side had seen. If another came later, it is void.
    resolves = [t.resolved for t in (ours, theirs) if t.replies[-1].id == replies[-1].id]
    resolved = min(filter(None, resolves), key=lambda stamp: stamp.at, default=None)
    applies = {applied.at: applied for applied in (*theirs.applies, *ours.applies)}
    links = {link.at: link for link in (*theirs.links, *ours.links)}
    spoke_last = ours if ours.replies[-1].id == replies[-1].id else theirs
    placed = theirs if theirs.found and (theirs_lead or ours.detached) else ours
    return attrs.evolve(
        ours,
        anchor=placed.anchor,
        found=placed.found,
        moved=placed.moved,
        replies=tuple(replies),
        resolved=resolved,
        reopened=not resolved and any(t.reopened or t.resolved for t in (ours, theirs)),
        applies=tuple(applies[at] for at in sorted(applies)),
        links=tuple(links[at] for at in sorted(links)),
        undone=spoke_last.undone,
        untouched=spoke_last.untouched,
        git=ours.git or theirs.git,
        build=_build(ours.build, theirs.build) if ours.build and theirs.build else ours.build,
        line_anchor=max(
            filter(None, (ours.line_anchor, theirs.line_anchor)),
            key=lambda anchor: (anchor.round, anchor.gone),
            default=None,
        ),
    )


def _build(ours: Build, theirs: Build) -> Build:
    """Take the account of the later round, and the dismissals of both."""
    dismissed = {each.key: each for each in ours.dismissed}
    dismissed |= {each.key: each for each in theirs.dismissed if each.key not in dismissed}
    later = theirs if theirs.round > ours.round else ours
    return attrs.evolve(
        later, dismissed=tuple(dismissed.values()), worked=ours.worked, reviewed=ours.reviewed
    )
