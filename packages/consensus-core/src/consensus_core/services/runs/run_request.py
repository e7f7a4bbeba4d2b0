"""A request to run a task: its checks, and the gathering of its package."""

from collections.abc import Iterator

import attrs

from consensus_core.kernel.call import Call
from consensus_core.ports import World
from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid, NotFound, Unavailable
from consensus_core.rules.plans import plans, rounds, turns
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.turns import Participant, ThreadSummary
from consensus_core.rules.runs import auto_answers, connections, conversation, packaging, tasks
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Tool
from consensus_core.rules.runs.fitting import Fitted, Section
from consensus_core.rules.runs.packaging import Exchange, FileText, Materials
from consensus_core.rules.runs.runs import Run, RunFilter
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.runs.tasks import Task
from consensus_core.rules.stamps import byline
from consensus_core.services.builds import run_rounds
from consensus_core.services.plans import decision_log, set_files
from consensus_core.services.plans.listing import summaries
from consensus_core.services.runs import model_tools

_RECENT = 20


@attrs.frozen(kw_only=True)
class RunRequest:
    """A task, on a plan or a project, through a connection. `speaker` is the run's byline."""

    connection: Connection
    task: Task
    project: Project
    plan: Plan | None
    text: str
    speaker: str
    # If nobody pressed it: the ids of the posts that it answers.
    posts: tuple[str, ...] = ()

    @property
    def scope(self) -> Scope | None:
        """The folder, if the task uses one."""
        uses_files = self.task.package.files or self.task.writes == "files"
        return Scope.of(self.project) if uses_files else None

    @property
    def pulls(self) -> str | None:
        """The folder to pull first, if any."""
        return self.project.path if self.project.git_sync and self.task.writes == "files" else None

    @property
    def tools(self) -> list[Tool]:
        """What the model may call."""
        task = self.task
        return model_tools.offered(
            task.writes, self.scope, only_comments=task.only_comments, only_replies=bool(self.posts)
        )


def load(
    call: Call, llm: str | None, task: str, project: str | None, plan: str | None, text: str
) -> RunRequest:
    """Find what a request names, and check that the caller may make it."""
    home, subject = place(call, project, plan)
    if (chosen := tasks.lookup(call.tasks, task)) is None:
        raise Invalid(f"no such task; the tasks are {', '.join(each.id for each in call.tasks)}")
    tasks.check_press(chosen, call.caller, home)
    if chosen.needs_plan and subject is None:
        raise Invalid(
            f"{chosen.name} needs a plan; name one in Plan",
            plain=f"open a plan to start {chosen.name}",
        )
    if chosen.writes == "files" and home.path is None:
        raise Invalid(
            f"{chosen.name} writes files, and the project has no folder; give it a Path",
            plain=f"{chosen.name} writes files; give the project a folder in its settings",
        )
    if subject and chosen.writes != "none":
        plans.check_writable(subject)
    through = connection(call, llm, home)
    return RunRequest(
        connection=through,
        task=chosen,
        project=home,
        plan=subject,
        text=limits.remark(text, "Text") if chosen.package.box else "",
        speaker=byline(call.caller.account.login, through.name),
    )


def automatic(
    call: Call, llm: str | None, project: str, plan: str | None, posts: tuple[str, ...]
) -> RunRequest:
    """Make the request of a project that answers some posts by itself."""
    home, subject = place(call, project, plan)
    through = connection(call, llm, home)
    return RunRequest(
        connection=through,
        task=auto_answers.TASK,
        project=home,
        plan=subject,
        text="",
        speaker=byline(call.caller.account.login, through.name),
        posts=posts,
    )


def reload(call: Call, run: Run) -> RunRequest:
    """Make a run's request afresh, at its turn."""
    plan = run.plan.id if run.plan else None
    if run.posts:
        return automatic(call, run.llm.id, run.project.id, plan, run.posts)
    return load(call, run.llm.id, run.task.id, run.project.id, plan, run.text)


def place(call: Call, project: str | None, plan_id: str | None) -> tuple[Project, Plan | None]:
    """Find a project, or a plan in one."""
    plan = call.db.plans.get(plan_id) if plan_id else None
    try:
        home = call.project(project or (plan.project if plan else None))
    except NotFound as missing:
        raise Invalid(missing.message) from None
    if plan_id and (plan is None or plan.trashed or plan.project != home.id):
        raise Invalid("no such plan in this project")
    if plan and plan.kind == "document":
        raise Invalid("a task needs a plan, and that is a document")
    return home, plan


def connection(call: Call, name: str | None, project: Project) -> Connection:
    """Find the connection that is named, else the project's, else the only one."""
    known, name = call.connections, name or project.llm
    if not known:
        raise Invalid(
            "this server has no connection to a model yet; its owner can add one with "
            "`consensus models add`"
        )
    if found := connections.lookup(known, name) if name else None if known[1:] else known[0]:
        return found
    choices = f"the connections are {', '.join(each.name for each in known)}"
    raise Invalid(
        f"no such connection; {choices}" if name else f"Llm is required; {choices}",
        plain=f"choose a connection; {choices}",
    )


