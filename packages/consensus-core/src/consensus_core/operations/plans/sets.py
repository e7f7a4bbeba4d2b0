"""Sets: several files with one review and one verdict."""

from collections.abc import Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, ProjectName
from consensus_core.operations.plans.rounds import AsDraft, Continues, Key, Reviewers, SentFrom
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import addresses, rounds, sets
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.sets import SubmittedFile
from consensus_core.rules.plans.views import Summary
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import (
    comparison,
    set_comparison,
    set_files,
    set_submissions,
    submissions,
)
from consensus_core.services.plans.set_submissions import SetSubmission


@attrs.frozen(kw_only=True)
class FileSubmitted:
    """One file after a submission. It has a `text` only if that is not just what was sent."""

    id: str
    path: str
    revision: int
    created: bool
    text: str | None = attrs.field(default=None, metadata=SPARSE)
    changed: tuple[str, ...]
    untouched: tuple[str, ...]
    conflicts: tuple[str, ...]


@attrs.frozen(kw_only=True)
class SetSubmitted(PlanAnswer):
    """A set after a submission. Give `cursor` to `wait`, to hear the verdict."""

    created: bool
    files: tuple[FileSubmitted, ...]
    cursor: str


@attrs.frozen(kw_only=True)
class ListedFile:
    """A file of a set, and what the caller has not reviewed in it.

    `changes` run from the file's revision `from_`. Without one, the whole file is new.
    """

    plan: Summary
    path: str
    removed: bool
    from_: int | None
    changes: tuple[Change, ...]


@attrs.frozen(kw_only=True)
class WholeSet(PlanAnswer):
    """A set and its files.

    `changes` are those to the list of files since the set's revision `from_`. `unapplied` has the
    ids of the threads, in any file, that an approval would need Anyway to pass over.
    """

    from_: int
    changes: tuple[Change, ...]
    files: tuple[ListedFile, ...]
    unapplied: tuple[str, ...]


@operation(
    "POST /api/sets",
    who=Right.WRITE,
    creates=lambda answer: answer.created,
    body_limit=limits.SUBMISSION_BYTES,
)
def submit_set(
    call: Call,
    *,
    project: ProjectName,
    key: Key,
    files: Annotated[
        Sequence[SubmittedFile], About("every file; each Path is relative to their folder")
    ],
    title: Annotated[str | None, About("by default the folder's name")] = None,
    origin: Annotated[Origin | None, About("where the folder is in its repository")] = None,
    reviewers: Reviewers = (),
    plan: Continues = None,
    draft: AsDraft = False,
    working_copy: SentFrom = None,
) -> SetSubmitted:
    """Send several files for one review, or their next round. A file left out is removed."""
    home, key, files = call.project(project), submissions.own_key(call, key), sets.checked(files)
    last, whole = call.db.plans.submission(home.id, key), sets.together(f.text for f in files)
    lead = submissions.continued(call, last, plan, whole, as_set=True)
    origin = addresses.checked(origin) if origin else lead.origin if lead else None
    sent = SetSubmission(call.project(lead.project) if lead else home, key, files, origin, draft)
    if title is None:
        name = call.compute(set_submissions.title, files[0], origin)
    else:
        name = limits.label(title, "Title")
    if lead:
        lead = submissions.retitled(call, lead, last, name)
        result, each_file = set_submissions.next_round(call, sent, lead)
    else:
        result, each_file = set_submissions.start(call, sent, name)
    lead = submissions.finish(call, result, reviewers, working_copy, draft=draft)
    call.db.plans.save_submission(
        Submission(project=home.id, key=key, plan=lead.id, title=name, text=result.text)
    )
    return SetSubmitted(
        plan=call.summary(sent.home, lead),
        created=result.created,
        files=tuple(
            recast(
                after,
                FileSubmitted,
                id=after.plan.id,
                path=before.path,
                revision=after.plan.revision,
                text=None if after.text == before.text else after.text,
            )
            for before, after in zip(files, each_file, strict=True)
        ),
        cursor=str(call.db.events.end()),
    )


@operation("GET /api/plans/{Id}/files", who=Right.READ, runs="tool")
def read_set(
    call: Call, *, id: Annotated[str, About("the id of the set, or of one of its files")]
) -> WholeSet:
    """List a set's files, with their paths, thread counts and your unreviewed changes."""
    project, plan = call.plan(id)
    lead = set_files.lead_of(call, plan) or plan
    if not lead.files:
        raise Conflict("this plan is not a set; read it with read_plan")
    # Taken first, with the lead, because comparing texts ends the transaction.
    summary = call.summary(project, lead)
    start, changes = comparison.since_baseline(call, lead, lead.revision)
    files = [
        ListedFile(
            plan=attrs.evolve(call.summary(project, each.file), revision=each.pin.revision),
            path=each.pin.path,
            removed=each.pin.removed,
            from_=each.start,
            changes=each.changes,
        )
        for each in set_comparison.unreviewed_files(call, lead, start, lead.revision)
    ]
    unapplied = tuple(each.id for each in rounds.unapplied(set_files.threads(call, lead)))
    return WholeSet(
        plan=summary, from_=start, changes=changes, files=tuple(files), unapplied=unapplied
    )
