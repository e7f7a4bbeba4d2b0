"""Runs: press a task, and a model carries it out."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import Deleted, OnlyProject
from consensus_core.operations.runs.packages import Box, InProject, OnPlan, TaskName, Through
from consensus_core.rules import limits
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid, NotFound, Unavailable
from consensus_core.rules.runs import connections, queue, runs, tasks, transcripts
from consensus_core.rules.runs.runs import Named, Pulled, Run, RunFilter, RunPlan, RunProject
from consensus_core.rules.runs.transcripts import Entry
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.runs import run_request, run_steps
from consensus_core.services.runs.run_request import RunRequest

RunId: TypeAlias = Annotated[str, About("the run's id")]


@attrs.frozen(kw_only=True)
class RunRecord(Run):
    """A run with what it was told and what it did. `output` is its transcript as markdown."""

    prompt: str
    output: str
    transcript: tuple[Entry, ...]

    @property
    def answer(self) -> str | None:
        """What the model said in the end."""
        return next((entry.text for entry in self.transcript if entry.kind == "answer"), None)


@attrs.frozen(kw_only=True)
class RunStarted:
    """A run that has started, or is queued."""

    run: Run

    @property
    def id(self) -> str:
        """The run's id."""
        return self.run.id


@attrs.frozen(kw_only=True)
class RunAnswer:
    """A run's whole record."""

    run: RunRecord


@attrs.frozen(kw_only=True)
class RunList:
    """Runs, the latest press first; and if a connection was named, the one that it is running."""

    runs: tuple[Run, ...]
    running: Run | None
    # If there are earlier runs, the Before that gives them.
    next_before: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class RunStopped:
    """That a run was stopped."""

    stopped: bool = True


@operation("POST /api/runs", who=Right.READ, creates=True)
def start_run(
    call: Call,
    *,
    task: TaskName,
    llm: Through = None,
    project: InProject = None,
    plan: OnPlan = None,
    text: Box = "",
) -> RunStarted:
    """Start a run of a task, or queue it.

    A Watcher may start only a task that writes nothing. A Service account may start none.
    """
    asked = run_request.load(call, llm, task, project, plan, text)
    run_request.check_ready(call, asked)
    if asked.task.converses:
        limits.required(asked.text, "Text")
    if asked.connection.is_program:
        run_request.server_address(call.world)
    run, live, prompt = (
        new_run(call, asked),
        call.db.runs.live(),
        run_request.package(call, asked).text,
    )
    if queue.ahead_of(run, live):
        run = attrs.evolve(run, queued=call.now)
    else:
        run = attrs.evolve(run.begun(call.now), git=_pull(call, asked))
    run_steps.save(call, run)
    call.db.runs.save_prompt(run.id, _scrubbed(call, prompt))
    call.then(lambda: call.world.worker.wake(run.id))
    return RunStarted(run=attrs.evolve(run, behind=queue.behind(run, live)))


@operation("GET /api/runs", who=Right.READ)
def list_runs(
    call: Call,
    *,
    llm: Annotated[str | None, About("only through this connection, by id or name")] = None,
    project: OnlyProject = None,
    plan: Annotated[str | None, About("only on this plan")] = None,
    task: Annotated[str | None, About("only of this task, by id or name")] = None,
    by: Annotated[str | None, About("only those that this account started")] = None,
    live: Annotated[bool, About("only the running and the queued")] = False,
    before: Annotated[str | None, About("only runs before this one, for the next page")] = None,
    limit: Annotated[int, About("the most to return")] = 200,
) -> RunList:
    """List the runs of the projects that you may read, the latest first."""
    limits.check_range(limit, 1, limits.RESULTS, "Limit")
    # What has been deleted is still known to its runs by its id.
    wanted = RunFilter(
        projects=[home.id for home in call.projects(project)],
        plan=plan,
        llm=llm and getattr(connections.lookup(call.connections, llm), "id", llm),
        task=task and getattr(tasks.lookup(call.tasks, task), "id", task),
        account=by and getattr(accounts.lookup(call.accounts, by), "id", by),
        before=before,
        live=live,
    )
    line, found = call.db.runs.live(), call.db.runs.listed(wanted, limit + 1)
    own = (each for each in line if each.llm.id == wanted.llm and each.status == "running")
    return RunList(
        runs=tuple(attrs.evolve(each, behind=queue.behind(each, line)) for each in found[:limit]),
        running=next((each for each in own if each.project.id in wanted.projects), None),
        next_before=found[limit - 1].id if found[limit:] else None,
    )


