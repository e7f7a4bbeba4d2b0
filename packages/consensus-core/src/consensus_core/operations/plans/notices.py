"""Being told when something starts to wait, and clearing a mention."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import OnlyProject, PlanId, ThreadAnswer, ThreadId
from consensus_core.operations.plans.inbox import waiting
from consensus_core.rules import events, wording
from consensus_core.rules.access.roles import Right
from consensus_core.rules.events import Event
from consensus_core.rules.governance.wording import held_title
from consensus_core.rules.notices.notices import (
    Entry,
    NoticeKind,
    Notices,
    Subject,
    since,
    turn_key,
)
from consensus_core.rules.plans import threads
from consensus_core.rules.plans.inbox import Inbox, SentBack, WaitingReview, WaitingThread


@operation("POST /api/notices", who=Right.READ, for_people=True, only_reads=True)
def notices(
    call: Call,
    *,
    after: Annotated[
        str | None, About("the last Cursor you got; without it, nothing is new")
    ] = None,
    known: Annotated[Sequence[str], About("the Known that came with that Cursor")] = (),
    project: OnlyProject = None,
) -> Notices:
    """List what is new in your inbox since your last call, apart from your own actions."""
    return look(call, project, () if after is None else events_after(call, after), set(known))


@operation("DELETE /api/plans/{Id}/threads/{Thread}/mention", who=Right.READ, for_people=True)
def clear_mention(call: Call, *, id: PlanId, thread: ThreadId) -> ThreadAnswer:
    """Take a thread that mentions you out of your inbox without replying. Safe to repeat."""
    project, plan = call.plan(id)
    found, me = call.thread(plan, thread), call.caller.account.id
    if (cleared := threads.without_mention(found, me)) != found:
        call.db.threads.save_places(plan.id, [cleared])
        call.db.events.append(Event(kind="mention-cleared", plan=id, thread=thread, audience=me))
    return ThreadAnswer(thread=call.viewpoint(project, plan).thread(cleared))


def look(
    call: Call, project: str | None, recent: Sequence[Event], known: Collection[str]
) -> Notices:
    """Compare the caller's inbox with their last look at it."""
    inbox = waiting(call, project=project)
    return since(known, recent, _entries(call, inbox), call.caller.speaker, inbox.cursor)


def events_after(call: Call, cursor: str) -> list[Event]:
    """List the events after a cursor, apart from those that only report progress."""
    return [each for each in call.events_after(events.position(cursor)) if not each.progress]


def _entries(call: Call, inbox: Inbox) -> Iterator[Entry]:
    for held in inbox.approvals:
        yield Entry(
            kind="approval",
            key=held.approval.id,
            subject=Subject(held.approval.board_id),
            by=held.approval.asked_by,
            title=held_title(held.approval),
            why=wording.reworded(held.why, call.names),
            path=f"/#{held.approval.id}",
            project=held.project,
        )
    for asked in inbox.reviews:
        yield _round(call, "review", asked, asked.review.speaker)
    for returned in inbox.sent_back:
        yield _round(call, "sent_back", returned, returned.sign_off.speaker)
    for entry in inbox.waiting:
        thread = entry.thread
        yield Entry(
            kind="mention" if entry.mentioned else "thread",
            key=f"{entry.plan.id} {turn_key(thread, inbox.me.speaker)}{' @' * entry.mentioned}",
            subject=Subject(entry.plan.id, thread.id),
            by=thread.replies[-1].speaker,
            title=entry.plan.title,
            why=_why(call, entry),
            path=f"/plans/{entry.plan.id}#{thread.id}",
            project=entry.project,
        )


def _round(call: Call, kind: NoticeKind, entry: WaitingReview | SentBack, by: str) -> Entry:
    # Only a verdict ends a round, so a new revision of a plan that still waits is nothing new.
    plan = call.db.plans.get(entry.plan.id)
    verdicts = sum(not each.partial for each in plan.sign_offs) if plan else 0
    return Entry(
        kind=kind,
        key=f"{entry.plan.id} {kind} {verdicts}",
        subject=Subject(entry.plan.id),
        by=by,
        title=entry.plan.title,
        why=_why(call, entry),
        path=f"/plans/{entry.plan.id}",
        project=entry.project,
    )


def _why(call: Call, entry: WaitingReview | SentBack | WaitingThread) -> str:
    """Add the working copy, so that two agents' notices differ."""
    why = wording.reworded(entry.why, call.names)
    return f"{why} ({entry.working_copy.label})" if entry.working_copy else why
