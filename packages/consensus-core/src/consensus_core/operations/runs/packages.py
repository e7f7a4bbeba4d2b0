"""Packages: what a run is told."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ProjectName
from consensus_core.operations.runs.connections import fields_of
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.runs import connections, conversation
from consensus_core.rules.runs.runs import Named, RunPlan, RunProject
from consensus_core.rules.stamps import byline
from consensus_core.rules.values import recast
from consensus_core.rules.wire import Json
from consensus_core.services.runs import run_request

Through: TypeAlias = Annotated[
    str | None, About("a connection's id or name; by default the project's, or the only one")
]
TaskName: TypeAlias = Annotated[str, About("the task's id or name")]
InProject: TypeAlias = Annotated[str | None, About("a project's id or name; by default the plan's")]
OnPlan: TypeAlias = Annotated[str | None, About("the plan's id, which most tasks need")]
Box: TypeAlias = Annotated[str, About("your question or instructions, if the task takes any")]

_LAST_WORDS = 90


@attrs.frozen(kw_only=True)
class WaitingOnModel:
    """A thread that a package could hold, and the start of its last reply."""

    id: str
    status: ThreadState
    anchor: str | None
    last: str


@attrs.frozen(kw_only=True)
class RunLists:
    """What a package could hold, of which a connection's Unchecked leaves some out."""

    documents: tuple[RunPlan, ...]
    threads: tuple[WaitingOnModel, ...]
    speaker: str | None


@attrs.frozen(kw_only=True)
class Package:
    """What a run would be told. `tokens` is an estimate, and `left_out` what did not fit."""

    prompt: str
    speaker: str
    task: Named
    text: str
    project: RunProject
    plan: RunPlan | None
    folder: str | None
    tokens: int
    context: int
    left_out: tuple[str, ...]


@operation("GET /api/runs/lists", who=Right.READ)
def run_lists(
    call: Call,
    *,
    project: ProjectName,
    plan: OnPlan = None,
    llm: Annotated[str | None, About("the connection's id or name")] = None,
) -> RunLists:
    """List the documents and waiting threads that a run's prompt could include."""
    home, subject = run_request.place(call, project, plan)
    name = run_request.connection(call, llm, home).name if llm else None
    speaker = name and byline(call.caller.account.login, name)
    waiting = run_request.waiting_on(call, subject, speaker) if subject and speaker else []
    return RunLists(
        documents=tuple(recast(each, RunPlan) for each in run_request.documents(call, home)),
        threads=tuple(map(_in_brief, waiting)),
        speaker=speaker,
    )


@operation("POST /api/runs/package", who=Right.READ, only_reads=True)
def package_run(
    call: Call,
    *,
    task: TaskName,
    llm: Through = None,
    project: InProject = None,
    plan: OnPlan = None,
    text: Box = "",
    overrides: Annotated[
        Json | None, About("connection fields to override for this preview")
    ] = None,
) -> Package:
    """Show what a run would be told, and about how many tokens that is, without starting it."""
    asked = run_request.load(call, llm, task, project, plan, text)
    tried = connections.changed(asked.connection, fields_of(overrides or {}))
    fitted = run_request.package(call, attrs.evolve(asked, connection=tried))
    return Package(
        prompt=fitted.text,
        speaker=asked.speaker,
        task=recast(asked.task, Named),
        text=asked.text,
        project=recast(asked.project, RunProject),
        plan=recast(asked.plan, RunPlan) if asked.plan else None,
        folder=asked.scope.folder if asked.scope else None,
        tokens=conversation.estimate(fitted.text),
        context=tried.context,
        left_out=fitted.left_out,
    )


def _in_brief(thread: Thread) -> WaitingOnModel:
    last, line = thread.replies[-1], thread.line_anchor
    return WaitingOnModel(
        id=thread.id,
        status=thread.state,
        anchor=thread.anchor.text if thread.anchor else line.place if line else None,
        last=f"{last.speaker}: {' '.join(last.text.split())[:_LAST_WORDS]}",
    )
