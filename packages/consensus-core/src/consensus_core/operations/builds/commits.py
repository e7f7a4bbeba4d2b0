"""A build's changes, and their commit."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanId, ThreadAnswer, ThreadId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds.patches import as_patch
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.errors import Conflict, Unavailable
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import Patch
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.builds import evidence, logs
from consensus_core.services.builds.committing import mark_for_commit


@attrs.frozen(kw_only=True)
class BuildDiff(Patch):
    """A build's git diff. `commits` is null while some of it is not committed.

    `note` says why a build has no diff.
    """

    commits: str | None
    note: str | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/plans/{Id}/threads/{Thread}/changes", who=Right.READ)
def build_diff(call: Call, *, id: PlanId, thread: ThreadId) -> BuildDiff:
    """Show the diff of a build log's latest round, as a git patch."""
    project, plan = call.plan(id)
    log, scope, git = call.thread(plan, thread), Scope.of(project), call.world.git
    if log.build and (last := logs.last_round(call, plan, log)):
        return _stored(log, log.build, evidence.in_view(project, last.diff))
    # A log from 0.1.0 has no rounds, and its diff is read from the folder.
    if log.build is None or scope is None:
        raise Conflict("that thread is not a build log" if scope else "the project has no folder")
    changes = commits.changes(commits.covered(log, call.db.runs.footprints(plan.id), scope.folder))
    made = (log.git.commit if log.git else None) or log.build.commits
    try:
        pending = call.compute(git.preview, scope, changes) if changes else Patch(text="")
        made = None if pending.text or pending.left_out else made
        patch = call.compute(git.diff, scope, made) if made else pending
    except Unavailable as failure:
        raise Conflict(f"the changes cannot be shown: {failure.message}") from None
    text = scrubbed(patch.text, call.world.models.secrets(call.connections).values())
    return recast(patch, BuildDiff, text=text, commits=made)


@operation("POST /api/plans/{Id}/threads/{Thread}/commit", who=Right.MANAGE)
def commit_build(call: Call, *, id: PlanId, thread: ThreadId) -> ThreadAnswer:
    """Commit the changes of a resolved build's runs. Use it if AutoCommit is off or git failed."""
    project, plan = call.plan(id)
    log = call.thread(plan, thread)
    if not (log.build and log.build.worked):
        raise Conflict("only the build log of a run can be committed")
    if not log.resolved:
        raise Conflict("resolve the build log before you commit it")
    log = mark_for_commit(call, plan, log)
    call.db.threads.save_places(plan.id, [log])
    return ThreadAnswer(thread=call.viewpoint(project, plan).thread(log))


def _stored(log: Thread, build: Build, diff: Snapshot) -> BuildDiff:
    if diff.trouble and build.commits:
        raise Conflict(f"the changes cannot be shown: {diff.trouble}")
    made = (log.git.commit if log.git else None) or build.commits
    return BuildDiff(
        text=as_patch(file for file in diff.files if file.path not in diff.left_out),
        left_out=diff.left_out,
        cut_short=diff.cut_short,
        commits=None if build.commit_due else made,
        note=diff.trouble,
    )
