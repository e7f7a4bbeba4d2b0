"""Review rounds: submissions and verdicts."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, PlanId, ProjectName
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans import addresses, listening, plans, rounds, sets
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.pictures import PictureFile, check_total, upload
from consensus_core.rules.plans.plans import BuildMode, SignOff, Verdict
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.sets import FileRevisionSeen
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import (
    listeners,
    set_comparison,
    set_files,
    submissions,
)

Key: TypeAlias = Annotated[str, About("your own name for this plan, the same in every round")]
Reviewers: TypeAlias = Annotated[Sequence[str], About("the logins of people who must approve")]
Continues: TypeAlias = Annotated[
    str | None, About("the plan to continue; by default the last one sent with this Key")
]
AsDraft: TypeAlias = Annotated[bool, About("save a later round without asking for a review")]
SentFrom: TypeAlias = Annotated[
    WorkingCopy | None, About("the repository, branch and worktree that you work in")
]


@attrs.frozen(kw_only=True)
class Submitted(PlanAnswer):
    """A plan after a submission.

    `text` is the plan's text, and `merged` says that it is not just what was sent. `changed`,
    `untouched` and `conflicts` are thread ids. Give `cursor` to `wait`, to hear the verdict.
    """

    created: bool
    text: str
    merged: bool
    changed: tuple[str, ...]
    untouched: tuple[str, ...]
    conflicts: tuple[str, ...]
    cursor: str


@attrs.frozen(kw_only=True)
class SignedOff(PlanAnswer):
    """A plan after a verdict.

    `unasked` lists the changes that nobody asked for, or that are only claimed, since the caller's
    baseline before this verdict. `awaited` has the logins of those whose verdicts are still needed.
    `heard` says whether an agent was listening. If one should have been, `hand_over` says so and
    tells the reviewer what to do.
    """

    unasked: tuple[Change, ...]
    awaited: tuple[str, ...]
    heard: bool = False
    hand_over: str | None = attrs.field(default=None, metadata=SPARSE)


@operation(
    "POST /api/submissions",
    who=Right.WRITE,
    creates=lambda answer: answer.created,
    body_limit=limits.SUBMISSION_BYTES,
)
def submit(
    call: Call,
    *,
    project: ProjectName,
    key: Key,
    text: Annotated[str, About("the whole markdown; its top-level heading is the title")],
    revision: Annotated[
        int | None, About("the revision that Text was made from, if not your last submission")
    ] = None,
    seen: Annotated[
        int | None, About("a later revision that you saw but did not start from")
    ] = None,
    reviewers: Reviewers = (),
    origin: Annotated[Origin | None, About("where the plan's file is in its repository")] = None,
    pictures: Annotated[
        Sequence[PictureFile] | None, About("all of its pictures; by default they stay as they are")
    ] = None,
    plan: Continues = None,
    draft: AsDraft = False,
    modes: Annotated[
        Sequence[BuildMode], About("the ways to run the build that an approval may choose from")
    ] = (),
    working_copy: SentFrom = None,
) -> Submitted:
    """Send a whole plan for review, or its next round. The reviewer's edits are kept."""
    home, key = call.project(project), submissions.own_key(call, key)
    limits.plan_text(limits.required(text, "Text"))
    files = None if pictures is None else call.compute(upload, pictures)
    check_total([files])
    last = call.db.plans.submission(home.id, key)
    earlier = submissions.continued(call, last, plan, text, as_set=False)
    origin = addresses.checked(origin) if origin else earlier.origin if earlier else None
    path = origin.path if origin else None
    if earlier:
        last = last if last and last.plan == earlier.id else None
        base = last.text if last and revision is None else call.text(earlier, revision)
        loaded = submissions.load(call, earlier, text, base=base, path=path, seen=seen)
        prepared = call.compute(submissions.prepare, loaded)
        title = prepared.title
        earlier = submissions.retitled(call, attrs.evolve(earlier, origin=origin), last, title)
        result = submissions.save(call, earlier, prepared, draft=draft, upload=files)
    else:
        reading = call.compute(submissions.first_reading, text, path)
        title, home = reading[1], call.reshape(home)
        result = submissions.start(call, home, text, reading, origin=origin, upload=files)
    saved = submissions.finish(call, result, reviewers, working_copy, draft=draft, modes=modes)
    sent = Submission(project=home.id, key=key, plan=saved.id, title=title, text=text)
    call.db.plans.save_submission(sent)
    return recast(
        result,
        Submitted,
        plan=call.summary(call.project(saved.project), saved),
        merged=result.text != text,
        cursor=str(call.db.events.end()),
    )


@operation("POST /api/plans/{Id}/review", who=Right.WRITE)
def request_review(
    call: Call,
    *,
    id: PlanId,
    reviewers: Annotated[
        Sequence[str] | None,
        About("the logins of all who must approve; only an Owner can remove one"),
    ] = None,
) -> PlanAnswer:
    """Ask for a review of a plan as it stands: by the Owners, or by the people that you name."""
    project, plan = call.plan(id)
    plans.check_is_plan(plan, "review")
    set_files.check_not_file(call, plan, "ask for a review of")
    return PlanAnswer(plan=call.summary(project, submissions.ask(call, plan, reviewers)))


@operation("POST /api/plans/{Id}/sign-off", who=Right.REVIEW, for_people=True)
def sign_off(
    call: Call,
    *,
    id: PlanId,
    verdict: Annotated[Verdict, About("approve it, or send it back")],
    revision: Annotated[int, About("the revision that you reviewed")],
    note: Annotated[str, About("a note for the agent, in markdown")] = "",
    anyway: Annotated[bool, About("approve although some threads are not applied")] = False,
    files: Annotated[
        Sequence[FileRevisionSeen] | None,
        About("for a set, the revision of each file that you saw"),
    ] = None,
    mode: Annotated[
        BuildMode | None, About("how the build runs; one of the Modes that the agent offered")
    ] = None,
) -> SignedOff:
    """Give a verdict on a plan's current revision. It stops being current if the text changes."""
    project, plan = call.plan(id)
    team, note = call.team(project), limits.remark(note, "Note")
    set_files.check_not_file(call, plan, "give your verdict on")
    team.check_reviewer(plan, call.caller)
    if files is not None:
        sets.check_seen(plan, files)
    given = recast(call.stamp, SignOff, verdict=verdict, revision=revision, note=note, mode=mode)
    judged = rounds.sign_off(plan, given, set_files.threads(call, plan), team, anyway=anyway)
    _, changes = set_comparison.since_baseline(call, plan, plan.revision)
    call.db.plans.save(judged)
    set_files.mark_files_reviewed(call, plan, plan.revision)
    call.announce("reviewed" if judged.sign_offs[-1].partial else "signed-off", judged)
    if judged.review and not plan.review:
        call.announce("submitted", judged)
    heard = bool((found := listeners.status(call, plan)) and found.active)
    absent = None if heard or judged.sign_offs[-1].partial else listeners.agent_of(call, plan)
    awaited = team.awaited_after(judged, call.caller.account.id) if verdict == "approve" else ()
    return SignedOff(
        heard=heard,
        hand_over=listening.hand_over(plan, absent, call.command_options) if absent else None,
        plan=call.summary(project, judged),
        unasked=tuple(change for change in changes if change.unasked),
        awaited=tuple(each.login for each in call.accounts if each.id in awaited),
    )
