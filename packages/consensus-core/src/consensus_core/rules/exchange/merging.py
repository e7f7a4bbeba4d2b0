"""Two histories of one plan, made one. Nothing is removed."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from heapq import merge

import attrs

from consensus_core.rules.builds import rounds
from consensus_core.rules.exchange import build_logs, contents, fields, renumbering, verdicts
from consensus_core.rules.exchange.fields import Clash, Side
from consensus_core.rules.exchange.history import History
from consensus_core.rules.ids import derived_id
from consensus_core.rules.plans import plans, revising
from consensus_core.rules.plans.plans import Plan, RevisionText
from consensus_core.rules.plans.sets import FindRevision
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
    """Merge many plans. A set's files go first, because its verdict depends on their texts."""
    here = {history.plan.id: history for history in ours}
    theirs = renumbering.across(ours, theirs)
    unions = {h.plan.id: unite(here[h.plan.id], h, now) for h in theirs if not h.plan.files}
    texts = {(plan, r.revision): r for plan, u in unions.items() for r in u.after.revisions}
    return [
        unions.get(h.plan.id) or unite(here[h.plan.id], h, now, lambda *pin: texts.get(pin))
        for h in theirs
    ]


def unite(
    ours: History, theirs: History, now: datetime, find: FindRevision = lambda *_: None
) -> Union:
    """Merge `theirs` into `ours`. For a set, `find` gives the revisions of its merged files."""
    numbers = renumbering.numbers(ours, theirs)
    revisions = {revision.id: revision for revision in ours.revisions}
    for revision in theirs.revisions:
        if revision.id not in revisions:
            revisions[revision.id] = attrs.evolve(revision, revision=numbers[revision.revision])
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
            revision=head.revision + 1,
            by=SYSTEM,
            at=now,
            reason="merge",
            text=content.text,
            origin=content.origin,
            pictures=content.pictures,
            files=content.files,
            may_tick=there.may_tick,
        )
        revisions[head.id] = head
    theirs_lead = leader is theirs
    theirs = renumbering.within(theirs, numbers)
    document = leader.document if head.text == leader.text else visible(head.text)
    plan = attrs.evolve(
        verdicts.merged(ours, theirs, head, find),
        revision=head.revision,
        head=head.id,
        updated=max(ours.plan.updated, theirs.plan.updated, head.at),
    )
    plan, clashes = _with_fields(plan, ours.plan, theirs.plan)
    # A set's file may be renamed with no revision, so the plan's own origin comes first.
    origin = leader.plan.origin if head.origin == leader.revisions[-1].origin else head.origin
    plan = plans.at_head(attrs.evolve(plan, origin=origin), head, document)
    if both:
        at = base.revision if base else None
        diverged = Diverged(id=plan.id, title=plan.title, at=at, conflicts=both.conflicts)
        clashes += both.clashes
    builds = rounds.united(ours.builds, theirs.builds)
    sides = build_logs.caught_up(ours, theirs, builds), build_logs.caught_up(theirs, ours, builds)
    threads = _threads(*sides, document, theirs_lead=theirs_lead)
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
        build=ours.build and build_logs.merged(ours.build, theirs.build or ours.build),
        line_anchor=max(
            filter(None, (ours.line_anchor, theirs.line_anchor)),
            key=lambda anchor: (anchor.round, anchor.gone),
            default=None,
        ),
    )
