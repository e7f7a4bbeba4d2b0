"""Checking a diff against its plan, and keeping it as a build's next round."""

from collections.abc import Sequence
from urllib.parse import unquote

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.builds import fingerprints, line_anchors, rounds
from consensus_core.rules.builds.results import BuildCheck
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.plans.builds import Build, Step
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import TICK, Thread
from consensus_core.rules.runs import commits
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.values import recast
from consensus_core.services.builds import agreement, evidence, logs
from consensus_core.services.builds.agreement import Agreed
from consensus_core.services.builds.evidence import Taken

_MOST_SHARING = 10


def checked(call: Call, agreed: Agreed, diff: Snapshot, claims: Sequence[Step] = ()) -> BuildCheck:
    """Check a diff against a plan or a set, and what its threads agreed."""
    return call.compute(_check, agreed.texts, agreed.paths, diff, tuple(claims), agreed.wordings)


def record(
    call: Call, project: Project, plan: Plan, log: Thread, build: Build, taken: Taken, by: Stamp
) -> tuple[Thread, BuildRound]:
    """Save a log with the agent's account `build`, and the round of that account's number."""
    last = call.db.builds.get(plan.id, log.id, build.round - 1)
    log, stored = attrs.evolve(log, build=build), call.db.runs.footprints(plan.id)
    pending = {each.started for each in stored}
    left = (f for f in taken.footprints if f.leftover and f.started in pending)
    paths = {taken.diff.prefix + path: path for f in taken.diff.files for path in f.paths}
    leftovers = {unquote(change.path) for each in left for change in each.changes} & paths.keys()
    agreed = agreement.load(call, plan, build.revision)
    new = recast(
        by,
        BuildRound,
        at=max(by.at, last.at + TICK) if last else by.at,
        log=log.id,
        number=build.round,
        revision=build.revision,
        set_revision=None if agreed.plan.id == plan.id else agreed.revision,
        since=agreement.began(call, plan, build.revision, last),
        source=taken.source,
        check=checked(call, agreed, taken.diff, build.steps),
        diff=evidence.masked(call, project, taken.diff),
        warnings=(
            *rounds.of_approval(agreed.approvals, agreed.revision),
            *rounds.of_diff(taken.diff),
            *rounds.of_shared_commits(
                () if build.commits else _sharing(call, project, agreed, taken)
            ),
            *rounds.of_leftovers(sorted(paths[each] for each in leftovers)),
        ),
        run=build.run if taken.source == "run" else None,
        footprints=taken.footprints,
    )
    is_due = taken.diff.uncommitted and bool(commits.covered(log, stored, project.path or ""))
    log = rounds.summed_up(attrs.evolve(log, build=attrs.evolve(build, commit_due=is_due)), new)
    call.db.threads.save(plan.id, [log])
    call.db.builds.save(plan.id, [new])
    _carry_line_threads(call, plan, log, new)
    return log, new


def _sharing(call: Call, project: Project, agreed: Agreed, taken: Taken) -> list[str]:
    """Find the other plans for which some of a diff's commits were reported."""
    marks = [fingerprints.of_authored(each) for each in taken.diff.commits]
    having = call.db.builds.having(marks, [project.id], _MOST_SHARING) if marks else []
    return sorted({other for other, _ in having} - {part.plan for part in agreed.parts})


def _check(
    texts: Sequence[tuple[str | None, str]],
    paths: Sequence[str],
    diff: Snapshot,
    claims: Sequence[Step],
    wordings: Sequence[tuple[str, Edit]],
) -> BuildCheck:
    # The rule takes long to load, and most commands never check a build.
    from consensus_core.rules.builds.agreements import Agreement  # noqa: PLC0415
    from consensus_core.rules.builds.checking import check  # noqa: PLC0415

    agreed = [Agreement(thread, edit.old, edit.new) for thread, edit in wordings]
    # An agent often commits the plan beside the code, which is no evidence of anything.
    written = [words for _, text in texts if (words := text.split())]
    copies = [
        file.path
        for file in diff.files
        if file.path.endswith(".md")
        if " ".join(line for _, line in file.added_lines()).split() in written
    ]
    own = [path.removeprefix(diff.prefix) for path in paths if path.startswith(diff.prefix)]
    plan = {name: text for name, text in texts if name} or texts[0][1]
    found = check(
        plan, diff.files, known=diff.known, claims=claims, agreed=agreed, plan_paths=[*own, *copies]
    )
    return rounds.without_evidence(found) if diff.trouble else found


def _carry_line_threads(call: Call, plan: Plan, log: Thread, new: BuildRound) -> None:
    found = [(each, a) for each in logs.line_threads(call, plan, log) if (a := each.line_anchor)]
    earlier = {n: call.db.builds.get(plan.id, log.id, n) for n in {a.round for _, a in found}}
    moved = [
        attrs.evolve(thread, line_anchor=line_anchors.carry(anchor, old, new))
        for thread, anchor in found
        if (old := earlier[anchor.round])
    ]
    call.db.threads.save_places(plan.id, moved)