@operation("GET /api/runs/{Id}", who=Right.READ)
def read_run(call: Call, *, id: RunId) -> RunAnswer:
    """Read a run: its prompt, its transcript so far, and its status."""
    run = _load(call, id)
    entries = tuple(call.db.runs.entries(run.id))
    record = recast(
        run,
        RunRecord,
        behind=queue.behind(run, call.db.runs.live()),
        prompt=call.db.runs.prompt(run.id),
        output=transcripts.output(entries),
        transcript=entries,
    )
    return RunAnswer(run=record)


@operation("GET /api/runs/{Id}/wait", who=Right.READ, slow=True)
def wait_run(
    call: Call, *, id: RunId, timeout: Annotated[float, About("the most seconds to wait")] = 50
) -> RunAnswer:
    """Wait until a run ends or the timeout passes, and return the run. Safe to repeat."""
    limits.check_range(timeout, 0, limits.WAIT_SECONDS, "Timeout")
    while _load(call, id).is_live:
        if not call.pause_within(timeout):
            break
    return read_run(call, id=id)


@operation("POST /api/runs/{Id}/stop", who=Right.OWN_RUN)
def stop_run(call: Call, *, id: RunId) -> RunStopped:
    """Stop a run and the processes that it started, or take it out of the queue."""
    run = _own(call, id)
    if run.is_over:
        raise NotFound(f"that run is not running; it is {run.status}")
    run_steps.end(call, run, "stopped")
    call.then(call.world.worker.wake)
    return RunStopped()


@operation("DELETE /api/runs/{Id}", who=Right.OWN_RUN, destructive=True)
def delete_run(call: Call, *, id: RunId) -> Deleted:
    """Remove the record of a run that is over. What it posted and changed stays."""
    run = _own(call, id)
    if run.is_live:
        raise Conflict("the run is not over; stop it, and wait for it to end")
    call.db.runs.delete(run.id)
    run_steps.announce(call, run)
    return Deleted(deleted=run.id)


def _load(call: Call, run_id: str) -> Run:
    if (run := call.db.runs.get(run_id)) is None:
        raise NotFound("no such run")
    call.project(run.project.id)
    return run


def _own(call: Call, run_id: str) -> Run:
    runs.check_own(run := _load(call, run_id), call.caller)
    return run


def new_run(call: Call, asked: RunRequest) -> Run:
    """Make the record of a request by the caller."""
    return Run(
        id=call.new_id("run"),
        llm=recast(asked.connection, Named),
        task=recast(asked.task, Named),
        writes=asked.task.writes,
        text=_scrubbed(call, asked.text),
        by=call.caller.account.login,
        account=call.caller.account.id,
        service=asked.connection.name,
        token=f"{asked.task.name} run",
        project=recast(asked.project, RunProject),
        plan=recast(asked.plan, RunPlan) if asked.plan else None,
        command=asked.connection.display,
        needs_server=asked.connection.is_program,
        pressed=call.now,
    )


def _pull(call: Call, asked: RunRequest) -> Pulled | None:
    try:
        return Pulled(pull=call.compute(call.world.git.pull, asked.pulls)) if asked.pulls else None
    except Unavailable as failure:
        raise Invalid(f"the pull before the run failed: {failure.message}") from None


def _scrubbed(call: Call, text: str) -> str:
    return str(transcripts.scrubbed(text, call.world.models.secrets(call.connections).values()))
