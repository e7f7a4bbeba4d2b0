"""A plan's text and its revisions."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Revision, RevisionText
from consensus_core.rules.plans.responses import to_threads
from consensus_core.rules.text.edits import Edit
from consensus_core.services.plans import revisions, set_comparison

WholeText: TypeAlias = Annotated[str | None, About("the whole new markdown; Edits cost less")]
Edits: TypeAlias = Annotated[
    Sequence[Edit] | None,
    About("replacements in the markdown, instead of Text; each Old must occur exactly once"),
]
MadeFrom: TypeAlias = Annotated[
    int | None, About("the revision that you read; needed with Text or Edits", lenient=True)
]
Merge: TypeAlias = Annotated[
    bool, About("if Revision is stale, merge with the newer changes unless they overlap")
]


@attrs.frozen(kw_only=True)
class RevisionList:
    """A plan's revisions, oldest first."""

    revisions: tuple[Revision, ...]


@attrs.frozen(kw_only=True)
class RevisionAnswer:
    """One revision, with its text."""

    revision: RevisionText


@attrs.frozen(kw_only=True)
class Diff:
    """What differs between two revisions."""

    from_: int
    to: int
    changes: tuple[Change, ...]


@operation("PUT /api/plans/{Id}/text", who=Right.WRITE, runs="tool")
def write_text(
    call: Call,
    *,
    id: PlanId,
    text: WholeText = None,
    edits: Edits = None,
    revision: MadeFrom = None,
    merge: Merge = False,
) -> PlanAnswer:
    """Change a plan's text, as a new revision. Threads follow their words and keep their status."""
    project, plan = call.plan(id)
    change = revisions.text_or_edits(text, edits)
    if change is None:
        raise Invalid("Text is required, or else Edits")
    new = revisions.prepare(call, plan, change, revision, merge=merge, again="edit")
    owed = revisions.owed(call, project, plan) if new.differs else []
    responses = call.compute(to_threads, new, owed, call.caller.speaker) if owed else []
    plan, _ = revisions.write(call, plan, new, responses, reports=False)
    return PlanAnswer(plan=call.summary(project, plan))


@operation("GET /api/plans/{Id}/revisions", who=Right.READ, runs="tool")
def list_revisions(call: Call, *, id: PlanId) -> RevisionList:
    """List a plan's revisions: who made each, when and why."""
    _, plan = call.plan(id)
    return RevisionList(revisions=tuple(call.db.plans.revisions(plan.id)))


@operation("GET /api/plans/{Id}/revisions/{Revision}", who=Right.READ, runs="tool")
def read_revision(
    call: Call, *, id: PlanId, revision: Annotated[int, About("the revision's number")]
) -> RevisionAnswer:
    """Read a plan's text as it was at one revision."""
    _, plan = call.plan(id)
    found = call.db.plans.revision(plan.id, revision)
    if found is None:
        raise NotFound("no such revision")
    return RevisionAnswer(revision=found)


@operation("GET /api/plans/{Id}/diff", who=Right.READ, runs="tool")
def diff(
    call: Call,
    *,
    id: PlanId,
    from_: Annotated[int | None, About("a revision; by default the one before To")] = None,
    to: Annotated[int | None, About("a revision; by default the current one")] = None,
) -> Diff:
    """Compare two revisions. Each change names the thread that asked for it, or is Unasked."""
    _, plan = call.plan(id)
    end = plan.revision if to is None else to
    numbers = [each.revision for each in call.db.plans.revisions(plan.id)]
    start = max((n for n in numbers if n < end), default=end) if from_ is None else from_
    return Diff(from_=start, to=end, changes=set_comparison.by_block(call, plan, start, end))