def server_address(world: World) -> str:
    """Give the address at which an agent program can reach us."""
    if world.worker.address is None:
        raise Unavailable("an agent program needs a running server; start `consensus serve`")
    return world.worker.address


def check_ready(call: Call, asked: RunRequest) -> None:
    """Refuse to build a plan that is not agreed, or to verify one that is not built."""
    if asked.task.builds and asked.plan:
        judged = set_files.lead_of(call, asked.plan) or asked.plan
        rounds.check_agreed(judged, set_files.threads(call, judged))
    if asked.task.verifies and asked.plan:
        run_rounds.to_verify(call, asked.plan)


def package(call: Call, asked: RunRequest) -> Fitted:
    """Write the package of a request."""
    project, plan, wanted = asked.project, asked.plan, asked.task.package
    unchecked, decided = asked.connection.unchecked, decision_log.of(call, project)
    everything = call.db.plans.on(["tree", "archive"], [project.id]) if wanted.project else []
    materials = Materials(
        task=asked.task,
        connection=asked.connection,
        speaker=asked.speaker,
        names=call.names,
        project=project,
        scope=asked.scope,
        box=asked.text,
        plan=plan,
        text=call.text(plan) if plan else "",
        threads=_threads(call, asked),
        readme=call.text(readme) if (readme := call.db.plans.get(project.context)) else "",
        documents=[
            each
            for each in (documents(call, project) if wanted.documents else ())
            if each.id not in unchecked.documents
        ],
        decisions=decided.decisions,
        verdicts=[(each.plan.title, each.sign_off.note) for each in decided.sign_offs],
        overview=list(summaries(call, [project], everything)),
        runs=call.db.runs.listed(RunFilter(projects=[project.id]), _RECENT) if everything else [],
        talk=list(_talk(call, asked)) if asked.task.converses else [],
        on_build=list(_on_build(call, asked)),
        files=[
            FileText(each.plan, each.path, each.revision, each.text)
            for each in (set_files.texts(call, plan)[1:] if plan and plan.files else ())
            if each.path
        ],
        thread_files={
            thread.id: pin
            for pin, file in (set_files.members(call, plan) if plan else ())
            for thread in call.db.threads.of(file.id)
        },
    )
    return packaging.package(materials, conversation.weight(asked.tools))


def documents(call: Call, project: Project) -> list[Plan]:
    """List a project's documents but for its Readme."""
    found = call.db.plans.on(["tree"], [project.id])
    return [each for each in found if each.kind == "document" and each.id != project.context]


def waiting_on(call: Call, plan: Plan, speaker: str) -> list[Thread]:
    """List the threads that wait on a connection. Those of a set include its files'."""
    model = [Participant(name=speaker, display=speaker, role="llm")]
    return [
        each for each in set_files.threads(call, plan) if turns.turn(ThreadSummary.of(each), model)
    ]


def shortfall(call: Call, asked: RunRequest, run: Run) -> str | None:
    """Say what a run has left undone. That a model has stopped does not show that it is done."""
    if asked.plan and asked.task.builds:
        logs = (each.build for each in set_files.threads(call, asked.plan) if each.build)
        posted = any(log.worked and run.started and log.worked >= run.started for log in logs)
        return None if posted else "It posted no build log."
    left = len(_threads(call, asked)) if asked.task.writes != "none" else 0
    return (
        f"{left} thread{' still waits' if left == 1 else 's still wait'} on it." if left else None
    )


def _threads(call: Call, asked: RunRequest) -> list[Thread]:
    task = asked.task
    if not (asked.plan and (task.package.threads or task.builds)):
        return []
    return [
        each
        for each in waiting_on(call, asked.plan, asked.speaker)
        if each.id not in asked.connection.unchecked.threads
        and (not asked.posts or auto_answers.awaits_answer(each, asked.posts))
        and (task.package.threads or each.line_anchor or (each.build and not each.resolved))
    ]


def _on_build(call: Call, asked: RunRequest) -> Iterator[Section]:
    if asked.plan and asked.task.builds:
        yield run_rounds.of_leftovers(call, asked.project, asked.plan)
    if asked.plan and asked.task.verifies:
        yield from run_rounds.of_unread_steps(call, asked.project, asked.plan)


def _talk(call: Call, asked: RunRequest) -> Iterator[Exchange]:
    own = RunFilter(projects=[asked.project.id], task=asked.task.id, account=call.caller.account.id)
    for run in reversed(call.db.runs.listed(own, _RECENT)):
        for entry in call.db.runs.entries(run.id) if run.status == "done" else ():
            if entry.kind == "answer":
                yield Exchange(run.text, entry.text)
