"""From code back to its plan."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from posixpath import normpath
from typing import Annotated, NamedTuple, get_args

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds import discussion, fingerprints, origins
from consensus_core.rules.builds.discussion import ThreadBrief
from consensus_core.rules.builds.origins import CodeOrigin, MatchKind
from consensus_core.rules.builds.results import BuildFlag, CheckedStep
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import REQUEST_BYTES
from consensus_core.rules.errors import Invalid, NotFound, Unavailable
from consensus_core.rules.plans.plans import SignOff
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import PlanRef
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.builds import agreement
from consensus_core.services.builds.agreement import Agreed

_CANDIDATES = 20


@attrs.frozen(kw_only=True)
class CodeReason:
    """A plan whose build wrote some code: its steps for it, their threads, and who approved.

    `match` is "commit" for a commit that was reported, "patch" for a rebased copy of one, and
    "content" for a squash or work that was committed later. `flags` are the build's, on that code.
    If the build was reported on a file of a set, `plan` is the set and `reported_on` is the file.
    """

    plan: PlanRef
    revision: int
    reported_on: str | None = attrs.field(default=None, metadata=SPARSE)
    log: str
    round: int
    match: MatchKind
    by: str
    at: datetime
    accepted: bool
    steps: tuple[CheckedStep, ...]
    threads: tuple[ThreadBrief, ...]
    approvals: tuple[SignOff, ...]
    flags: tuple[BuildFlag, ...]


@attrs.frozen(kw_only=True)
class CodeReasons:
    """Why some code is there. `commit` is the one that wrote it, if it is committed."""

    reasons: tuple[CodeReason, ...]
    commit: str | None


class _Found(NamedTuple):
    plan: str
    built: BuildRound
    match: MatchKind


@operation("POST /api/why", who=Right.READ, only_reads=True, runs="open", body_limit=REQUEST_BYTES)
def why(
    call: Call,
    *,
    target: Annotated[str, About("FILE:LINE, or a commit")],
    project: Annotated[str | None, About("only in this project", usual=False)] = None,
    origin: Annotated[
        CodeOrigin | None,
        About("the target in your worktree, as `Checkout` traces it", offered=False),
    ] = None,
) -> CodeReasons:
    """Find the plan, step, threads and approval behind a line of code or a commit."""
    homes, target = call.projects(project), limits.label(target, "Target")
    ids = [home.id for home in homes]
    origin = origin or _traced(call, homes, target)
    commit = origin.id if origin else None
    if origin:
        found = [*_matching(call, ids, origin, origins.commit_marks(origin))]
        found = [each for each in found if each.match != "content"]
        found = found or [*_matching(call, ids, origin, origins.line_marks(origin))]
    else:
        commit, found = _by_hash(call, ids, target)
    reasons = sorted((_reason(call, each, origin) for each in found), key=lambda each: each.at)
    # The work since an approval may take in another plan's, which then has no step for it.
    return CodeReasons(reasons=tuple([r for r in reasons if r.steps] or reasons), commit=commit)


def _traced(call: Call, homes: Sequence[Project], target: str) -> CodeOrigin | None:
    """Trace a target in the projects' own folders."""
    place, refusal = origins.read_place(target), None
    for scope in filter(None, map(Scope.of, homes)):
        if place and not (
            scope.allows(path := normpath(place[0]))
            and path[:1] != "/"
            and not path.startswith("../")
        ):
            continue
        try:
            with suppress(Unavailable):  # the folder is in no repository
                if origin := call.compute(call.world.git.trace, scope.folder, target):
                    return origin
        except NotFound as missing:
            refusal = missing
    if place:
        advice = "run `consensus why` in a checkout of it"
        raise refusal or NotFound(f"no project's folder has the file {place[0]} in git; {advice}")
    return None


def _matching(
    call: Call, project_ids: Sequence[str], origin: CodeOrigin, marks: Sequence[str]
) -> Iterator[_Found]:
    for plan, log in call.db.builds.having(marks, project_ids, _CANDIDATES):
        found = [
            _Found(plan, built, kind)
            for built in _latest_first(call, plan, log)
            if (kind := origins.match(origin, built.diff, built.since))
        ]
        if found:
            yield min(found, key=lambda each: get_args(MatchKind).index(each.match))


def _by_hash(call: Call, project_ids: Sequence[str], start: str) -> tuple[str | None, list[_Found]]:
    """Find a commit that no repository here has, by its hash alone."""
    if not origins.HASH.fullmatch(start):
        raise Invalid("Target must be FILE:LINE or a commit, such as src/app.py:42 or 1a2b3c4")
    marks = call.db.builds.starting_with(fingerprints.of_commit(start), project_ids)
    commits = sorted(mark.removeprefix(fingerprints.COMMIT) for mark in marks)
    if commits[1:]:
        raise Invalid(
            "several commits start like that; give a longer hash", candidates=commits[:_CANDIDATES]
        )
    found = []
    for plan, log in call.db.builds.having(marks, project_ids, _CANDIDATES):
        having = (x for x in _latest_first(call, plan, log) if commits[0] in x.commit_ids)
        found += [_Found(plan, built, "commit") for built in having][:1]
    return next(iter(commits), None), found


def _latest_first(call: Call, plan_id: str, log_id: str) -> Iterator[BuildRound]:
    log = call.db.threads.get(plan_id, log_id)
    numbers = range(log.build.round if log and log.build else 0, 0, -1)
    return filter(None, (call.db.builds.get(plan_id, log_id, number) for number in numbers))


def _reason(call: Call, found: _Found, origin: CodeOrigin | None) -> CodeReason:
    built, (_, plan) = found.built, call.plan(found.plan)
    agreed = agreement.load(call, plan, built.revision, built.set_revision)
    threads = [each for part in agreed.parts if part.plan == plan.id for each in part.threads]
    code, paths = "", {path for file in built.diff.files for path in file.paths}
    if origin:
        touched = [origin.path] if origin.path else [file.path for file in origin.files]
        code, paths = origin.code, {each.removeprefix(built.diff.prefix) for each in touched}
    every = built.check.steps
    steps = [step for step in every if any(file.path in paths for file in step.files)]
    on_lines = [
        each
        for each in threads
        if (at := each.line_anchor) and at.log == built.log and at.path in paths
        if not code or at.gone or at.code.strip() == code.strip()
    ]
    return CodeReason(
        plan=recast(agreed.plan, PlanRef),
        revision=agreed.revision,
        reported_on=None if agreed.plan.id == plan.id else plan.id,
        log=built.log,
        round=built.number,
        match=found.match,
        by=built.speaker,
        at=built.at,
        accepted=any(each.id == built.log and each.resolved for each in threads),
        steps=tuple(steps),
        threads=(*_shaping(agreed, every, steps, code), *map(ThreadBrief.of, on_lines)),
        approvals=agreed.approvals,
        flags=tuple(flag for flag in built.check.flags if flag.path in paths),
    )


def _shaping(
    agreed: Agreed, every: Sequence[CheckedStep], chosen: Sequence[CheckedStep], code: str
) -> Iterator[ThreadBrief]:
    for part in agreed.parts:
        name = agreed.name_of(part)
        steps, own = ([step for step in some if step.file == name] for some in (every, chosen))
        for thread in discussion.shaping(part.threads, part.revision, part.text, steps, own, code):
            yield ThreadBrief.of(thread, name)
